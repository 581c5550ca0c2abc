"""From the button to the report, through a session."""

from statistics import fmean

import pytest

from annotations.models import AnnotationSession
from tests.annotations.checking.helpers import (
    PAGE,
    REST,
    SIZE,
    corrected,
    judged_set,
    rate,
    rater_in,
    report,
    start_check,
    truth,
)
from tests.annotations.sessions.helpers import RATERS

ONE = {"systems": ["Quokka"]}


def test_the_plan_grows_with_the_wanted_precision(store, api):
    store(judged_set())

    def plan(margin):
        return api("manager").get(REST + "new/", {"margin": margin}).json()

    # With a spread of 20 and a correlation of 0.5, t(15) * 20 * sqrt(0.82 / 17 * 15 / 14) is 9.7; 16 give 10.1.
    assert (plan(10)["examples"], plan(10)["items"]) == (17, 51)
    # With all 60 rated, t(58) * 20 * sqrt(1 / 60 * 58 / 57) is 5.21.
    assert (plan(1)["examples"], plan(1)["expected_margin"]) == (SIZE, pytest.approx(5.21, abs=0.01))
    assert api("manager").get(REST + "new/", {"margin": 0}).status_code == 400
    assert not AnnotationSession.objects.filter(standing=False).exists()


def test_a_lone_manager_goes_from_one_press_to_the_report(store, api, signed_in):
    store(judged_set())
    browser = signed_in("manager")
    assert "Check this judge" in browser.get("/tasks/mt/judged/").text

    rating_page = browser.post(PAGE + "new/", {"judge": "critic", "margin": 14, **ONE}, follow=True)
    session = AnnotationSession.objects.get(standing=False)
    rated = rate(rater_in({"id": session.pk}, api("manager")))

    assert (session.blind, session.suggestions, session.options["spans"]) == (True, False, False)
    assert "Finish and see the report" in rating_page.text
    assert api("manager").get(REST).status_code == 403
    assert "Not while you are rating" in browser.get(PAGE).text
    assert "Corrected scores on all" not in browser.get("/tasks/mt/judged/").text
    page = browser.post(f"/sessions/{session.pk}/take-part/", {"stop": ""}, follow=True)
    assert "Only one person rated" in page.text
    found = report(api("manager"), margin=0.5)
    assert found["systems"]["Quokka"]["people"]["score"] == pytest.approx(fmean(truth(*each) for each in rated))
    assert found["more_needed"] > 0
    leaderboard = browser.get("/tasks/mt/judged/").text
    assert f"people=session%3A{session.pk}" in leaderboard
    assert f"Quokka</bdi> {corrected(found)['Quokka']:.1f}" in leaderboard
    browser.post(f"/sessions/{session.pk}/extend/", {"examples": 3})
    assert "The sample still has 3 to rate" in browser.get(PAGE).text


def test_others_read_the_report_once_the_session_is_closed(store, api, raters, signed_in):
    store(judged_set())
    session = start_check(api("manager"), annotators=[RATERS[0]], **ONE)
    rate(rater_in(session, raters[RATERS[0]]), count=1)
    query = {"people": f"session:{session['id']}"}

    assert api("viewer").get(REST, query).status_code == 400
    assert "judge-check" not in signed_in("viewer").get("/tasks/mt/judged/").text
    assert raters[RATERS[0]].get(REST, query).status_code in (403, 404)
    assert api("viewer").post(REST + "new/", {}, format="json").status_code == 403
    api("manager").patch(f"/api/v1/sessions/{session['id']}/", {"state": "closed"}, format="json")
    assert report(api("viewer"), **query)["outputs"] == 1


def test_a_part_of_the_sample_is_random_even_in_a_set_of_two_documents(store, api, raters, monkeypatch):
    monkeypatch.setattr("annotations.sessions.services.new_seed", lambda: 1)
    store(judged_set(document=lambda example: f"half {example // 30}"))
    session = start_check(api("manager"), annotators=[RATERS[0]], margin=1, **ONE)
    rater = rater_in(session, raters[RATERS[0]])
    rater.next()
    passed, *_ = rater.held()
    assert passed["html"].count("source ") == 1, "The judge saw no neighbours, so raters see none."

    rated = [item for _ in range(12) if rater.submit(item := rater.held()[1], response={"score": 50 + item["id"] % 7})]
    found = report(api("manager"))

    stored = AnnotationSession.objects.get(pk=session["id"]).assignments.filter(state="submitted")
    assert {each.position // 30 for each in stored} == {0, 1}
    assert passed["id"] not in {item["id"] for item in rated}
    assert (found["systems"]["Quokka"]["rated"], found["systems"]["Quokka"]["passed_over"]) == (12, 1)
    assert corrected(found)["Quokka"] is not None
    assert "by up to about 7.7 points" in found["cautions"][0]


def test_the_first_document_of_an_ordinary_session_speaks_for_no_others(store, api, raters):
    store(judged_set(document=lambda example: f"half {example // 30}"))
    setup = {"name": "Study", "task": "mt", "set": "judged", "protocol": "esa", "sample": 50, **ONE}
    session = api("manager").post("/api/v1/sessions/", {**setup, "annotators": [RATERS[0]]}, format="json").json()

    rate(rater_in(session, raters[RATERS[0]]), count=12)

    assert corrected(report(api("manager"))) == {"Quokka": None}


def test_a_second_person_rates_some_items_again_so_that_like_is_compared_with_like(store, api, raters, monkeypatch):
    """The judge calls every even example right, and so does the first rater. The second calls everything right."""
    monkeypatch.setattr("annotations.checking.second_opinions.LEAST_ITEMS", 10)
    store(judged_set(lambda example, system: 1 - example % 2))
    session = start_check(api("manager"), annotators=list(RATERS[:2]), margin=25, **ONE)
    first, second = (rater_in(session, raters[name]) for name in RATERS[:2])

    assert first.submit(first.next(), response={"score": 60}).status_code == 400
    once = rate(first, lambda example, system: 100 * (1 - example % 2))
    assert second.client.get(second.url).json()["progress"]["left"] == 10
    twice = rate(second, lambda example, system: 100)
    found = report(api("manager"))["agreement"]

    assert (session["protocol"], len(once), twice) == ("correctness", session["examples"], once[:10])
    even = fmean(example % 2 == 0 for example, _ in twice)
    assert (found["people_with_people"]["outputs"], found["judge_on_shared"]["outputs"]) == (10, 10)
    assert found["people_with_people"]["agreement"] == pytest.approx(even)
    assert found["judge_on_shared"]["agreement"] == pytest.approx((1 + even) / 2)


def test_a_check_stays_with_the_version_that_people_rated(store, api, raters, signed_in):
    store(judged_set())
    session = start_check(api("manager"), annotators=[RATERS[0]], margin=14, **ONE)
    assert "No output has both scores yet" in signed_in("manager").get(PAGE).text
    rate(rater_in(session, raters[RATERS[0]]))
    runs = "/api/v1/tasks/mt/sets/judged/runs/"
    assert api("manager").post(runs, {"system": "Quokka", "outputs": ["New."] * SIZE}, format="json").status_code == 202
    scores = {"system": "Quokka", "metric": "newer", "values": [50] * SIZE}
    api("manager").post("/api/v1/tasks/mt/sets/judged/scores/", scores, format="json")

    found = report(api("manager"))

    assert list(found["systems"]) == ["Quokka@1"]
    assert "nothing about newer versions" in found["cautions"][0]
    assert report(api("manager"), judge="newer")["outputs"] == 0
