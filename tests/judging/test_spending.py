"""A budget holds, and nothing is paid for twice."""

import json
import threading

import psutil
import pytest

from evalhub.analysis.results import Results
from evalhub.benchmarks.models import Job, Score
from evalhub.benchmarks.run_names import Runs
from evalhub.jobs import queue
from evalhub.judging import jobs, plans, turns
from evalhub.judging.models import Consent
from evalhub.judging.spending import StoredBudget
from scoring.judge.asking import Stopped
from scoring.judge.questions import Cost
from tests.fixtures.files import GOOD, flat_set, write_folder
from tests.fixtures.judge import completion, material
from tests.fixtures.server import wait_until


def asked(judge):
    return [json.dumps(request["messages"]) for request in judge.requests]


def test_a_spent_budget_keeps_finished_runs_and_more_goes_on_from_there(manager, judge):
    state = manager.ask(max_requests=6)
    assert (len(judge.requests), list(manager.scores)) == (6, ["good"])
    assert state["stopped"] == "The budget of 6 requests is spent."
    assert (manager.board["pending"], [each["system"] for each in manager.board["failed"]]) == (0, ["poor"])

    assert manager.estimate()["estimate"]["requests"] == 2
    assert manager.ask()["stopped"] == ""
    assert (len(judge.requests), list(manager.scores), manager.board["failed"]) == (8, ["good", "poor"], [])


def test_a_run_that_ends_while_a_page_is_read_is_still_pending_there(manager, ferry):
    manager.ask(work=False)
    ferry.refresh_from_db()
    results = Results(ferry, Runs.of(ferry).newest)
    manager.run_jobs()
    assert results.pending == 2


@pytest.mark.database
def test_two_workers_count_one_budget(manager):
    manager.ask(work=False, max_requests=10, max_tokens=250)
    first, second = (StoredBudget(Consent.objects.get()) for _ in range(2))
    first.reserve(Cost(1, 100))
    second.reserve(Cost(1, 100))
    with pytest.raises(Stopped, match="250 tokens"):
        first.reserve(Cost(1, 100))
    second.settle(Cost(1, 100), Cost(1, 50))
    first.reserve(Cost(1, 100))
    assert Consent.objects.get().spent == Cost(3, 250)


@pytest.mark.database
def test_equal_outputs_tried_examples_and_a_second_request_cost_nothing(manager, judge):
    manager.push("twin", [*GOOD[:3], "Anders."])
    trial = manager.ask(scope="trial")["trial"]
    assert [(each["index"], each["score"]) for each in trial] == [(at, len(trial[at]["output"])) for at in range(4)]
    assert not Score.objects.filter(name="judge").exists()

    assert manager.estimate()["estimate"]["requests"] == 9 - 4
    manager.ask(work=False)
    manager.ask()
    assert Job.objects.filter(action="judge").count() == 1
    assert len(asked(judge)) == len(set(asked(judge))) == 9


def test_only_the_failed_are_asked_again(manager, judge, monkeypatch):
    monkeypatch.setattr(jobs, "_BATCH", 3)
    usual = judge.answer
    bad = {GOOD[3]: completion(None, refusal="No."), "": {"score": 700, "reason": "Superb.", "errors": []}}
    judge.answer = lambda request: bad.get(material(request)["output"]) or usual(request)
    state = manager.ask()
    assert [each["failed"] for each in state["systems"]] == [1, 1]
    assert [each["count"] for each in state["causes"]] == [1, 1]
    assert manager.scores["good"] == pytest.approx(sum(map(len, GOOD[:3])) / 3)

    judge.answer = usual
    assert manager.estimate(scope="failed")["estimate"]["requests"] == 2
    assert manager.ask(scope="failed")["causes"] == []
    assert {material(request)["output"] for request in judge.requests[8:]} == set(bad)
    assert manager.scores["good"] == sum(map(len, GOOD)) / 4


def test_a_reply_that_came_before_a_stop_is_not_asked_for_again(manager, judge):
    usual, judge.answer = judge.answer, lambda request: "No verdict."
    manager.ask(systems=["good"])
    judge.answer = usual
    manager.ask(scope="failed", max_requests=3)
    assert manager.estimate(scope="failed")["estimate"]["requests"] == 1
    manager.ask(scope="failed")
    assert (len(judge.requests), manager.scores) == (8, {"good": sum(map(len, GOOD)) / 4})


def test_an_estimate_of_a_large_set_is_scaled_from_a_sample(manager, monkeypatch):
    monkeypatch.setattr(plans, "_ESTIMATED_FROM", 4)
    assert manager.estimate()["estimate"]["requests"] == 8


@pytest.mark.parametrize("cause", ["another job", "the time limit"])
def test_a_long_job_gives_up_its_worker_and_goes_on(manager, judge, ferry, settings, monkeypatch, cause):
    monkeypatch.setenv("EVALHUB_JUDGE_REQUESTS_AT_ONCE", "1")
    for name in ("SHORTEST_SECONDS", "_LOOK_EVERY_SECONDS", "_TIMES_THE_START"):
        monkeypatch.setattr(turns, name, 0)
    manager.ask(work=False)
    job = Job.objects.get(action="judge")
    if cause == "another job":
        other = queue.enqueue(action="queue-scores", key="other", task=ferry.task, eval_set=ferry)
    else:
        other, settings.JOB_SECONDS = None, 0
    queue.execute(job.pk)
    job.refresh_from_db()
    assert (job.state, len(judge.requests), manager.board["pending"]) == ("queued", 1, 2)

    if other:
        queue.execute(other.pk)
    manager.run_jobs()
    assert (len(judge.requests), list(manager.scores)) == (8, ["good", "poor"])


@pytest.mark.exhaustive
@pytest.mark.database(exhaustive=True)
def test_a_killed_worker_loses_only_the_request_that_it_was_waiting_for(installation, judge, tmp_path):
    write_folder(tmp_path, flat_set())
    installation.env.update(judge.environment, EVALHUB_JUDGE_REQUESTS_AT_ONCE="1", EVALHUB_LEASE_SECONDS="5")
    killed, usual = threading.Event(), judge.answer
    judge.answer = lambda request: (len(judge.requests) == 6 and killed.wait(60), usual(request))[1]
    installation.run("import", tmp_path / "ferry", "--task", "mt", "--metrics", "judge", "--public")

    with installation.serve() as site:
        wait_until(lambda: len(judge.requests) == 6)
        for process in psutil.Process(site.process.pid).children(recursive=True):
            process.kill()
        killed.set()
        scores = site.scores("mt", "ferry")
        assert scores["failed"] == []
        assert {own["judge"]["score"] for own in scores["systems"].values()} == {50}

    assert (len(asked(judge)), len(set(asked(judge)))) == (9, 8)
    assert installation.shell("print(Consent.objects.get().spent_requests)").strip() == "9"
