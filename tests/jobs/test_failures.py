"""A failure is listed once, shows where its result is lacking, and goes when it is retried, replaced or dismissed."""

from contextlib import contextmanager
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from evalhub.benchmarks.models import Job
from evalhub.jobs import queue
from evalhub.scores import scheduling
from scoring import InputError, registry
from scoring.data import Settings
from tests.fixtures.files import flat_set

pytestmark = pytest.mark.database

PAGE = "/tasks/mt/ferry/"
SCORES = "/api/v1/tasks/mt/sets/ferry/scores/"
FAILURE = "BLEU for good failed. The tokeniser is not installed."


@contextmanager
def broken_bleu():
    def refuse(*arguments):
        raise InputError("The tokeniser is not installed.")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry.metrics()["bleu"], "statistics", refuse)
        yield


@pytest.fixture
def failed(store):
    with broken_bleu():
        store(flat_set(pred_poor=None), reuse=False)
    return Job.objects.failed().get()


@pytest.fixture
def manager(signed_in):
    return signed_in("manager")


def press(client, button, job, **fields):
    return client.post(f"/jobs/{job.pk}/{button}/", fields, follow=True).text


def test_work_that_fails_again_and_again_is_listed_once_and_not_at_all_once_it_succeeds(failed, manager, run_jobs):
    with broken_bleu():
        for again in (False, True, False):
            scheduling.start_scoring(eval_set=failed.eval_set, again=again)
            run_jobs()
    assert "Failed 1" in manager.get("/jobs/").text
    scheduling.start_scoring(eval_set=failed.eval_set)
    run_jobs()
    assert "Failed 0" in manager.get("/jobs/").text


@pytest.mark.parametrize(
    ("metrics", "options"), [(["chrf"], {}), (["bleu", "chrf"], {"bleu": {"lowercase": True}})], ids=["gone", "changed"]
)
def test_a_failure_goes_with_the_metric_or_the_options_that_it_had(failed, metrics, options):
    scheduling.configure_set(eval_set=failed.eval_set, metrics=metrics, settings=Settings(options=options))
    assert not Job.objects.failed().exists()


def test_a_failure_goes_when_the_gold_is_edited(failed):
    scheduling.note_gold_change(eval_set=failed.eval_set, position=0)
    assert not Job.objects.failed().exists()


def test_a_job_that_fails_after_it_was_replaced_leaves_no_failure(failed):
    queue.retry(job=failed)
    lease = queue.claim(failed.pk)
    scheduling.configure_set(eval_set=failed.eval_set, metrics=["chrf"], settings=Settings())
    lease.fail("Too late.")
    assert not Job.objects.failed().exists()


def test_a_failed_count_goes_when_the_tokeniser_changes(store):
    eval_set = store(flat_set(pred_poor=None), score=False)
    for job in Job.objects.filter(action="count"):
        queue.cancel(job=job, by="lead")
    assert Job.objects.failed().count() == 2
    scheduling.configure_set(eval_set=eval_set, metrics=["chrf"], settings=Settings(tokenize="char"))
    assert not Job.objects.failed().exists()


def test_a_dismissed_failure_is_not_counted_and_its_score_is_not_awaited(failed, manager, api, run_jobs):
    page = press(manager, "dismiss", failed, next=PAGE)
    assert FAILURE not in page
    assert '<span class="failed">' in page
    assert api("viewer").get(SCORES).json()["pending"] == 0
    listed = manager.get("/jobs/").text
    assert ("Failed 0" in listed, "Dismissed 1" in listed, failed.title in listed) == (True, True, False)

    press(manager, "retry", failed)
    run_jobs()
    assert "bleu" in api("viewer").get(SCORES).json()["systems"]["good"]


def test_a_failed_rescore_shows_beside_the_earlier_score_until_it_is_dismissed(store, manager, api, run_jobs):
    eval_set = store(flat_set(pred_poor=None))
    scheduling.start_scoring(eval_set=eval_set, again=True)
    assert api("viewer").get(SCORES).json()["pending"] == 2
    with broken_bleu():
        run_jobs()

    answer = api("viewer").get(SCORES).json()
    assert (answer["pending"], list(answer["systems"]["good"])) == (0, ["bleu", "chrf"])
    assert [(each["system"], each["metric"]) for each in answer["failed"]] == [("good", "bleu")]
    assert f"{FAILURE} What is shown may be out of date." in manager.get(PAGE).text
    assert "Failed 1" in manager.get("/jobs/").text

    assert FAILURE not in press(manager, "dismiss", Job.objects.failed().get(), next=PAGE)
    assert api("viewer").get(SCORES).json()["failed"] == []


def test_a_stale_tab_is_told_what_has_become_of_its_job(failed, manager, run_jobs):
    assert "Queued “BLEU for good” again." in press(manager, "retry", failed)
    assert "is already waiting for a worker" in press(manager, "retry", failed)
    assert "is already waiting for a worker" in press(manager, "dismiss", failed)
    assert "Cancelled “BLEU for good”." in press(manager, "cancel", failed)
    assert "has already ended without a result" in press(manager, "cancel", failed)

    (newer,) = scheduling.start_scoring(eval_set=failed.eval_set)
    for button in ("retry", "cancel", "dismiss"):
        assert "dismissed or replaced by newer work" in press(manager, button, failed)
    run_jobs()
    assert "“BLEU for good” is done" in press(manager, "cancel", newer)


def test_a_shared_button_acts_on_those_of_its_jobs_that_have_still_failed(store, manager):
    with broken_bleu():
        store(flat_set(), reuse=False)
    first, second = Job.objects.failed()
    queue.retry(job=first)
    assert f"Queued “{second}” again." in press(manager, "retry", first, **{"with": f"{second.pk} ² {'9' * 30}"})
    assert not Job.objects.failed().exists()


def test_a_submitter_cannot_reach_the_jobs_of_others_through_a_shared_button(failed, signed_in):
    signed_in("submitter").post("/jobs/999999/dismiss/", {"with": failed.pk})
    assert not Job.objects.get(pk=failed.pk).dismissed


def test_the_upgrade_keeps_only_a_failure_that_was_the_last_word_on_its_work(task):
    histories = {"kept": ["done", "failed", "failed"], "mended": ["failed", "done"], "waiting": ["failed", "queued"]}
    for key, states in histories.items():
        for number, state in enumerate(states):
            ended = None if state == "queued" else timezone.now()
            Job.objects.create(task=task, key=key, title=f"{key} {number}", state=state, finished_at=ended)
    migration = import_module("evalhub.benchmarks.migrations.0011_clear_failed_jobs")
    migration.delete_replaced_failures(apps, SimpleNamespace(connection=connection))
    assert [job.title for job in Job.objects.failed()] == ["kept 2"]


def test_the_page_of_all_sets_names_one_whose_scoring_has_failed(failed, manager):
    assert "Scoring has failed on" in manager.get("/tasks/mt/-/scores/").text
