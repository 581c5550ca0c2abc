from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from evalhub.benchmarks.models import Job, Score
from evalhub.jobs import queue, recovery
from evalhub.jobs.supervisor import require_shared_secret_key
from evalhub.scores import scheduling, scored_texts, token_counts
from scoring import InputError, registry
from scoring.data import Settings
from tests.fixtures.files import GOOD, flat_set

pytestmark = pytest.mark.database

SCORES = "/api/v1/tasks/mt/sets/ferry/scores/"
LONG_AGO = timezone.now() - timedelta(minutes=5)


@pytest.fixture
def job(store, monkeypatch):
    """The only one: no tokens are counted."""
    monkeypatch.setattr(token_counts, "start_counting", lambda **arguments: [])
    store(flat_set(pred_poor=None), metrics=("chrf",), score=False)
    return Job.objects.get()


def die_holding(job):
    lease = queue.claim(job.pk)
    Job.objects.update(heartbeat=LONG_AGO)
    recovery.recover()
    job.refresh_from_db()
    return lease


def test_a_message_delivered_twice_runs_once(job):
    queue.execute(job.pk)
    queue.execute(job.pk)
    job.refresh_from_db()
    assert (job.state, job.attempt, Score.objects.count()) == ("done", 1, 1)


def test_the_same_work_is_queued_once(job):
    scheduling.start_scoring(eval_set=job.eval_set, again=True)
    assert (Job.objects.count(), OrmQ.objects.count()) == (1, 1)


def test_jobs_queued_together_join_waiting_ones_and_replace_failed_ones(job):
    failed = Job.objects.create(key="failed", state="failed", task=job.task)
    queued = queue.enqueue_all([Job(key=key, task=job.task) for key in (job.key, "failed", "new", "new")])
    assert (queued[0], queued[2]) == (job, queued[3])
    assert not Job.objects.filter(pk=failed.pk).exists()
    assert (Job.objects.unfinished().count(), OrmQ.objects.count()) == (3, 3)


def test_a_job_that_somebody_else_queued_a_moment_ago_is_joined(job):
    queued = queue._create([Job(key=key, task=job.task) for key in ("new", job.key)])
    assert (queued[0], queued[1].key, OrmQ.objects.count()) == (job, "new", 2)


def test_a_job_whose_worker_died_is_sent_again(job):
    die_holding(job)
    assert (job.state, OrmQ.objects.count()) == ("queued", 2)


def test_a_job_with_a_live_heartbeat_is_left_alone(job):
    queue.claim(job.pk)
    recovery.recover()
    assert Job.objects.get().state == "running"


@pytest.mark.parametrize(("lease", "state"), [(60, "queued"), (3600, "running")])
def test_the_lease_says_how_long_a_silent_worker_keeps_its_job(job, settings, lease, state):
    settings.LEASE_SECONDS = lease
    queue.claim(job.pk)
    Job.objects.update(heartbeat=timezone.now() - timedelta(minutes=5))
    recovery.recover()
    assert Job.objects.get().state == state


def test_a_worker_that_was_given_up_on_cannot_write(job):
    stale = die_holding(job)
    queue.claim(job.pk)
    with pytest.raises(queue.LeaseLost), stale.finishing():
        pytest.fail("it could write")


def test_a_job_that_keeps_killing_its_worker_fails_with_a_reason(job):
    for _ in range(3):
        die_holding(job)
    assert job.state == "failed"
    assert "died 3 times" in job.reason


def test_a_message_that_a_dead_cluster_took_is_sent_again_once(job):
    OrmQ.objects.update(lock=timezone.now() + timedelta(hours=1))
    for _ in range(2):
        Job.objects.update(sent_at=LONG_AGO)
        recovery.recover()
    assert OrmQ.objects.count() == 2


def test_a_score_of_gold_that_changed_meanwhile_is_not_written(job, store, monkeypatch, run_jobs):
    load_outputs = scored_texts.load_outputs

    def change_gold_first(run):
        monkeypatch.undo()
        store(flat_set(ref_A=GOOD, pred_poor=None), score=False, replace_references=True)
        return load_outputs(run)

    monkeypatch.setattr(scored_texts, "load_outputs", change_gold_first)
    queue.execute(job.pk)
    assert not Score.objects.exists()
    run_jobs()
    assert (Score.objects.get().revision, Score.objects.get().value) == (2, 100)


def test_other_options_outdate_only_the_scores_they_affect(eval_set, api):
    scheduling.configure_set(
        eval_set=eval_set, metrics=["bleu", "chrf"], settings=Settings(options={"bleu": {"lowercase": True}})
    )
    answer = api("viewer").get(SCORES).json()
    assert (answer["pending"], list(answer["systems"]["good"])) == (2, ["chrf"])


def test_a_failed_metric_shows_its_reason_spares_the_others_and_can_be_retried(
    store, signed_in, api, monkeypatch, run_jobs
):
    def refuse(*arguments):
        raise InputError("The tokeniser is not installed.")

    with monkeypatch.context() as patch:
        patch.setattr(registry.metrics()["bleu"], "statistics", refuse)
        store(flat_set(pred_poor=None))
    answer = api("viewer").get(SCORES).json()
    assert (answer["pending"], list(answer["systems"]["good"])) == (0, ["chrf"])
    assert "BLEU for good failed. The tokeniser is not installed." in signed_in("viewer").get("/tasks/mt/ferry/").text

    retry = f"/jobs/{answer['failed'][0]['job']}/retry/"
    assert (signed_in("viewer").post(retry).status_code, signed_in("manager").post(retry).status_code) == (404, 302)
    run_jobs()
    assert list(api("viewer").get(SCORES).json()["systems"]["good"]) == ["bleu", "chrf"]


def test_a_worker_with_another_secret_key_is_refused(db, settings):
    require_shared_secret_key()
    settings.SECRET_KEY = "another"
    with pytest.raises(InputError, match="EVALHUB_SECRET_KEY"):
        require_shared_secret_key()
