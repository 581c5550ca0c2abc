"""Sending outside scores over REST and on the page, and a manager's corrections."""

import json

import pytest

from evalhub.benchmarks import submissions
from evalhub.benchmarks.models import Score, System
from evalhub.importing.reading import read_for_set
from evalhub.importing.services import import_onto, import_runs
from scoring.data import Output, SystemOutputs
from scoring.formats.files import InputFile
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed
from tests.fixtures.files import GOOD, POOR, REFERENCES, SOURCES, lines, uploaded
from tests.fixtures.outside import HIGH, LOW, PAGES, SET, post, score_file, shown
from tests.fixtures.tabs import Tab


def send_outputs(eval_set, system, texts, user=None):
    outputs = [None if text is None else Output(text) for text in texts]
    import_runs(eval_set=eval_set, systems=[SystemOutputs(system, outputs)], user=user)


def post_file(client, name, content, **fields):
    return client.post(SET + "scores/", {"file": uploaded(name, content), **fields}, format="multipart")


def comet_json(system, texts, references=REFERENCES):
    rows = zip(SOURCES, texts, references, HIGH, strict=True)
    return json.dumps({f"{system}.txt": [dict(zip(("src", "mt", "ref", "COMET"), row, strict=True)) for row in rows]})


def test_values_are_stored_once_with_their_direction_and_note(eval_set, api):
    client = api("manager")

    first, again = (post(client, "good", [1, None, 0.5, 0], higher_is_better=False, note="v2") for _ in range(2))

    assert (first.status_code, first.json()["changes"]) == (201, ["stored the score COMET of good"])
    assert (again.status_code, again.json()["changes"]) == (200, [])
    scores = client.get(SET + "scores/").json()
    assert scores["systems"]["good"]["COMET"]["score"] == 0.5
    assert scores["signatures"]["COMET"] == "outside:COMET|mean:examples|better:lower|from:v2"
    (listed,) = api("viewer").get(SET + "outside-scores/").json()["results"]
    assert (listed["origin"], listed["systems"], listed["notes"]) == ("outside", ["good"], ["v2"])


def test_bad_values_are_refused_by_row(eval_set, api):
    send_outputs(eval_set, "half", [*GOOD[:2], None, None])
    client = api("manager")
    for system, values, said in [
        ("good", HIGH[:3], "3 values, but the set has 4"),
        *(("good", [1, bad, 1, 1], "Value 2") for bad in (float("nan"), float("-inf"), "0.5", True, [1], 10**400)),
        ("good", [None] * 4, "no number"),
        ("good", "1234", "list"),
        ("half", HIGH, "Value 3"),
        ("good@2", HIGH, "no system named"),
    ]:
        response = post(client, system, values)
        assert (response.status_code, said in response.text) == (400, True), response.text
    assert not Score.objects.exclude(origin="computed").exists()


def test_files_are_checked_against_the_version_that_is_named(eval_set, api):
    send_outputs(eval_set, "good", POOR)
    client = api("manager")

    refused = post_file(client, "comet.json", comet_json("good", GOOD))
    assert (refused.status_code, "another text" in refused.text) == (400, True)
    assert post_file(client, "comet.json", comet_json("good", GOOD), system="good@1").status_code == 201
    assert post_file(client, "x.txt", lines(LOW), system="good", metric="COMET").status_code == 201

    assert shown(client, systems="good,good@1") == {"good": 0.25, "good@1": 0.75}


def test_scores_stay_with_the_version_that_they_were_checked_against(eval_set, api):
    file = InputFile.from_bytes("comet.json", comet_json("good", GOOD).encode())
    reading = read_for_set(eval_set, Handed(scores=[file]), ReadOptions(), None)

    send_outputs(eval_set, "good", POOR)
    import_onto(eval_set=eval_set, reading=reading, user=None)

    assert shown(api("viewer"), systems="good,good@1") == {"good@1": 0.75}


