"""A public task with the open sets `dev` and `news`, and the set `test`, whose references are hidden."""

import re

import pytest

from evalhub.benchmarks.models import EvalSet, System, Task
from tests.fixtures.files import GOOD, REFERENCES, flat_set, lines, uploaded

TASK, PUBLISH = "/api/v1/tasks/mt/", "/api/v1/tasks/mt/publish/"
SETS = ("dev", "news", "test")


@pytest.fixture(autouse=True)
def benchmark(task, store):
    Task.objects.update(public=True)
    store({path: text for name in SETS for path, text in flat_set(name, pred_good=None).items()}, metrics=("chrf",))
    EvalSet.objects.filter(slug="test").update(hidden_references=True)


@pytest.fixture
def send(api):
    """Whether the answers call it published."""

    def upload(*sets, by="submitter", outputs=GOOD, **fields):
        sent = [{"system": "mine", "file": uploaded("o.txt", lines(outputs)), **fields} for _ in sets]
        answers = [api(by).post(f"{TASK}sets/{name}/runs/", each) for name, each in zip(sets, sent, strict=True)]
        return [answer.json()["published"] for answer in answers]

    return upload


@pytest.fixture
def press(signed_in):
    """The page that follows."""

    def button(name, eval_set, by="submitter"):
        address = f"/tasks/mt/{eval_set}/systems/{System.objects.get(name='mine').pk}/publish/"
        return signed_in(by).post(address, {name: ""}, follow=True).text

    return button


@pytest.fixture
def shown(api):
    """The sets on which a viewer sees it."""
    return lambda: [
        name for name in SETS if "mine" in api("viewer").get(f"{TASK}sets/{name}/scores/").json()["systems"]
    ]


def hide(api, name, hidden):
    assert api("manager").patch(f"{TASK}sets/{name}/", {"hidden_references": hidden}).status_code == 200


@pytest.mark.database
def test_publishing_on_an_open_set_leaves_a_later_upload_to_a_hidden_one_private(send, press, shown):
    send("dev")
    assert "mine is published on dev." in press("publish", "dev")
    assert (send("news", "test"), shown()) == ([True, False], ["dev", "news"])
    press("publish", "test")
    assert (send("test", outputs=REFERENCES), shown()) == ([True], ["dev", "news", "test"])
    press("withdraw", "news")
    assert shown() == ["test"]


def test_a_private_teams_system_is_not_published_on_the_hidden_set_nor_by_making_the_task_public(send, shown):
    Task.objects.update(public=False)
    assert send("dev", "test") == [True, False]
    Task.objects.update(public=True)
    assert shown() == ["dev"]


def test_what_a_manager_sends_for_a_submitter_is_private_there_too(send, press):
    send("dev")
    press("publish", "dev")
    assert send("test", by="manager", owner="submitter") == [False]


def test_the_organisers_systems_are_published_everywhere(send):
    assert send("dev", "test", by="manager") == [True, True]


def test_no_page_route_or_count_gives_away_an_entry_on_the_hidden_set(send, press, run_jobs, signed_in):
    def read():
        pages = ["/tasks/mt/test/", "/tasks/mt/test/?format=csv", "/tasks/mt/", "/", "/tasks/mt/-/scores/?format=csv"]
        pages += [f"{TASK}scores/", *(f"{TASK}sets/test/{end}" for end in ("scores/", "runs/", "scores/?systems=mine"))]
        return [re.sub(r"\w{64}", "TOKEN", signed_in("anonymous").get(page).text) for page in pages]

    send("dev")
    press("publish", "dev")
    run_jobs()
    before = read()
    send("test")
    run_jobs()
    assert read() == before
    press("publish", "test")
    assert [old == new for old, new in zip(before, read(), strict=True)] == [False] * len(before)


def test_its_owner_is_told_where_it_is_private(send, press, api, signed_in):
    send("dev", "test")
    press("publish", "dev")
    for name, private in (("dev", False), ("test", True)):
        runs = api("submitter").get(f"{TASK}sets/{name}/runs/").json()["results"]
        assert [run["published"] for run in runs if run["system"] == "mine"] == [not private]
        for page in (f"/tasks/mt/{name}/", f"/tasks/mt/{name}/runs/"):
            assert (">private</span>" in signed_in("submitter").get(page).text) == private, page


def test_opening_a_set_publishes_nothing(send, press, shown, api):
    send("dev", "test")
    hide(api, "test", False)
    press("publish", "dev")
    assert shown() == ["dev"]
    press("publish", "test")
    assert shown() == ["dev", "test"]


