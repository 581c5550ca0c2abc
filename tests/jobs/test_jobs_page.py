from datetime import timedelta

import pytest
from django.utils import timezone

from evalhub.benchmarks.models import Job, Score, Worker
from evalhub.jobs import health, queue
from tests.fixtures.files import flat_set

pytestmark = pytest.mark.database


@pytest.fixture
def job(store):
    store(flat_set(pred_poor=None), metrics=("chrf",), score=False)
    return Job.objects.get(action="score")


def test_a_cancelled_job_does_not_run_until_it_is_retried(job, signed_in, run_jobs):
    manager = signed_in("manager")
    assert manager.post(f"/jobs/{job.pk}/cancel/", {"next": "/jobs/?state=queued"}).url == "/jobs/?state=queued"
    run_jobs()
    assert not Score.objects.exists()
    assert "Cancelled by manager." in manager.get("/jobs/?state=failed").text
    manager.post(f"/jobs/{job.pk}/retry/")
    run_jobs()
    assert Score.objects.count() == 1


def test_a_running_job_stops_at_its_next_step_once_cancelled(job):
    lease = queue.claim(job.pk)
    lease.renew()
    lease.progress = 0.1
    queue.cancel(job=job, by="lead")
    lease.renew()
    with pytest.raises(queue.LeaseLost):
        lease.progress = 0.2


def test_cancelling_leaves_a_finished_job_alone(job, signed_in, run_jobs):
    run_jobs()
    signed_in("manager").post(f"/jobs/{job.pk}/cancel/")
    assert Job.objects.get(pk=job.pk).state == "done"


@pytest.mark.parametrize("name", ["submitter", "viewer", "annotator", "outsider"])
def test_others_neither_see_nor_cancel_a_managers_job(job, signed_in, name):
    assert job.title not in signed_in(name).get("/jobs/").text
    assert signed_in(name).post(f"/jobs/{job.pk}/cancel/").status_code == 404


def test_the_way_back_stays_on_this_site(job, signed_in):
    assert signed_in("manager").post(f"/jobs/{job.pk}/cancel/", {"next": "//example.org/"}).url == f"/jobs/{job.pk}/"


def test_a_queue_whose_worker_has_gone_silent_is_named(job, signed_in):
    advice = "evalhub worker --queue default"
    health.report_alive(name="gpu-box:1", queue="default")
    assert advice not in signed_in("manager").get("/jobs/").text
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=5))
    assert advice in signed_in("manager").get("/jobs/").text
    assert "Silent" in signed_in("admin").get("/jobs/").text


def test_only_administrators_see_the_machines(signed_in):
    health.report_alive(name="gpu-box:1", queue="neural")
    assert "0 of 1" in signed_in("admin").get("/jobs/").text
    assert "gpu-box" not in signed_in("manager").get("/jobs/").text
