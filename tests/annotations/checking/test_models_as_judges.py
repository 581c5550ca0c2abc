"""A model that rated a session is a judge too."""

import pytest

from tests.annotations.model_raters.helpers import ESA, SET, WINS, ask, by_place
from tests.annotations.sessions.helpers import RATERS, SYSTEMS, Rater, system_of
from tests.fixtures.judge import material

CHECK = SET + "judge-check/"


def test_a_model_that_compared_pairs_is_checked_on_pairs_and_by_position(start, judge, run_jobs, raters, api):
    """Between Quokka and Narwhal the model takes whichever is shown first. People prefer the earlier system."""

    def answer(request):
        shown = material(request)
        is_close = {system_of(shown[f"output_{side}"]) for side in "AB"} == {0, 1}
        return {"reason": "It came first.", "better": "A"} if is_close else by_place(request)

    judge.answer = answer
    study = start(protocol="pairwise", guidelines="Prefer the plainer one.", blind=False)
    ask(study)
    run_jobs()
    check = study.lead.post(CHECK + "new/", {"judge": WINS, "annotators": [RATERS[0]]}, format="json").json()
    rater = Rater(raters[RATERS[0]], f"/api/v1/sessions/{check['id']}/")
    while item := rater.next():
        systems = list(map(system_of, item["texts"]))
        rater.submit(item, response={"preferred": systems.index(min(systems))})

    found = study.lead.get(CHECK, {"judge": WINS}).json()

    assert (check["protocol"], check["guidelines"], check["blind"]) == ("pairwise", "Prefer the plainer one.", True)
    agreement, position = found["agreement"], found["bias"]["by_position"]
    assert (agreement["unit"], agreement["judge_with_people"]["agreement"]) == ("pair", pytest.approx(2 / 3))
    # Of an example's six verdicts, the close pair gives two to the first output, and each other pair one.
    assert (position["pairs"], position["consistent"]) == (18, pytest.approx(100 * 2 / 3))
    assert position["first_preferred"]["score"] == pytest.approx(100 * 4 / 6)
    assert study.lead.get(CHECK + "new/", {"judge": WINS, "systems": SYSTEMS[:2]}).status_code == 400
    assert not found["bias"]["rescaled"]
    assert "It came first." in found["most_wrong"][0]["reason"]
    study.lead.patch(rater.url, {"state": "closed"}, format="json")
    assert "It came first." not in api("viewer").get(CHECK, {"judge": WINS}).text


def test_the_report_says_that_raters_were_shown_the_models_suggestions(start, judge, run_jobs):
    judge.answer = by_place
    study = start(protocol="esa", systems=[SYSTEMS[1]], blind=False)
    ask(study)
    run_jobs()
    study.patch(suggested_by=["model:stand-in"])
    study.first.submit(study.first.held()[0], response={"score": 50})

    found = study.lead.get(CHECK, {"judge": ESA}).json()

    assert found["bias"]["by_system"][SYSTEMS[1]]["gap"]["score"] == 60 - 50
    assert "suggestions were shown on 1 rating" in found["cautions"][0]


def test_a_model_is_not_asked_for_right_or_wrong(start, judge):
    study = start(protocol="correctness")

    assert "cannot rate" in study.lead.get(study.url + "model/").json()["unavailable"]