@pytest.mark.parametrize(
    ("before", "after", "expected"), [("withdraw", "publish", "dev"), ("publish", "withdraw", "news")]
)
def test_a_set_that_is_hidden_later_keeps_its_state_from_then_on(send, press, shown, api, before, after, expected):
    send("dev", "news")
    press(before, "dev")
    hide(api, "news", True)
    press(after, "dev")
    assert shown() == [expected]


def test_rest_without_a_set_publishes_a_system_on_its_only_set(send, shown, api):
    send("test")
    assert api("submitter").post(PUBLISH, {"system": "mine"}).json() == {"system": "mine", "published": True}
    assert (send("dev"), shown()) == ([True], ["dev", "test"])


def test_rest_without_a_set_says_where_it_stays_private_and_withdraws_everywhere(send, shown, api):
    owner = api("submitter")
    send("dev", "test")
    assert (owner.post(PUBLISH, {"system": "mine"}).json()["private_on"], shown()) == (["test"], ["dev"])
    owner.post(PUBLISH, {"system": "mine", "set": "test"})
    assert shown() == ["dev", "test"]
    owner.post(PUBLISH, {"system": "mine", "published": False})
    assert shown() == []


@pytest.mark.parametrize(("fields", "status"), [({}, 400), ({"set": "dev"}, 400), ({"set": "none"}, 404)])
def test_rest_does_not_guess_between_hidden_sets(send, shown, api, fields, status):
    hide(api, "news", True)
    send("news", "test")
    assert (api("submitter").post(PUBLISH, {"system": "mine", **fields}).status_code, shown()) == (status, [])


@pytest.mark.parametrize("name", ["dev", "test"])
def test_only_a_manager_undoes_a_managers_withdrawal(send, press, shown, api, signed_in, name):
    send(name)
    press("publish", name)
    press("withdraw", name, by="manager")
    press("withdraw", name)
    send(name, outputs=REFERENCES)
    assert "only a manager can publish it again" in press("publish", name)
    for fields in ({}, {"set": name}):
        assert api("submitter").post(PUBLISH, {"system": "mine", **fields}).status_code == 403
    assert "Withdrawn by a manager" in signed_in("submitter").get(f"/tasks/mt/{name}/runs/").text
    assert shown() == []

    press("publish", name, by="manager")
    press("withdraw", name)
    press("publish", name)
    assert shown() == [name]


def test_a_withdrawal_in_the_admin_holds_on_all_sets_and_on_later_ones(send, press, shown, people, signed_in):
    send("test")
    press("publish", "test")
    address = f"/admin/benchmarks/system/{System.objects.get(name='mine').pk}/change/"
    signed_in("admin").post(address, {"name": "mine", "owner": people["submitter"].pk})
    send("dev")
    press("publish", "dev")
    press("publish", "test")
    assert shown() == []


@pytest.mark.parametrize("closing", [{"open_submissions": False}, {"daily_limit": 0}])
def test_publish_and_withdraw_outlast_the_submissions(send, press, shown, signed_in, closing):
    Task.objects.update(open_submissions=True)
    send("test", by="outsider")
    Task.objects.update(**closing)
    owner, page = signed_in("outsider"), "/tasks/mt/test/runs/"
    assert f'href="{page}"' in owner.get("/tasks/mt/test/").text
    for button, expected in (("Publish", ["test"]), ("Withdraw", [])):
        text = owner.get(page).text
        assert (f">{button}</button>" in text, "Submissions are closed" in text, "Upload and" in text) == (1, 1, 0)
        press(button.lower(), "test", by="outsider")
        assert shown() == expected
    assert owner.post(page, {"file": uploaded("late.txt", lines(GOOD))}).status_code in (400, 403)
    assert not System.objects.filter(name="late").exists()


def test_a_stale_button_of_an_archived_system_says_so(send, press):
    send("dev")
    System.objects.filter(name="mine").update(archived=True)
    assert "archived or deleted" in press("publish", "dev")


def test_a_private_systems_second_version_gives_others_no_versions_tab(send, signed_in):
    send("dev")
    send("dev", outputs=REFERENCES)
    pages = [signed_in(name).get("/tasks/mt/dev/").text for name in ("viewer", "submitter", "manager")]
    assert ["/tasks/mt/dev/versions/" in page for page in pages] == [False, True, True]
