from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db.models import F
from rest_framework.throttling import SimpleRateThrottle

from evalhub.accounts.models import User
from evalhub.benchmarks.models import Run, System, Task
from tests.fixtures.files import GOOD, lines, uploaded

SET, PUBLISH, SIGN_UP = "/api/v1/tasks/mt/sets/ferry/", "/api/v1/tasks/mt/publish/", "/accounts/sign-up/"


@pytest.fixture(autouse=True)
def fresh_throttles():
    cache.clear()


def submit(client, first="Hallo", system="mine", path=SET):
    return client.post(path + "runs/", {"system": system, "file": uploaded("o.txt", lines([first, *GOOD[1:]]))})


def who_sees(api, system):
    names = ("anonymous", "viewer", "submitter", "manager")
    return [name for name in names if system in api(name).get(SET + "scores/").json().get("systems", ())]


def sign_up(client, name, **more):
    return client.post(
        SIGN_UP, {"username": name, "password1": "eight wet otters", "password2": "eight wet otters", **more}
    )


def test_a_system_is_private_until_its_owner_publishes_it(public, api):
    assert submit(api("submitter")).json()["published"] is False
    assert who_sees(api, "mine") == ["submitter", "manager"]
    assert api("viewer").post(PUBLISH, {"system": "mine"}).status_code == 404
    assert api("submitter").post(PUBLISH, {"system": "good", "published": False}).status_code == 404
    assert api("submitter").post(PUBLISH, {"system": "mine"}).json() == {"system": "mine", "published": True}
    assert who_sees(api, "mine") == ["anonymous", "viewer", "submitter", "manager"]
    api("manager").post(PUBLISH, {"system": "mine", "published": False}, format="json")
    assert who_sees(api, "mine") == ["submitter", "manager"]


def test_the_page_publishes_and_withdraws(public, signed_in):
    submitter = signed_in("submitter")
    submit(submitter, path="/tasks/mt/ferry/")
    system, states = System.objects.filter(name="mine"), []
    for fields in ({}, {"withdraw": ""}):
        submitter.post(f"/tasks/mt/ferry/systems/{system.get().pk}/publish/", fields)
        states.append(system.get().published)
    assert states == [True, False]


def test_a_private_team_has_neither_limit_nor_private_systems(eval_set, api):
    Task.objects.update(daily_limit=1)
    assert [submit(api("submitter"), word).status_code for word in "ab"] == [202, 202]
    assert who_sees(api, "mine") == ["viewer", "submitter", "manager"]


@pytest.mark.database
def test_the_daily_limit_counts_stored_runs_of_any_name_for_24_hours(public, api, signed_in):
    Task.objects.update(daily_limit=2)
    client = api("submitter")
    sent = [submit(client, "a"), submit(client, "a"), submit(client, "two\nlines"), submit(client, "b")]
    assert [each.status_code for each in sent] == [202, 202, 400, 202]
    refused = submit(client, "c", system="other")
    assert (refused.status_code, int(refused["Retry-After"])) == (429, pytest.approx(24 * 3600, abs=600))
    assert not System.objects.filter(name="other").exists()
    assert submit(signed_in("submitter"), "c", path="/tasks/mt/ferry/").status_code == 429
    assert submit(client, "b").json()["created"] is False
    assert [submit(api("manager"), word, system="ours").status_code for word in "abc"] == [202] * 3

    Run.objects.filter(system__name="mine", version=1).update(created_at=F("created_at") - timedelta(hours=24))
    assert [submit(client, word).status_code for word in "cd"] == [202, 429]


def test_a_limit_of_none_closes_the_benchmark(public, api):
    Task.objects.update(daily_limit=0)
    assert submit(api("submitter")).status_code == 403


def test_an_open_task_takes_anyones_systems_but_gives_them_nothing_of_its_team(public, api):
    assert submit(api("outsider")).status_code == 403
    Task.objects.update(open_submissions=True)
    assert [submit(api(name)).status_code for name in ("anonymous", "outsider", "viewer")] == [401, 202, 403]
    assert api("outsider").get(SET + "labels/").status_code == 403
    Task.objects.update(public=False)
    assert submit(api("outsider"), "b").status_code == 404


def test_sign_up_is_off_unless_switched_on(db, client):
    assert (sign_up(client, "new").status_code, User.objects.count()) == (404, 0)
    assert SIGN_UP not in client.get("/accounts/login/").text


@pytest.mark.parametrize(("wanted", "reached"), [("/jobs/", "/jobs/"), ("//example.invalid/", "/"), ("jobs", "/")])
def test_a_newcomer_is_signed_in_and_may_create_no_task(db, client, settings, wanted, reached):
    settings.SIGN_UP = True
    assert SIGN_UP in client.get("/accounts/login/").text
    assert sign_up(client, "new", next=wanted, is_superuser="on", may_create_tasks="on")["Location"] == reached
    assert client.get("/accounts/").status_code == 200
    assert client.post("/api/v1/tasks/", {"name": "x"}).status_code == 403


@pytest.mark.database
def test_sign_up_refuses_a_taken_name_and_too_many_accounts(db, client, settings):
    settings.SIGN_UP, settings.SIGN_UPS_PER_HOUR = True, 2
    assert [sign_up(client, name).status_code for name in ("a", "A", "b", "c")] == [302, 400, 302, 429]
    assert User.objects.count() == 2


def test_the_api_is_throttled_by_account_and_for_visitors_by_address(api, monkeypatch):
    monkeypatch.setattr(SimpleRateThrottle, "THROTTLE_RATES", {"anon": "2/minute", "user": "3/minute"})
    # Each call has a new token, and claims another address.
    for name, allowed in (("viewer", 3), ("manager", 3), ("anonymous", 2)):
        sent = [
            api(name).get("/api/v1/tasks/", headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(allowed + 1)
        ]
        assert [each.status_code for each in sent] == [200] * allowed + [429]
        assert int(sent[-1]["Retry-After"]) <= 60


def test_the_admins_sign_in_is_throttled_too(db, client):
    User.objects.create_superuser("root", password="right")
    for _ in range(10):
        client.post("/admin/login/", {"username": "root", "password": "wrong"})
    assert client.post("/admin/login/", {"username": "root", "password": "right"}).status_code == 429
