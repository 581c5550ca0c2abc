"""Which score to trust, through the page and REST."""

import csv
import html
import re

import pytest
from scipy import stats

from evalhub.analysis.views import agreement as view
from evalhub.benchmarks.models import EvalSet
from tests.fixtures.files import GOOD, REFERENCES, flat_set, uploaded
from tests.fixtures.outside import PAGES, SET, post, score_file

PAGE, REST = PAGES + "agreement/", SET + "agreement/"
TRUTH = {"good": [90, 80, 70, 10], "poor": [20, 30, 70, 60]}
# It orders the two systems as the truth does on the first three examples, if a gap of 1 is a tie.
METRIC = {"good": [8, 7, 5, 9], "poor": [1, 2, 6, 3]}


@pytest.fixture
def manager(store, signed_in):
    store(flat_set())
    client = signed_in("manager")
    for name, systems in (("truth", TRUTH), ("metric", METRIC)):
        for system, values in systems.items():
            assert post(client, system, values, name).status_code < 300
    return client


def add(client, name, systems, **more):
    for system, values in systems.items():
        assert post(client, system, values, name, **more).status_code < 300


def test_two_scores_get_their_figures_and_their_disputes(manager):
    found = manager.get(REST, {"a": "truth", "b": "metric"}).json()

    outputs = [[*each["good"], *each["poor"]] for each in (TRUTH, METRIC)]
    assert (found["tie_calibrated_accuracy"], found["threshold"], found["kappa"]) == (0.75, 1, None)
    assert (found["level"], found["pearson"]) == ("items", pytest.approx(stats.pearsonr(*outputs)[0]))
    assert found["points"] == {"good": {"a": 62.5, "b": 7.25}, "poor": {"a": 45, "b": 3}}
    assert found["overrated"] == [{"system": "good", "index": 3, "a": 10, "b": 9}]


def test_slices_and_systems_narrow_the_figures(manager):
    pair = {"a": "truth", "b": "metric"}
    assert manager.get(REST, pair | {"index": [0, 3]}).json()["tie_calibrated_accuracy"] == 0.5
    assert list(manager.get(REST, pair | {"systems": "poor"}).json()["points"]) == ["poor"]


def test_replaced_values_and_a_turned_direction_are_not_served_from_the_cache(manager):
    def kendall():
        return manager.get(REST, {"a": "truth", "b": "metric"}).json()["kendall"]

    assert kendall() < 1
    add(manager, "metric", TRUTH)
    assert kendall() == pytest.approx(1)
    manager.post(PAGES + "scores/change/", {"name": "outside:metric", "action": "lower"})
    assert kendall() == pytest.approx(-1)


def test_all_other_scores_are_ranked_and_exported(manager):
    add(manager, "errors", {name: [100 - each for each in own] for name, own in TRUTH.items()}, higher_is_better=False)

    ranked = list(manager.get(REST, {"a": "truth"}).json()["scores"])
    rows = list(csv.DictReader(manager.get(PAGE, {"a": "truth", "format": "csv"}).text.splitlines()))

    assert ranked[0] == rows[0]["score"] == "errors" and set(ranked) == {"errors", "metric", "bleu", "chrf"}
    assert float(rows[0]["tie_calibrated_accuracy"]) == float(rows[0]["soft_pairwise_accuracy"]) == 1
    assert r"errors & \textbf{1.000}" in manager.get(REST, {"a": "truth", "format": "latex"}).text


def test_peoples_score_is_the_truth_by_default(manager):
    upload = uploaded("human-scores/en-de.esa.seg.score", score_file(**TRUTH))
    manager.post(PAGES + "scores/", {"file": upload})
    assert manager.get(REST).json()["a"] == "esa"


def test_an_upload_leads_to_its_agreement_and_a_dispute_to_its_example(manager):
    upload = uploaded("Mine.seg.score", score_file(**METRIC))
    told = manager.post(PAGES + "scores/", {"file": upload}, follow=True).text
    (address,) = re.findall(r'href="([^"]*)">See how far Mine', told)

    page = manager.get(html.unescape(address) + "&a=truth").text

    assert "<bdi>Mine</bdi> against <bdi>truth</bdi>" in page and "75% of the time" in page
    assert f'href="{PAGES}examples/?index=3"' in page.partition('id="overrated"')[2]


def test_two_verdicts_get_a_two_by_two_table(manager):
    add(manager, "right", {"good": [1, 1, 1, 0], "poor": [0, 0, 1, 0]})
    add(manager, "judge", {"good": [1, 1, 1, 1], "poor": [0, 0, 1, 0]})
    page = manager.get(PAGE, {"a": "right", "b": "judge"}).text
    table = page.partition('id="two-by-two"')[2].partition("</table>")[0]
    assert re.findall(r">(\d+)<", table) == ["4", "0", "1", "3"] and "kappa <strong>0.750" in page


def test_a_slow_page_gets_further_with_each_request(manager, monkeypatch):
    monkeypatch.setattr(view, "SECONDS_PER_REQUEST", -1)
    pages = [manager.get(PAGE, headers={"X-Compared": str(done)}).text for done in range(3)]
    assert "1 of 3 done" in pages[0] and "2 of 3 done" in pages[1] and 'id="pair"' in pages[2]


@pytest.mark.parametrize(("texts", "systems"), [(REFERENCES, ["good", "poor"]), (GOOD, ["A", "good", "poor"])])
def test_a_reference_is_not_scored_against_itself(store, signed_in, texts, systems):
    store(flat_set(pred_A=texts))
    assert list(signed_in("viewer").get(REST, {"b": "chrf"}).json()["points"]) == systems


def test_a_score_that_the_chosen_systems_lack_has_no_figures(manager):
    add(manager, "few", {"good": METRIC["good"]})
    query = {"a": "few", "b": "chrf", "systems": "poor"}
    assert manager.get(REST, query).json()["pearson"] is None
    assert "No system has both scores here" in manager.get(PAGE, query).text


def test_one_score_alone_says_what_to_add(store, signed_in):
    store(flat_set(), metrics=("chrf",))
    assert "Agreement takes two scores" in signed_in("viewer").get(PAGE).text


@pytest.mark.parametrize("query", ["a=none", "b=none", "sort=none", "b=chrf&disputes=51", "format=png"])
def test_what_the_set_lacks_is_refused(manager, query):
    assert [manager.get(f"{address}?{query}").status_code for address in (PAGE, REST)] == [400, 400]


def test_hidden_references_close_it(manager, signed_in):
    EvalSet.objects.update(hidden_references=True)
    assert [signed_in("viewer").get(address).status_code for address in (PAGE, REST)] == [403, 403]
