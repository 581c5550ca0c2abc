"""Release 0.1.0 stored a log whose prefixes were trimmed as it came. It keeps its numbers until it is rescored."""

from importlib import import_module
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from django.apps import apps
from django.db import connection

from evalhub.benchmarks import tasks
from evalhub.benchmarks.models import EvalSet
from scoring.interactive import lost_spaces
from tests.fixtures.interactive import LOG, SCORES, as_jsonl

migration = import_module("evalhub.kinds.interactive.migrations.0001_note_trimmed_logs")

SET = "/api/v1/tasks/mt/sets/log/"


@pytest.fixture
def task(db):
    return tasks.create_task(name="mt", kind="interactive", creator=None)


def reasons_after_upgrade():
    migration.note_trimmed_logs(apps, SimpleNamespace(connection=connection))
    return [each["reason"] for each in EvalSet.objects.get().old_defaults]


def test_a_trimmed_log_is_mended_when_its_manager_asks(store, api, run_jobs):
    trimmed = [{**event, "prefix": event["prefix"].rstrip()} for event in LOG]
    with patch.object(lost_spaces, "restore_spaces", return_value=0):
        store({"log/events.jsonl": as_jsonl(trimmed)}, reuse=False)
    manager = api("manager")

    def wpa():
        run_jobs()
        return manager.get(SET + "scores/").json()["systems"]["adapted"]["wpa"]["score"]

    assert reasons_after_upgrade() == [migration.TRIMMED]
    # Only the first words count: "the" is a hit, and "yes," a miss.
    assert wpa() == 50
    manager.post(SET + "rescore/")
    assert wpa() == pytest.approx(SCORES["adapted"]["wpa"])


def test_a_whole_log_needs_no_rescoring(store):
    store({"log/events.jsonl": as_jsonl(LOG)}, score=False)

    assert reasons_after_upgrade() == []
