"""A model rates a session: what it is sent, what is stored, and what that costs."""

import json

import pytest

from annotations.model_raters import job, services
from annotations.models import Assignment, ErrorLabel
from evalhub.benchmarks.models import EvalSet, Job, Run
from tests.annotations.model_raters.helpers import ESA, MQM, WINS, ask, by_place, leaderboard, proposal, state
from tests.annotations.reports.helpers import report
from tests.annotations.sessions.helpers import SYSTEMS, output, set_with_documents
from tests.fixtures.judge import completion, material
from tests.fixtures.tabs import Tab


@pytest.fixture
def alone(start):
    """A session of two examples without people."""
    return lambda **changes: start(**{"annotators": [], "blind": False, "sample": 2, "seed": 1, **changes})


@pytest.mark.parametrize(
    ("protocol", "measure", "scores", "requests"),
    [("mqm", MQM, [0, 5, 10], 6), ("esa", ESA, [90, 60, 30], 6), ("pairwise", WINS, [100, 50, 0], 12)],
)
def test_a_model_alone_makes_a_score_of_its_own(alone, rate, judge, protocol, measure, scores, requests):
    study = alone(protocol=protocol, guidelines="Ferries are feminine.")
    assert (proposal(study)["estimate"]["requests"], judge.requests) == (requests, [])

    rate(study)

    assert leaderboard(study.lead) == {measure: dict(zip(SYSTEMS, scores, strict=True))}
    sent = json.dumps(judge.requests)
    assert len(judge.requests) == sent.count("Ferries are feminine.") == requests
    assert not any(word in sent for word in (*SYSTEMS, "reference 0", '\\"references\\"'))
    assert ("A misspelt word" in sent) == (protocol == "mqm")


def test_the_page_sends_nothing_before_the_manager_agrees_and_then_shows_the_work(alone, judge, run_jobs, signed_in):
    study, browser = alone(), signed_in("manager")
    judge.answer = by_place
    tab = Tab(browser, study.page + "model/")
    assert "stand-in at 127.0.0.1" in tab.text and "6 requests" in tab.text and not judge.requests
    assert tab.press("Send and rate", seen="other terms").response.status_code == 400

    assert "waits for a worker" in tab.press("Send and rate").text
    assert "rating this session already" in tab.press("Send and rate", requests=7).text
    run_jobs()

    assert "has rated every item" in Tab(browser, study.page + "model/").text
    assert "Model-labelled by stand-in" in Tab(browser, study.page + "report/").text
    assert Tab(browser, "/tasks/mt/numbered/examples/").text.count("Model-labelled stand-in in Study") == 6
    assert "It was read" not in Tab(signed_in("viewer"), "/tasks/mt/numbered/examples/").text
    assert "MQM · Study · stand-in, model-labelled" in Tab(signed_in("viewer"), "/tasks/mt/numbered/").text


def test_a_model_that_prefers_a_position_gives_ties_and_both_verdicts_are_kept(alone, rate, judge):
    judge.answer = lambda request: {"reason": "First.", "better": "A"}

    study = rate(alone(protocol="pairwise"))

    assert [(each.response, each.private["orders"]) for each in Assignment.objects.all()] == [
        ({"preferred": None}, [0, 0])
    ] * 6
    assert set(leaderboard(study.lead)[WINS].values()) == {50}


def test_a_failure_is_no_rating_and_leaves_its_system_unranked(alone, rate, judge):
    study = alone()
    refused = output(study.session.positions[0], 2)
    refusal = completion(None, refusal="I would rather not.")
    judge.answer = lambda request: refusal if material(request)["output"] == refused else by_place(request)

    found = report(rate(study).lead, study.id)["model_labelled"]["stand-in"]

    assert (found["rated"], found["unrated"], list(found["causes"].values())) == (5, 1, [1])
    assert (found["systems"]["Axolotl"][MQM], found["partial"]) == (10, ["Axolotl"])


