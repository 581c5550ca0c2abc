import pytest

from evalhub.accounts.models import Token, User
from evalhub.accounts.services import create_token
from evalhub.benchmarks.models import EvalSet, System, Task
from tests.fixtures.files import GOOD, flat_set, lines, uploaded, zipped
from tests.fixtures.tabs import Tab

EVERYONE = ("admin", "manager", "submitter", "viewer", "annotator", "outsider", "anonymous")
SET = "/api/v1/tasks/mt/sets/ferry/"
READING_PAGES = ["/tasks/mt/", *(f"/tasks/mt/ferry/{page}" for page in ("", "examples/", "compare/", "?format=csv"))]
READING_PAGES += ["/tasks/mt/ferry/stats/", "/tasks/mt/ferry/ngrams/"]
READING_ROUTES = ["/api/v1/tasks/mt/", "/api/v1/tasks/mt/sets/", SET]
READING_ROUTES += [SET + route for route in ("scores/", "tags/", "examples/", "runs/", "compare/?a=good&b=poor")]
READING_ROUTES += [SET + route for route in ("stats/", "ngrams/", "differences/?a=good&b=poor")]


def statuses(request):
    return [request(name).status_code for name in EVERYONE]


def test_a_private_task_is_read_by_its_members_but_not_its_annotators(eval_set, signed_in, api):
    for page in READING_PAGES:
        assert statuses(lambda name, page=page: signed_in(name).get(page)) == [200, 200, 200, 200, 404, 404, 302], page
    for route in READING_ROUTES:
        assert statuses(lambda name, route=route: api(name).get(route)) == [200, 200, 200, 200, 404, 404, 401], route


def test_a_public_task_is_read_by_anyone(eval_set, client):
    Task.objects.update(public=True)
    assert {client.get(path).status_code for path in READING_PAGES + READING_ROUTES} == {200}


def test_a_private_task_is_in_no_outsiders_list(eval_set, signed_in, api):
    assert [api(name).get("/api/v1/tasks/").json()["count"] for name in EVERYONE] == [1, 1, 1, 1, 0, 0, 0]
    assert ["ferry" in signed_in(name).get("/").text for name in EVERYONE] == [True] * 4 + [False] * 3


@pytest.mark.parametrize("page", ["/tasks/mt/-/settings/", "/tasks/mt/ferry/settings/"])
def test_only_managers_change_settings_even_of_a_public_task(eval_set, signed_in, page):
    Task.objects.update(public=True)
    assert statuses(lambda name: signed_in(name).get(page)) == [200, 200, 403, 403, 403, 403, 302]


def test_only_managers_import_sets(task, api):
    Task.objects.update(public=True)

    def upload(name):
        return api(name).post("/api/v1/tasks/mt/sets/", {"file": uploaded("x.zip", zipped(flat_set(name)))})

    assert statuses(upload) == [201, 201, 403, 403, 403, 403, 401]


def test_the_upload_page_takes_only_tasks_that_one_manages(task, signed_in):
    response = signed_in("submitter").post("/upload/", {"task": "mt", "file": uploaded("x.zip", zipped(flat_set()))})
    assert (response.status_code, EvalSet.objects.count()) == (400, 0)


def submit(client, system):
    return client.post(f"{SET}runs/", {"system": system, "file": uploaded("o.txt", lines(GOOD))})


def test_submitters_and_managers_add_systems(eval_set, api):
    assert statuses(lambda name: submit(api(name), name)) == [202, 202, 202, 403, 404, 404, 401]


def test_a_submitter_cannot_replace_someone_elses_system(eval_set, api):
    assert (submit(api("submitter"), "poor").status_code, submit(api("manager"), "poor").status_code) == (403, 202)


def test_whoever_creates_a_task_manages_it(api, signed_in):
    response = api("outsider").post("/api/v1/tasks/", {"name": "My Task"}, format="json")
    assert (response.status_code, response.json()["slug"], response.json()["public"]) == (201, "My-Task", False)
    assert signed_in("outsider").get("/tasks/My-Task/-/settings/").status_code == 200


def test_an_account_can_be_barred_from_creating_tasks(api, signed_in):
    User.objects.update(may_create_tasks=False)
    assert api("outsider").post("/api/v1/tasks/", {"name": "x"}).status_code == 403
    assert signed_in("outsider").get("/upload/").status_code == 403


def test_a_manager_adds_and_removes_members_but_not_the_last_manager(eval_set, signed_in, task):
    manager = signed_in("manager")
    manager.post("/tasks/mt/-/members/", {"username": "outsider", "role": "viewer"})
    assert signed_in("outsider").get("/tasks/mt/").status_code == 200
    for member in task.memberships.filter(user__username__in=["outsider", "manager"]):
        manager.post(f"/tasks/mt/-/members/{member.pk}/remove/")
    assert [signed_in(name).get("/tasks/mt/").status_code for name in ("outsider", "manager")] == [404, 200]


def test_what_is_archived_is_hidden(eval_set, api):
    System.objects.filter(name="poor").update(archived=True)
    assert list(api("admin").get(f"{SET}scores/").json()["systems"]) == ["good"]
    EvalSet.objects.update(archived=True)
    assert api("admin").get(f"{SET}scores/").status_code == 404


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(eval_set, signed_in, client):
    viewer = signed_in("viewer")
    secret = Tab(viewer, "/accounts/").press("Make a token", name="laptop").page.select_one("#secret").text
    header = {"Authorization": f"Token {secret}"}
    assert secret not in repr(list(Token.objects.values())) + viewer.get("/accounts/").text
    assert signed_in("manager").post(f"/accounts/tokens/{Token.objects.get().pk}/revoke/").status_code == 404
    assert client.get(SET, headers=header).status_code == 200
    viewer.post(f"/accounts/tokens/{Token.objects.get().pk}/revoke/")
    assert client.get(SET, headers=header).status_code == 401


def test_the_token_of_a_disabled_account_is_refused(people, client):
    header = {"Authorization": f"Token {create_token(user=people['viewer'])}"}
    User.objects.update(is_active=False)
    assert client.get("/api/v1/tasks/", headers=header).status_code == 401


def test_guessing_one_password_locks_nobody_else_out(db, client):
    for name in ("first", "second"):
        User.objects.create_user(name, password="right")

    def sign_in(name, password):
        return client.post("/accounts/login/", {"username": name, "password": password}).status_code

    for _ in range(10):
        sign_in("first", "wrong")
    assert (sign_in("first", "right"), sign_in("second", "right")) == (429, 302)
