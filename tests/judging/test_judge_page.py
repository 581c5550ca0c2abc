import pytest

from tests.fixtures.judge import MODEL, completion, material
from tests.fixtures.tabs import Tab

PAGE = "/tasks/mt/ferry/judge/"
RUBRIC = "Is it <b>polite</b>?\r\n100: Very."


@pytest.fixture
def tab(ferry, judge, signed_in):
    return Tab(signed_in("manager"), PAGE)


@pytest.fixture
def send(judge):
    return f"Send to 127.0.0.1:{judge.server_port}"


def test_a_rubric_is_edited_tried_and_run(tab, judge, send, run_jobs):
    judge.answer = lambda request: (
        {"score": 71, "reason": "A <i>fair</i> try.", "errors": []}
        if "Fähre" not in material(request)["output"]
        else completion(None, refusal="No.")
    )
    terms = tab.press("Try on ten examples", rubric=RUBRIC)
    assert f"references to {MODEL} at 127.0.0.1:{judge.server_port}. It takes about 4 requests" in terms.text
    run_jobs()
    assert not judge.requests

    assert terms.press(send).page.select("#judge-state[hx-get]")
    run_jobs()
    tried = Tab(tab.client, f"{PAGE}?rubric=tried")
    assert not tried.page.select("#judge-state[hx-get]")
    assert [cell.text for cell in tried.page.select("#trial td.number")] == ["failed", "71", "71", "71"]
    assert "71 A <i>fair</i> try." in tried.text

    terms = tried.press("Judge the set")
    assert "about 4 requests" in terms.text
    assert "scores good, poor under your own rubric." in terms.text
    terms.press(send)
    run_jobs()
    done = Tab(tab.client, PAGE)
    assert all("Is it <b>polite</b>?\n100: Very." in each["messages"][0]["content"] for each in judge.requests)
    assert "good partial, not ranked 71.00 3 1 poor 71.00 4 0" in done.text
    assert "Why 1 output has no score" in done.text
    assert "This set has cost 8 requests and 800 tokens." in done.text
    assert "about 1 request " in done.press("Judge the set", scope="failed").text


def test_a_rubric_that_changes_after_the_estimate_is_shown_again(tab, judge, send, run_jobs):
    again = tab.press("Judge the set").press(send, rubric=RUBRIC)
    run_jobs()
    assert (again.response.status_code, judge.requests) == (400, [])
    assert "has changed since you saw it" in again.text
    kept = again.press("Cancel")
    assert ("100: Very." in kept.text, kept.page.select("#terms")) == (True, [])


def test_a_spent_budget_is_told_and_offers_to_go_on(tab, send, run_jobs):
    tab.press("Judge the set").press(send, requests=5)
    run_jobs()
    assert "The budget of 5 requests is spent. The replies so far are kept. Go on" in Tab(tab.client, PAGE).text
    board = Tab(tab.client, "/tasks/mt/ferry/")
    assert "poor is not judged. The budget of 5 requests is spent. Open the Judge page" in board.text
    assert "Retry" not in board.text


def test_without_a_judge_the_page_says_what_to_set(ferry, signed_in, monkeypatch):
    monkeypatch.delenv("EVALHUB_JUDGE_URL", raising=False)
    tab = Tab(signed_in("manager"), PAGE)
    assert "Set EVALHUB_JUDGE_URL and EVALHUB_JUDGE_MODEL" in tab.text
    assert not tab.page.select("#ask-judge")
