"""Each way of changing access leaves a line in the history. The first two tests notice a new way that does not."""

import ast
from pathlib import Path

import pytest
from click.testing import CliRunner
from django import forms
from django.contrib.auth.models import Group, Permission
from django.db import transaction
from django.urls import reverse

from annotations.models import AnnotationSession
from annotations.sessions.services import create_session
from evalhub.accounts.models import User
from evalhub.benchmarks import history
from evalhub.benchmarks.models import Change, EvalSet, Run, System, Task
from evalhub.cli import main
from tests.fixtures.files import flat_set, uploaded, zipped

ROOT = Path(__file__).parents[3]
FIELDS = {*history.ACCESS_FIELDS, "published", "withdrawn", "invite_token", "excluded", "is_superuser", "is_active"}
WRITES = {"create", "get_or_create", "update_or_create", "bulk_create", "update", "delete"}
RECORDED_ELSEWHERE = {
    "evalhub/accounts/services.py save_user": "Its callers wrap it in `account_history.recording`.",
    "evalhub/benchmarks/publishing.py _turn": "`set_published` records it.",
    "evalhub/benchmarks/publishing.py _switches": "It copies a state and changes none.",
    "evalhub/importing/staging.py add_set": "Nobody sees a staged set, and its import records it.",
}


def writes_access(node):
    if isinstance(node, ast.Attribute):
        return isinstance(node.ctx, ast.Store) and node.attr in FIELDS and ast.unparse(node.value) != "self"
    if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in WRITES):
        return False
    return "membership" in ast.unparse(node.func).lower() or any(each.arg in FIELDS for each in node.keywords)


def silent_writers():
    for path in (path for package in ("evalhub", "annotations") for path in (ROOT / package).rglob("*.py")):
        functions = (node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.FunctionDef))
        for function in () if "migrations" in path.parts else functions:
            calls = (ast.unparse(node.func) for node in ast.walk(function) if isinstance(node, ast.Call))
            if any(map(writes_access, ast.walk(function))) and not any("record" in call for call in calls):
                yield f"{path.relative_to(ROOT)} {function.name}"


def test_every_function_that_writes_access_records_it():
    assert sorted(silent_writers()) == sorted(RECORDED_ELSEWHERE)


@pytest.fixture
def session(eval_set, people):
    return create_session(eval_set=eval_set, creator=None, name="Study", annotators=[people["annotator"]])


@pytest.fixture
def added(people):
    """The lines that the history has gained since the last look."""
    seen = set()

    def look():
        new = Change.objects.exclude(pk__in=seen).exclude(subject="gold").order_by("pk")
        lines = [(change.author, change.text) for change in new]
        seen.update(Change.objects.values_list("pk", flat=True))
        return lines

    return look