def test_only_managers_and_owners_send_scores(eval_set, api, people):
    send_outputs(eval_set, "mine", POOR, people["submitter"])
    wanted = {"anonymous": 401, "outsider": 404, "annotator": 404, "viewer": 403, "submitter": 201, "manager": 200}

    assert {name: post(api(name), "mine", HIGH).status_code for name in wanted} == wanted
    assert post(api("submitter"), "good", HIGH).status_code == 403
    assert post(api("submitter"), "mine", HIGH, "da", by_people=True).status_code == 403
    assert post_file(api("submitter"), "a.seg.score", score_file(mine=LOW, good=LOW)).status_code == 400


def test_a_submitter_learns_nothing_of_hidden_references_or_unpublished_systems(eval_set, api, people, signed_in):
    submissions.set_hidden(eval_set=eval_set, hidden=True, user=None)
    send_outputs(eval_set, "mine", POOR, people["submitter"])
    post(api("manager"), "poor", LOW, "secret")
    post(api("manager"), "good", [0.123456789] * 4, "official", note="private/path")
    System.objects.filter(name="poor").update(published=False)
    client = api("submitter")

    guesses = [post_file(client, "c.json", comet_json("mine", POOR, guess)) for guess in (REFERENCES, GOOD)]
    assert [each.status_code for each in guesses] == [201, 200]
    refusals = [post(client, name, HIGH).text.replace(name, "X") for name in ("poor", "nobody")]
    assert refusals[0] == refusals[1]
    assert GOOD[1] not in post_file(client, "c.json", comet_json("good", POOR)).text
    assert shown(client, "official") == {"good": 0.1235}
    pages = [signed_in("submitter").get(PAGES + page).text for page in ("", "scores/")]
    for text in (*pages, *(client.get(SET + route).text for route in ("scores/", "outside-scores/"))):
        assert "secret" not in text
        assert "private/path" not in text


def test_a_manager_corrects_removes_and_restores_over_rest(eval_set, api):
    client, route = api("manager"), SET + "outside-scores/"
    post_file(client, "COMET.seg.score", score_file(good=HIGH, poor=LOW))
    flip = {"metric": "comet", "higher_is_better": False}
    assert api("submitter").patch(route, flip, format="json").status_code == 403
    assert api("submitter").delete(route + "?metric=COMET").status_code == 403

    assert client.patch(route, flip, format="json").json() == {"changes": ["COMET is now better when lower"]}
    assert list(shown(client, metric="COMET", sort="COMET")) == ["poor", "good"]
    assert client.delete(route + "?metric=COMET&system=poor").status_code == 204
    assert shown(client) == {"good": 0.75}

    post(client, "poor", HIGH)
    (removal,) = client.get(SET + "replaced-scores/").json()["results"]
    assert client.post(f"{SET}replaced-scores/{removal['id']}/restore/").json()["changes"]
    assert shown(client) == {"good": 0.75, "poor": 0.25}
    assert client.get(SET + "replaced-scores/").json()["count"] == 2
    assert client.post(f"{SET}replaced-scores/{removal['id']}/restore/").json()["changes"] == []


@pytest.mark.parametrize("restored_on", [PAGES + "scores/", "/tasks/mt/-/history/?subject=scores"])
def test_the_page_takes_a_file_and_leads_to_its_ranking(eval_set, signed_in, api, restored_on):
    client = signed_in("manager")
    tab = Tab(client, PAGES + "scores/")
    refused = tab.press("Upload the scores", file=uploaded("Err.seg.score", score_file(good=HIGH[:3])))
    assert "Err.seg.score, line 3" in refused.text

    file = uploaded("Err.seg.score", score_file(good=HIGH, poor=LOW))
    board = tab.press("Upload the scores", file=file, direction="lower")
    assert [row.th.a.text for row in board.page.select("#leaderboard tbody tr")] == ["poor", "good"]

    listing, stale = Tab(client, PAGES + "scores/"), Tab(client, PAGES + "scores/")
    assert "Err is now better when higher" in listing.press("Make higher better").text
    listing.press("Remove")
    assert "removed already" in stale.press("Remove").text
    assert shown(api("viewer"), "Err") == {}
    Tab(client, restored_on).press("Restore the earlier values")
    assert shown(api("viewer"), "Err") == {"good": 0.75, "poor": 0.25}
