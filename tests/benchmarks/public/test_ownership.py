"""What a manager brings is the organisers', and what a submitter brings is theirs, whatever becomes of their roles."""

import pytest

from evalhub.accounts.models import User
from evalhub.benchmarks.models import Job, Membership, Run, System, Task
from tests.fixtures.correction import benchmark
from tests.fixtures.files import lines, uploaded, zipped

SETS, PUBLISH = "/api/v1/tasks/mt/sets/", "/api/v1/tasks/mt/publish/"
SET = SETS + "dev-notes/"
TYPED, CORRECT = ["a tset here", "all is fine"], ["a test here", "all is fine"]


@pytest.fixture(autouse=True)
def open_benchmark(task, store):
    Task.objects.update(kind="sec", public=True, open_submissions=True)
    task.refresh_from_db()
    store(benchmark("dev/sec/notes", TYPED, CORRECT), score=False)


def send(client, system, texts=TYPED):
    return client.post(SET + "runs/", {"system": system, "file": uploaded("o.txt", lines(texts))})


def folder(**systems):
    return {"file": uploaded("notes.zip", zipped(benchmark("dev/sec/notes", TYPED, CORRECT, **systems)))}


def demote(name):
    Membership.objects.filter(user__username=name).update(role="submitter")
    User.objects.filter(username=name).update(is_superuser=False)


@pytest.mark.parametrize("name", ["manager", "admin"])
def test_a_former_organiser_keeps_no_control_of_systems_or_jobs(api, signed_in, run_jobs, settings, name):
    settings.MAX_ROWS_STORED_IN_REQUEST = 0
    client = api(name)
    send(client, "alone")
    client.post(SETS, folder(imported=TYPED))
    client.post(SET + "baselines/", {"name": "sec_dummy"})
    run_jobs()
    demote(name)

    for system in ("alone", "imported", "sec_dummy"):
        assert send(client, system, CORRECT).status_code == 403
        assert client.post(PUBLISH, {"system": system, "published": False}).status_code == 404
    assert list(System.objects.values_list("published", flat=True)) == [True] * 3
    assert {client.get(f"/api/v1/jobs/{job.pk}/").status_code for job in Job.objects.all()} == {404}


def test_a_baseline_that_waits_while_its_manager_is_removed_does_not_become_theirs(api, run_jobs):
    job = api("manager").post(SET + "baselines/", {"name": "sec_dummy"}).json()["id"]
    demote("manager")
    run_jobs()
    assert (Job.objects.get(pk=job).state, System.objects.count()) == ("failed", 0)


def test_a_submitter_who_becomes_a_manager_keeps_their_system_apart_from_the_organisers(api, people, task):
    promoted = api("submitter")
    send(promoted, "sec_dummy")
    task.memberships.create(user=people["submitter"], role="manager")
    assert send(api("manager"), "sec_dummy", CORRECT).status_code == 400
    assert promoted.post(SETS, folder(sec_dummy=CORRECT)).status_code == 400
    assert promoted.post(SET + "baselines/", {"name": "sec_dummy"}).status_code == 400
    assert send(promoted, "sec_dummy", CORRECT).status_code == 202

    for published in (True, False):
        promoted.post(PUBLISH, {"system": "sec_dummy", "published": published})
    task.memberships.filter(user=people["submitter"], role="manager").delete()
    assert promoted.post(PUBLISH, {"system": "sec_dummy"}).status_code == 200
    assert list(Run.objects.order_by("version").values_list("version", flat=True)) == [1, 2]