def address(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def edit(client, obj, **changes):
    """Sends the admin's page of `obj` back with `changes`. Returns its checkboxes as they were."""
    page = address(type(obj), "change", obj.pk)
    context = client.get(page).context
    main_form, inlines = context["adminform"].form, [each.formset for each in context["inline_admin_formsets"]]
    parts = [main_form, *(form for each in inlines for form in (each.management_form, *each.forms))]
    fields = {field.html_name: field.value() for form in parts for field in form} | changes
    sent = {name: value for name, value in fields.items() if value is not None and value is not False}
    assert client.post(page, sent).status_code == 302
    return {field.name: field.value() for field in main_form if isinstance(field.field, forms.BooleanField)}


def test_every_checkbox_of_the_admin_that_bears_on_access_is_recorded(session, people, signed_in):
    admin, silent = signed_in("admin"), []
    for obj in (Task.objects.get(), EvalSet.objects.get(), System.objects.first(), session, people["viewer"]):
        for name, value in edit(admin, obj).items():
            with transaction.atomic():
                before = Change.objects.count()
                edit(admin, obj, **{name: not value})
                silent += [name] if Change.objects.count() == before else []
                transaction.set_rollback(True)
    # Neither opens a stored task: staff need permissions too.
    assert silent == ["is_staff", "may_create_tasks"]


@pytest.mark.parametrize(
    ("model", "text"),
    [
        (EvalSet, "Deleted the set ferry"),
        (System, "Deleted the system good"),
        (Run, "Deleted version 1 of the system good on ferry"),
        (AnnotationSession, "Deleted the session Study"),
    ],
)
@pytest.mark.parametrize("in_bulk", [False, True])
def test_deleting_in_the_admin(eval_set, signed_in, added, request, model, text, in_bulk):
    if model is AnnotationSession:
        request.getfixturevalue("session")
    pk = model.objects.order_by("pk").first().pk
    added()
    page = address(model, "changelist") if in_bulk else address(model, "delete", pk)
    signed_in("admin").post(page, {"post": "yes", "action": "delete_selected", "_selected_action": [pk]})
    assert (added(), model.objects.filter(pk=pk).exists()) == ([("admin", text)], False)


def test_a_systems_name_and_owner_and_the_inlines(session, task, people, signed_in, added):
    admin, outsider = signed_in("admin"), people["outsider"].pk
    added()
    edit(admin, System.objects.get(name="good"), name="best", owner=outsider)
    edit(admin, task, **{"memberships-0-user": outsider, "memberships-1-DELETE": True})
    edit(admin, session, **{"participants-0-DELETE": True})
    assert sorted(text for _, text in added()) == [
        "Gave outsider the role manager",
        "Removed annotator from the session Study",
        "Renamed the system good to best",
        "Set “Owner” to outsider for the system best",
        "Took the role manager from manager",
        "Took the role submitter from submitter",
    ]


def test_what_happens_to_an_account_is_recorded_in_the_tasks_that_it_reaches(people, signed_in, added):
    admin, viewer, outsider = signed_in("admin"), people["viewer"], people["outsider"]
    group, permission = Group.objects.create(name="helpers"), Permission.objects.get(codename="change_evalset")
    added()
    edit(admin, outsider, is_active=False)
    edit(admin, outsider, is_active=True, is_staff=True, groups=[group.pk])
    assert added() == []
    edit(admin, group, permissions=[permission.pk])
    edit(admin, viewer, is_active=False, username="reader")
    admin.post(
        address(User, "changelist"), {"post": "yes", "action": "delete_selected", "_selected_action": [viewer.pk]}
    )
    assert [text for _, text in added()] == [
        "Changed what outsider may do in the admin",
        "Renamed the account viewer to reader",
        "Deactivated the account reader",
        "Deleted the account reader, with its roles",
    ]


def test_the_command_that_makes_an_administrator(added, monkeypatch):
    monkeypatch.setattr("evalhub.cli.database.open_database", lambda: None)
    added()
    for switch in ("--admin", "--admin", "--no-admin"):
        CliRunner().invoke(main, ["user", "new", switch], catch_exceptions=False)
    assert added() == [("", "Made new an administrator"), ("", "Took the administrator's rights from new")]


def test_a_task_that_begins_public_and_a_set_that_begins_hidden(api, added):
    added()
    api("manager").post("/api/v1/tasks/", {"name": "new", "public": True, "hide_new_references": True})
    api("manager").post("/api/v1/tasks/new/sets/", {"file": uploaded("x.zip", zipped(flat_set()))})
    assert [text for _, text in added()] == [
        "Made the task new public",
        "Hid the references of new sets",
        "Gave manager the role manager",
        "Hid the references of ferry",
    ]


def test_publishing_is_recorded_once_with_its_sets(eval_set, api, added):
    added()
    for published in (False, False, True):
        api("manager").post("/api/v1/tasks/mt/publish/", {"system": "good", "published": published})
    assert added() == [("manager", f"{verb} the system good on ferry") for verb in ("Withdrew", "Published")]


def test_invitations_and_a_sessions_people_by_page_and_rest(eval_set, api, signed_in, added):
    rest, page = api("manager"), signed_in("manager")
    added()
    setup = {"name": "Study", "task": "mt", "set": "ferry", "annotators": ["annotator"], "invite": True}
    route = f"sessions/{rest.post('/api/v1/sessions/', setup, format='json').json()['id']}/"
    lines = added()
    assert len(lines) == 2
    steps = [
        lambda: rest.post(f"/api/v1/{route}invitation/"),
        lambda: rest.delete(f"/api/v1/{route}invitation/"),
        lambda: page.post(f"/{route}invitation/"),
        lambda: page.post(f"/{route}exclude/", {"name": "annotator"}),
        lambda: rest.patch(f"/api/v1/{route}people/annotator/", {"excluded": False}, format="json"),
        lambda: rest.patch(f"/api/v1/{route}", {"state": "closed"}, format="json"),
        lambda: page.post(f"/{route}state/", {"state": "open"}),
    ]
    for number, step in enumerate(steps):
        assert step().status_code < 400, number
        new = added()
        assert new, number
        lines += new
    assert {(author, "the session Study" in text) for author, text in lines} == {("manager", True)}
