import csv

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from sacrebleu import CHRF

from tests.fixtures.files import GOOD, POOR, REFERENCES, flat_set

API = "/api/v1/tasks/mt/sets/ferry/"
PAGE = "/tasks/mt/ferry/versions/"
EPOCHS = [POOR, REFERENCES, GOOD]


@pytest.fixture
def trained(store):
    for outputs in EPOCHS:
        store(flat_set(pred_poor=outputs))


def chrf(outputs, positions=range(4)):
    return CHRF().corpus_score([outputs[at] for at in positions], [[REFERENCES[at] for at in positions]]).score


@pytest.mark.parametrize(("query", "positions"), [("", range(4)), ("?tag=travel", [0, 3]), ("?q=coat", [1])])
def test_every_version_has_its_own_score_on_a_slice(trained, api, query, positions):
    systems = api("viewer").get(f"{API}versions/{query}").json()["systems"]
    assert [each["name"] for each in systems["good"] + systems["poor"]] == ["good@1", "poor@1", "poor@2", "poor@3"]
    found = [each["scores"]["chrf"]["score"] for each in systems["poor"]]
    assert found == pytest.approx([chrf(outputs, positions) for outputs in EPOCHS])


def test_a_system_named_like_a_version_hides_none(trained, store, api):
    store(flat_set(**{"pred_poor": GOOD, "pred_poor@1": REFERENCES}))

    first = api("viewer").get(f"{API}versions/").json()["systems"]["poor"][0]["name"]
    board = api("viewer").get(f"{API}scores/", {"systems": f"{first},poor@1"}).json()["systems"]

    assert first == "poor@01"
    assert [board[name]["chrf"]["score"] for name in (first, "poor@1")] == pytest.approx([chrf(POOR), 100])


def test_a_version_has_the_interval_that_the_leaderboard_gives_it(trained, api):
    first = api("viewer").get(f"{API}versions/").json()["systems"]["poor"][0]
    board = api("viewer").get(f"{API}scores/?systems=poor@1").json()["systems"]["poor@1"]
    assert first["scores"]["chrf"] == pytest.approx(board["chrf"])


def test_the_chart_and_the_changes_follow_the_chosen_metric_and_systems(trained, signed_in):
    response = signed_in("viewer").get(f"{PAGE}?metric=chrf&systems=poor@1")
    (line,) = response.context["history"].chart().figure()["data"]
    assert (line["x"], line["y"]) == ([1, 2, 3], pytest.approx([chrf(outputs) for outputs in EPOCHS]))
    assert line["customdata"][1] == "/tasks/mt/ferry/examples/?systems=poor%402"
    assert f">{chrf(GOOD) - 100:+.2f}</a>" in response.text


def test_any_two_versions_can_be_compared(trained, api, signed_in):
    query = "compare/?a=poor@3&b=poor@1&metric=chrf"
    assert api("viewer").get(API + query).json()["delta"] == pytest.approx(chrf(GOOD) - chrf(POOR))
    assert '<option value="poor@3" selected>' in signed_in("viewer").get(f"/tasks/mt/ferry/{query}").text


def test_a_comparison_keeps_the_unit_of_resampling(trained, signed_in):
    page = signed_in("viewer").get(f"{PAGE}?resample=example").text
    assert '<input type="hidden" name="resample" value="example">' in page


def test_the_table_leaves_as_csv(trained, api):
    rows = list(csv.DictReader(api("viewer").get(f"{API}versions/?format=csv&systems=poor").text.splitlines()))
    assert [row["version"] for row in rows] == ["1", "2", "3"]
    assert [float(row["chrf"]) for row in rows] == pytest.approx([chrf(outputs) for outputs in EPOCHS])


def test_the_tab_appears_with_a_second_version_which_is_pending_at_first(eval_set, store, signed_in, api):
    assert PAGE not in signed_in("viewer").get("/tasks/mt/ferry/").text
    assert "No system has a second version yet" in signed_in("viewer").get(PAGE).text
    store(flat_set(pred_poor=GOOD), score=False)
    assert PAGE in signed_in("viewer").get("/tasks/mt/ferry/").text
    assert "Scoring: 4 of 6 done" in signed_in("viewer").get(PAGE).text
    answer = api("viewer").get(f"{API}versions/").json()
    assert (answer["pending"], answer["systems"]["poor"][1]["scores"]) == (2, {})


def test_more_versions_cost_no_more_queries(trained, store, signed_in):
    client, counts = signed_in("viewer"), []
    for outputs in (POOR, REFERENCES):
        store(flat_set(pred_poor=outputs))
        client.get(PAGE)
        with CaptureQueriesContext(connection) as queries:
            client.get(PAGE)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_outsider_sees_no_versions(eval_set, api, signed_in):
    assert api("outsider").get(f"{API}versions/").status_code == signed_in("outsider").get(PAGE).status_code == 404
