"""Release 0.1.0 made whoever imported a system its owner, and did not store who withdrew it."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from evalhub.accounts.models import User
from evalhub.benchmarks import access, tasks
from evalhub.benchmarks.models import Run, System, Task

migration = import_module("evalhub.benchmarks.migrations.0013_organisers_systems")
pytestmark = pytest.mark.database


@pytest.fixture
def stored(eval_set, task, people):
    def add(name, owner, *lines, published=True):
        """`lines` are what the history then said of it, as (author, verb)."""
        system = task.systems.create(name=name, owner=people[owner], published=published)
        Run.objects.create(eval_set=eval_set, system=system, version=1, created_by=people[owner])
        for author, verb in lines:
            task.changes.create(subject="access", author=author, text=f"{verb} the system {name}")

    return add


def upgrade(people):
    def seen():
        users = filter(None, people.values())
        return {(user, run) for user in users for run in Run.objects.filter(access.seen_systems(user))}

    before = seen()
    migration.sort_systems(apps, SimpleNamespace(connection=connection))
    assert seen() <= before
    return dict(System.objects.exclude(name__in=["good", "poor"]).values_list("name", "owner__username"))


def test_a_system_keeps_its_owner_only_if_they_made_it_as_a_submitter(stored, task, people):
    stored("of a removed manager", "manager")
    stored("of an administrator", "admin")
    stored("of a promoted submitter", "submitter")
    tasks.add_member(task=task, user=people["submitter"], role="manager")
    stored("after the promotion", "submitter")
    tasks.remove_member(membership=people["manager"].memberships.get())
    tasks.add_member(task=task, user=people["manager"], role="submitter")
    stored("after the removal", "manager")
    assert upgrade(people) == {
        "of a removed manager": None,
        "of an administrator": None,
        "of a promoted submitter": "submitter",
        "after the promotion": None,
        "after the removal": "manager",
    }


@pytest.mark.parametrize("is_open", [False, True])
def test_a_demoted_administrator_loses_only_what_they_brought_as_one(stored, task, people, is_open):
    Task.objects.update(public=True, open_submissions=is_open)
    task.changes.create(subject="gold", author="admin", text="Imported ferry: 4 examples")
    stored("baseline", "admin")
    User.objects.update(is_superuser=False)
    stored("entry", "admin", ("admin", "Published"))
    assert upgrade(people) == {"baseline": None, "entry": "admin"}


def test_an_outsiders_entry_stays_theirs_though_it_was_renamed(stored, people):
    Task.objects.update(public=True, open_submissions=True)
    stored("entry", "outsider", ("outsider", "Published"))
    System.objects.filter(name="entry").update(name="renamed")
    assert upgrade(people) == {"renamed": "outsider"}


def test_what_a_manager_withdrew_stays_withdrawn(stored, people, api):
    stored("never shown", "submitter", published=False)
    for name in ("submitter", "manager"):
        stored(f"by the {name}", "submitter", ("submitter", "Published"), (name, "Withdrew"), published=False)
    answers = {name: api("submitter").post("/api/v1/tasks/mt/publish/", {"system": name}) for name in upgrade(people)}
    assert {name: answer.status_code for name, answer in answers.items()} == {
        "never shown": 200,
        "by the submitter": 200,
        "by the manager": 403,
    }
