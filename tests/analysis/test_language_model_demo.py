import json

import pytest

from evalhub.benchmarks.models import Task
from evalhub.demo import loading
from evalhub.demo.harness_logs import LANGUAGE_MODEL_DEMO, LOGS


def test_the_demo_has_the_scores_of_its_logs_and_the_new_system_breaks_only_dates(db, monkeypatch, api, run_jobs):
    monkeypatch.setattr(loading, "demos", lambda: {"llm": LANGUAGE_MODEL_DEMO})
    loading.load_demo()
    loading.load_demo()
    run_jobs()
    client, sets = api("admin"), "/api/v1/tasks/demo-llm/sets"

    assert all("model-written" in each.description for each in Task.objects.get(slug="demo-llm").sets.all())
    for log in (json.loads(path.read_text(encoding="utf-8")) for path in LOGS.iterdir()):
        (reported,) = log["results"]["scores"]
        scores = client.get(f"{sets}/{log['eval']['task']}/scores/").json()["systems"][log["eval"]["model"]]
        assert scores[reported["name"]]["score"] == pytest.approx(100 * reported["metrics"]["accuracy"]["value"])
    pair = {"a": "made-up/old", "b": "made-up/new", "metric": "passes"}
    for among in ({}, {"tag": "dates"}):
        assert client.get(f"{sets}/coding/compare/", pair | among).json()["two_by_two"]["only_a_right"] == 5
