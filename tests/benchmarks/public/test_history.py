from uuid import uuid4

import pytest

from evalhub.benchmarks.models import Task
from tests.fixtures import oie
from tests.fixtures.files import GOOD, flat_set, uploaded, zipped

SET = "/api/v1/tasks/mt/sets/ferry/"


@pytest.fixture
def history(api):
    """Oldest first."""

    def read(subject):
        entries = api("manager").get(f"/api/v1/tasks/mt/history/?subject={subject}").json()["results"]
        return [(entry["author"], entry["text"]) for entry in reversed(entries)]

    return read


def test_an_import_is_recorded_only_if_it_changes_the_gold(eval_set, api, history):
    for files in (flat_set(pred_new=GOOD), flat_set(ref_A=GOOD)):
        fields = {"file": uploaded("x.zip", zipped(files)), "replace_references": True}
        api("manager").post("/api/v1/tasks/mt/sets/", fields)
    assert history("gold") == [
        ("", "Imported ferry: 4 examples"),
        ("manager", "Imported ferry: the gold has changed in 1 example (revision 2), so all systems are scored again"),
    ]


def test_an_edit_of_a_gold_relation_is_recorded(task, store, api, history):
    Task.objects.update(kind="oie")
    task.refresh_from_db()
    key = store(oie.news(), score=False).relations.last().key
    api("admin").delete(f"/api/v1/tasks/mt/sets/news/relations/{key}/")
    author, text = history("gold")[-1]
    assert (author, text.startswith("Deleted"), text.endswith("in sentence 3 of news")) == ("admin", True, True)


def test_roles_are_recorded_from_the_page_the_admin_and_a_session(eval_set, task, people, signed_in, api, history):
    manager, admin, outsider = signed_in("manager"), signed_in("admin"), people["outsider"]
    for _ in "12":
        manager.post("/tasks/mt/-/members/", {"username": "outsider", "role": "viewer"})
    address = f"/admin/benchmarks/membership/{outsider.memberships.get().pk}/"
    admin.post(address + "change/", {"task": task.pk, "user": outsider.pk, "role": "submitter"})
    admin.post(address + "delete/", {"post": "yes"})
    setup = {"name": "Study", "task": "mt", "set": "ferry", "annotators": ["outsider"]}
    api("manager").post("/api/v1/sessions/", setup, format="json")
    manager.post(f"/tasks/mt/-/members/{outsider.memberships.get().pk}/remove/")
    assert history("members")[4:] == [
        ("manager", "Gave outsider the role viewer"),
        ("admin", "Gave outsider the role submitter"),
        ("admin", "Took the role viewer from outsider"),
        ("admin", "Took the role submitter from outsider"),
        ("manager", "Gave outsider the role annotator"),
        ("manager", "Took the role annotator from outsider"),
    ]


def test_changes_of_labels_are_listed_with_their_author(eval_set, api, history):
    key = str(uuid4())
    label = {"key": key, "system": "poor", "example": 1, "start": 0, "end": 5, "severity": "major"}
    api("viewer").post(SET + "labels/", label, format="json")
    api("manager").delete(f"{SET}labels/{key}/")
    assert history("labels") == [
        ("viewer", f"Created the label {key[:8]} on example 2 of ferry"),
        ("manager", f"Deleted the label {key[:8]} of viewer on example 2 of ferry"),
    ]


def test_opening_a_task_and_hiding_its_references_are_recorded(eval_set, signed_in, history):
    manager = signed_in("manager")
    fields = {"name": "ferry", "metrics": ["bleu", "chrf"], "hidden_references": "on"}
    manager.post("/tasks/mt/ferry/settings/", fields)
    manager.post("/tasks/mt/-/settings/", {"name": "mt", "public": "on", "daily_limit": 10})
    assert history("access") == [
        ("manager", "Set “Hide the references” to on for the set ferry"),
        ("manager", "Set “Public” to on for the task mt"),
    ]
    assert "Hide the references" in manager.get("/tasks/mt/-/history/?subject=access").text