def test_an_unusable_reply_is_paid_for_again_only_on_request(alone, rate, judge):
    judge.answer = lambda request: {"reason": "It lists no errors."}
    study = rate(alone(sample=1))
    judge.answer = by_place

    assert (state(rate(study))["models"]["stand-in"]["unrated"], len(judge.requests)) == (3, 3)
    found = state(rate(study, retry_failed=True))["models"]["stand-in"]
    assert (found["rated"], found["unrated"], len(judge.requests)) == (3, 0, 6)


def test_an_error_without_a_place_or_a_class_still_costs(alone, rate, judge):
    judge.answer = lambda request: {"errors": [{"text": "nowhere", "class": "vibes", "severity": "major"}]}

    study = rate(alone())

    found = report(study.lead, study.id)["model_labelled"]["stand-in"]
    assert (found["errors_without_place"], found["errors_without_class"]) == (6, 6)
    assert set(leaderboard(study.lead)[MQM].values()) == {5}


def test_a_large_sessions_cost_is_estimated_from_some_of_its_items(alone, judge, monkeypatch):
    monkeypatch.setattr(services, "_ESTIMATED_ITEMS", 6)

    assert proposal(alone(sample=6, protocol="pairwise"))["estimate"]["requests"] == 6 * 3 * 2


def test_a_stopped_job_sends_nothing(alone, judge, run_jobs):
    study = alone()
    ask(study)

    assert study.lead.delete(study.url + "model/").status_code == 204
    run_jobs()

    assert (state(study)["job"]["reason"], judge.requests) == ("Cancelled by manager.", [])


def test_a_spent_budget_keeps_what_was_paid_for_and_the_next_request_does_the_rest(alone, rate, judge):
    study = rate(alone(), requests=4)
    stopped = state(study)
    assert (stopped["models"]["stand-in"]["rated"], stopped["proposal"]["estimate"]["requests"]) == (4, 2)
    assert "budget of 4 requests" in stopped["job"]["reason"]

    rate(study)

    assert (state(study)["models"]["stand-in"]["rated"], len(judge.requests)) == (6, 6)


@pytest.mark.database
def test_a_job_that_dies_or_runs_twice_pays_and_stores_once(alone, judge, run_jobs, monkeypatch):
    judge.answer, study = by_place, alone()
    ask(study)
    with monkeypatch.context() as dying:
        dying.setattr(job, "store_verdicts", lambda **_: 1 / 0)
        run_jobs()
    assert not Assignment.objects.exists()

    for _ in range(2):
        Job.objects.filter(action="model_ratings").update(state=Job.State.QUEUED)
        run_jobs()

    assert (len(judge.requests), Assignment.objects.count(), ErrorLabel.objects.count()) == (6, 6, 6)


def test_hidden_references_go_only_if_the_manager_says_so(alone, rate, judge):
    EvalSet.objects.update(hidden_references=True)
    Run.objects.filter(system__name="Quokka").update(reference="A")

    rate(alone(options={"reference": True}))
    assert [set(material(each)) for each in judge.requests] == [{"source", "output"}] * 4
    assert not any("~0" in material(each)["output"] for each in judge.requests)

    judge.requests.clear()
    rate(alone(options={"reference": True}), send_hidden_references=True)
    assert ["references" in material(each) for each in judge.requests] == [True] * 6


def test_a_segment_of_a_whole_document_comes_with_its_own_systems_neighbours(store, start, rate, judge):
    store(set_with_documents({"harbour": [0, 1, 2], "notice": [3]}), score=False)

    rate(start(set="campaign", systems=["Narwhal"], annotators=[], whole_documents=True))

    shown = {each["output"]: each for each in map(material, judge.requests)}
    assert shown[output(2, 1)]["before"] == [{"source": f"source {n}", "output": output(n, 1)} for n in (0, 1)]
    assert "after" not in shown[output(2, 1)] and "before" not in shown[output(3, 1)]


def test_without_a_model_on_the_server_the_manager_is_told_what_to_set(alone, monkeypatch):
    monkeypatch.delenv("EVALHUB_JUDGE_URL", raising=False)
    study = alone()

    assert "EVALHUB_JUDGE_URL" in state(study)["unavailable"]
    assert study.post("model/", terms="any").status_code == 400
