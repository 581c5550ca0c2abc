"""The pages of a set that has only sources and outputs."""

import pytest

from annotations.sessions import services as sessions
from tests.fixtures.files import GOOD, flat_set

PAGE, SET = "/tasks/mt/ferry/", "/api/v1/tasks/mt/sets/ferry/"


@pytest.fixture
def bare(store):
    return store(flat_set(ref_A=None, pred_poor=[GOOD[0], "Nein.", GOOD[2], GOOD[3]]))


def test_every_page_opens_and_none_shows_a_reference(bare, signed_in):
    client = signed_in("manager")
    for name in ("", "examples/", "compare/", "stats/", "ngrams/", "versions/", "labels/", "sessions/new/"):
        response = client.get(PAGE + name)
        assert response.status_code == 200
        assert not any(text in response.text for text in (">Reference", "is-unmatched", "Show the reference"))


def test_the_leaderboard_tells_only_a_manager_how_to_get_scores(bare, signed_in):
    manager, viewer = (signed_in(name).get(PAGE).text for name in ("manager", "viewer"))

    assert "No scores yet" in manager and "No scores yet" in viewer
    assert f"{PAGE}add/" in manager and f"{PAGE}add/" not in viewer


def test_compare_shows_where_the_outputs_differ(bare, signed_in):
    unlike = signed_in("viewer").get(f"{PAGE}compare/").context["unlike"]

    assert (unlike.compared, unlike.same, [diff.row.position for diff in unlike.diffs]) == (4, 3, [1])


def test_people_rank_it_and_their_scores_stay_when_references_come(bare, store, people, api, signed_in, run_jobs):
    given = {"eval_set": bare, "creator": people["manager"], "name": "s", "annotators": [people["annotator"]]}
    session, rater = sessions.create_session(**given, protocol="esa", blind=False), api("annotator")
    while (response := rater.post(f"/api/v1/sessions/{session.pk}/next/")).status_code == 200:
        item = response.json()
        answer = {"response": {"score": 80 if item["text"] in GOOD else 0}}
        rater.post(f"/api/v1/assignments/{item['id']}/submit/", answer, format="json")
    run_jobs()
    (before,) = api("viewer").get(f"{SET}scores/").json()["systems"]["poor"].items()

    assert before[1]["score"] == 60
    assert "80.0" in signed_in("viewer").get("/tasks/mt/").text

    store(flat_set(pred_poor=None))

    after = api("viewer").get(f"{SET}scores/").json()["systems"]["poor"]
    assert (after[before[0]], set(after)) == (before[1], {before[0], "bleu", "chrf"})


def test_outputs_without_spaces_are_counted_by_their_script(store, api):
    store(flat_set(ref_A=None, pred_poor=None, pred_good=["渡轮九点出发。", "请带外套。", "今天不开门。", "码头见。"]))

    assert api("viewer").get(f"{SET}examples/", {"length": "output.good:7..7"}).json()["count"] == 1


def test_rankings_without_scores_do_not_ask_for_more_outputs(bare, signed_in):
    for address in ("/tasks/mt/-/standings/", f"{bare.get_absolute_url()}head-to-head/"):
        assert "references, ratings or scores from elsewhere" in signed_in("viewer").get(address).text
