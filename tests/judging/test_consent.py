"""Nothing goes to the judge but what a manager has agreed to."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage

from evalhub.benchmarks import submissions
from evalhub.benchmarks.models import EvalSet, Job
from evalhub.jobs import queue
from evalhub.judging.consents import withdraw_all
from evalhub.scores import scheduling
from evalhub.upkeep.backup import write_archive
from scoring.data import Settings
from scoring.execution.progress import listening
from tests.fixtures.files import GOOD, POOR, REFERENCES, flat_set
from tests.fixtures.judge import KEY, MODEL, error, material, running
from tests.judging.conftest import REST

LENGTHS = {"good": sum(map(len, GOOD)) / 4, "poor": sum(map(len, POOR)) / 4}


def change_a_reference(store):
    store(flat_set(ref_A=["Um neun geht die Fähre.", *REFERENCES[1:]]), replace_references=True)


def test_an_estimate_sends_nothing_and_a_request_is_recorded(manager, judge, task):
    estimate = manager.estimate(rubric="translation")
    assert (estimate["model"], estimate["host"]) == (MODEL, f"127.0.0.1:{judge.server_port}")
    assert (estimate["texts"], estimate["estimate"]["requests"]) == ("the sources, outputs and references", 8)
    assert not judge.requests

    state = manager.ask(rubric="translation")

    assert manager.scores == LENGTHS
    assert state["spent"] == {"requests": 8, "tokens": 800}
    told = task.changes.latest("pk")
    assert told.author == "manager"
    assert all(word in told.text for word in (MODEL, estimate["host"], "translation", "good@1, poor@1"))


def test_a_request_needs_the_terms_that_were_shown(manager, judge, monkeypatch):
    terms = manager.estimate()["terms"]
    assert manager.client.post(f"{REST}judge/", {}, format="json").status_code == 400
    monkeypatch.setenv("EVALHUB_JUDGE_MODEL", "dearer")
    assert manager.client.post(f"{REST}judge/", {"terms": terms}, format="json").status_code == 409
    assert not Job.objects.unfinished().exists()


def test_naming_the_metric_sends_nothing_and_leaves_nothing_pending(manager, judge, ferry, run_jobs, signed_in):
    scheduling.configure_set(eval_set=ferry, metrics=["chrf", "judge"], settings=Settings())
    run_jobs()

    assert (manager.board["pending"], manager.board["failed"], judge.requests) == (0, [], [])
    page = signed_in("manager").get("/tasks/mt/ferry/").text
    assert "are not judged" in page
    assert "Open the Judge page" in page
    assert 'id="scoring"' not in page
    assert "/ferry/judge/" not in signed_in("viewer").get("/tasks/mt/ferry/").text


def test_after_a_request_no_other_change_spends(manager, judge, ferry, store, api, run_jobs):
    manager.ask()
    manager.push("late", by=api("submitter"))
    assert manager.scores == LENGTHS
    change_a_reference(store)
    scheduling.start_scoring(eval_set=EvalSet.objects.get(), again=True)
    run_jobs()

    assert (len(judge.requests), manager.board["pending"], manager.scores) == (8, 0, {})
    # The changed example of two systems, and the four of the new one.
    assert manager.estimate()["estimate"]["requests"] == 6


def test_new_runs_are_judged_only_while_that_is_allowed_and_within_the_budget(manager, judge, api):
    manager.ask(systems=["good"], new_runs=True, max_requests=10)
    manager.push("second", by=api("submitter"))
    assert manager.scores == {"good": LENGTHS["good"], "second": 4}

    manager.push("third", "abcd")
    manager.push("fourth", "efgh")
    assert len(judge.requests) == 10
    assert (manager.state["stopped"], manager.state["new_runs"]) == ("The budget of 10 requests is spent.", False)
    assert manager.board["pending"] == 0

    manager.ask(systems=["third"], new_runs=True)
    manager.stop()
    manager.push("fifth", "ijkl")
    assert (len(judge.requests), set(manager.scores)) == (12, {"good", "second", "third"})


@pytest.mark.parametrize("change", ["model", "endpoint", "rubric", "hiding", "stop", "restore", "cancel"])
def test_a_request_that_no_longer_holds_sends_nothing(manager, judge, ferry, run_jobs, monkeypatch, change):
    manager.ask(work=False, new_runs=True)
    ferry.refresh_from_db()
    assert manager.board["pending"] == 2
    with running() as other:
        {
            "model": lambda: monkeypatch.setenv("EVALHUB_JUDGE_MODEL", "dearer"),
            "endpoint": lambda: monkeypatch.setenv("EVALHUB_JUDGE_URL", other.url),
            "rubric": lambda: scheduling.configure_set(
                eval_set=ferry,
                metrics=ferry.metrics,
                settings=Settings(options={"judge": {**ferry.options["judge"], "rubric": "summary"}}),
            ),
            "hiding": lambda: submissions.set_hidden(eval_set=ferry, hidden=True, user=None),
            "stop": manager.stop,
            "restore": withdraw_all,
            "cancel": lambda: queue.cancel(job=Job.objects.get(action="judge"), by="manager"),
        }[change]()
        run_jobs()
        assert not queue.retry(job=Job.objects.get(action="judge"))
        manager.push("late")

        assert (judge.requests, other.requests, manager.board["pending"]) == ([], [], 0)


def test_a_change_of_the_rubric_stops_a_run_midway(manager, judge, ferry, run_jobs, monkeypatch):
    monkeypatch.setenv("EVALHUB_JUDGE_REQUESTS_AT_ONCE", "1")
    manager.ask(rubric="translation", work=False)
    changed = {"judge": {**EvalSet.objects.get().options["judge"], "rubric": "summary"}}
    with listening(lambda share: EvalSet.objects.update(options=changed)):
        run_jobs()

    assert len(judge.requests) == 1
    assert "rubric or settings have changed" in manager.state["stopped"]


def test_references_that_come_later_are_not_sent_under_an_earlier_request(store, judge, api, run_jobs):
    store(flat_set(ref_A=None))
    client = api("manager")
    terms = client.post(f"{REST}judge/estimate/").json()["terms"]
    client.post(f"{REST}judge/", {"terms": terms, "new_runs": True}, format="json")
    run_jobs()
    store(flat_set())

    assert len(judge.requests) == 8
    assert not any("references" in material(request) for request in judge.requests)


def test_hidden_references_go_only_if_a_manager_says_so(manager, judge, ferry):
    submissions.set_hidden(eval_set=ferry, hidden=True, user=None)
    assert manager.estimate()["texts"] == "the sources and outputs (not the references)"
    manager.ask()
    assert not any("references" in material(request) for request in judge.requests)
    assert "nrefs:0" in manager.board["signatures"]["judge"]

    assert manager.estimate(references=True)["texts"] == "the sources, outputs and hidden references"
    manager.ask(references=True)
    assert all("references" in material(request) for request in judge.requests[8:])
    assert "nrefs:1" in manager.board["signatures"]["judge"]


def test_scores_outlast_the_environment_and_never_share_a_column(manager, judge, monkeypatch):
    manager.ask()
    monkeypatch.delenv("EVALHUB_JUDGE_MODEL")
    assert manager.scores == LENGTHS
    assert "EVALHUB_JUDGE_MODEL" in manager.state["missing"]

    monkeypatch.setenv("EVALHUB_JUDGE_MODEL", "dearer")
    assert (manager.scores, manager.estimate()["outdates"]) == (LENGTHS, 2)
    manager.ask(systems=["poor"])
    assert manager.scores == {"poor": LENGTHS["poor"]}
    assert "model:dearer" in manager.board["signatures"]["judge"]


@pytest.mark.parametrize("status", [400, 401])
def test_the_key_is_kept_nowhere_though_the_endpoint_repeats_it(manager, judge, signed_in, caplog, status):
    usual = judge.answer
    judge.answer = lambda request: (
        error(status, f"Bad key {KEY} for this.") if "Boot" in material(request)["output"] else usual(request)
    )
    caplog.set_level("DEBUG")
    manager.ask(scope="trial", systems=["poor"])
    state = manager.ask()
    assert state["stopped"] or state["causes"]

    browser, backup = signed_in("manager"), BytesIO()
    write_archive(backup, using="default", storage=default_storage)
    export = BytesIO(b"".join(manager.client.get("/api/v1/tasks/mt/export/").streaming_content))
    pages = ["/tasks/mt/ferry/judge/", "/tasks/mt/ferry/", "/tasks/mt/ferry/examples/", "/jobs/"]
    seen = [str(state), str(manager.board), caplog.text, *(browser.get(page).text for page in pages)]
    for archive in map(ZipFile, (backup, export)):
        seen += [archive.read(name).decode(errors="replace") for name in archive.namelist()]
    assert not any(KEY in text for text in seen)
