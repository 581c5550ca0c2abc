"""Quick scoring jobs that a waiting command does under one lease."""

import pytest

from evalhub.benchmarks.models import Job, Score
from evalhub.jobs import queue, recovery
from evalhub.scores import storing, token_counts
from scoring import InputError
from scoring.text.metrics.chrf import Chrf
from tests.fixtures.files import flat_set

pytestmark = pytest.mark.database


@pytest.fixture
def jobs(store, monkeypatch):
    """BLEU for two systems, then chrF for both."""
    monkeypatch.setattr(token_counts, "start_counting", lambda **arguments: [])
    store(flat_set(), metrics=("bleu", "chrf"), score=False)
    return list(Job.objects.order_by("pk"))


def standing():
    return [f"{job.state} {job.attempt}" for job in Job.objects.order_by("pk")]


def test_the_scores_of_a_set_are_stored_together(jobs, run_jobs, monkeypatch):
    store, stored = storing.store, []
    monkeypatch.setattr(storing, "store", lambda *prepared: stored.append(len(store(*prepared))))
    run_jobs()
    assert (stored, standing()) == ([4], ["done 1"] * 4)


def test_a_failure_is_blamed_only_on_the_jobs_that_fail_alone(jobs, run_jobs, monkeypatch):
    def refuse(*arguments):
        raise InputError("No.")

    monkeypatch.setattr(Chrf, "statistics", refuse)
    run_jobs()
    assert standing() == ["done 2", "done 2", "failed 2", "failed 2"]
    assert list(Score.objects.values_list("name", flat=True)) == ["bleu", "bleu"]


def test_a_job_that_is_cancelled_meanwhile_gets_no_score_and_the_others_do(jobs, run_jobs, monkeypatch):
    prepare = storing.prepare

    def cancel_and_prepare(*arguments):
        queue.cancel(job=jobs[0], by="a manager")
        return prepare(*arguments)

    monkeypatch.setattr(storing, "prepare", cancel_and_prepare)
    run_jobs()
    assert (standing(), Score.objects.count()) == (["failed 1", "done 2", "done 2", "done 2"], 3)


def test_a_shared_lease_takes_neither_a_running_job_nor_one_that_was_tried(jobs):
    queue.claim(jobs[0].pk)
    recovery.release(queue.worker_name())
    queue.claim(jobs[1].pk)
    assert queue.claim(*(job.pk for job in jobs)).jobs == (jobs[2], jobs[3])
