"""An outside score gets all that a metric has."""

import csv
import io

import numpy as np
import pytest

from evalhub.benchmarks.models import EvalSet
from tests.fixtures.files import POOR, REFERENCES, flat_set, lines, uploaded
from tests.fixtures.outside import HIGH, LOW, PAGES, SET, post, score_file, shown
from tests.fixtures.tabs import Tab

SIZE = 40
NOISE = np.random.default_rng(0).normal(0, 1, (3, SIZE)).round(3)
# `twin` has the values of `best` in another order, so the two have one mean.
VALUES = {"best": 5 + NOISE[0], "twin": 5 + NOISE[0][::-1], "worst": NOISE[1]}
ALL_PAGES = ("", "examples/", "compare/", "stats/", "versions/", "scores/")


@pytest.fixture
def client(api):
    return api("manager")


@pytest.fixture
def large_set(store, client):
    """Its first ten examples have the tag `start`."""
    texts = [f"text number {at}" for at in range(SIZE)]
    files = {f"ferry/{stem}.txt": lines(texts) for stem in ("ref_A", *(f"pred_{system}" for system in VALUES))}
    eval_set = store(files | {"ferry/tag_part.txt": lines(["start"] * 10 + ["rest"] * 30)}, metrics=("chrf",))
    for system, values in VALUES.items():
        post(client, system, values.tolist())
    return eval_set


def test_it_has_intervals_ties_slices_and_comparisons(large_set, client):
    scores = client.get(SET + "scores/", {"sort": "-COMET"}).json()

    own, standard_error = scores["systems"]["worst"]["COMET"], NOISE[1].std(ddof=1) / SIZE**0.5
    assert own["score"] == pytest.approx(NOISE[1].mean())
    assert own["high"] - own["low"] == pytest.approx(2 * 2.02 * standard_error, rel=0.15)
    assert {name: rank["tied_with"] for name, rank in scores["ranks"].items()} == {
        "best": ["twin"],
        "twin": ["best"],
        "worst": [],
    }
    assert shown(client, tag="start")["worst"] == pytest.approx(NOISE[1][:10].mean())
    by_tag = client.get(SET + "tags/", {"metric": "COMET"}).json()["tags"]
    assert by_tag["rest"]["systems"]["worst"]["score"] == pytest.approx(NOISE[1][10:].mean())
    compared = client.get(SET + "compare/", {"a": "best", "b": "worst", "metric": "COMET"}).json()
    assert compared["delta"] == pytest.approx((VALUES["best"] - NOISE[1]).mean())
    assert compared["p_value"] < 0.05
    version = client.get(SET + "versions/", {"systems": "worst", "format": "csv"}).getvalue().decode("utf-8-sig")
    assert float(next(csv.DictReader(io.StringIO(version)))["COMET_low"]) == pytest.approx(own["low"])


def test_a_system_that_it_covers_in_part_is_ranked_only_where_all_are_covered(large_set, client, signed_in):
    post(client, "worst", [100] * 10 + [None] * 30)

    def ranked(**params):
        scores = client.get(SET + "scores/", params).json()
        return {name: rank["best_rank"] for name, rank in scores["ranks"].items()}, scores["partial"]

    assert ranked(sort="-COMET") == ({"best": 1, "twin": 1}, ["worst"])
    assert ranked(sort="-chrf")[1] == []
    assert ranked(sort="-COMET", scored="COMET")[0]["worst"] == ranked(sort="-COMET", tag="start")[0]["worst"] == 1
    page = Tab(signed_in("viewer"), PAGES + "?metric=COMET").page
    assert "Covers 10 of 40" in page.select_one("#partial").text
    assert page.select_one("#partial .best") is None


def test_any_name_sorts_examples_and_systems(eval_set, client, signed_in):
    names = ("GEMBA-ESA GPT4.1", "a:b", "a", "x, y", "-TER", "random", "CHRF", "<b>é&%_#")
    for name in names:
        assert post(client, "good", [2, 4, None, 1], name).status_code == 201
        post(client, "poor", [1, 1, None, 1], name)

    for name in names:
        for sort, wanted in ((f"-{name}:good", [1, 0, 3, 2]), (f"{name}:good", [3, 0, 1, 2])):
            rows = client.get(SET + "examples/", {"sort": sort}).json()["results"]
            assert [row["index"] for row in rows] == wanted, sort
        assert rows[0]["predictions"]["good"]["scores"][name] == 1
        assert list(shown(client, name, sort=name)) == ["poor", "good"], name
    page = signed_in("viewer").get(PAGES + "examples/", {"sort": "-a:b:good"})
    assert (page.context["sort_key"], page.context["sort_system"]) == ("a:b", "good")
    assert "<b>é" not in page.text + signed_in("manager").get(PAGES + "scores/").text
    assert r"é\&\%\_\#" in client.get(SET + "scores/", {"format": "latex"}).getvalue().decode()


def test_a_page_shows_a_few_of_many_scores_and_any_that_is_asked_for(eval_set, client, signed_in):
    header = ",".join(f"score_s{at:02}" for at in range(20))
    table = lines([f"system,{header}", *["good" + ",1" * 20] * 4])
    client.post(SET + "scores/", {"file": uploaded("many.csv", table)}, format="multipart")

    def columns(query):
        row = Tab(signed_in("viewer"), PAGES + query).page.select_one("#leaderboard tbody tr")
        return [cell["data-metric"] for cell in row.select("[data-metric]")]

    assert columns("?metric=s17") == ["bleu", "chrf", "s00", "s01", "s02", "s03", "s04", "s17"]
    assert len(columns("?measures=all")) == len(client.get(SET + "scores/").json()["systems"]["good"]) == 22


def test_a_score_of_the_whole_set_has_no_interval_or_slice_and_breaks_no_page(eval_set, client, signed_in):
    file = uploaded("Paper.sys.score", score_file(good=[30], poor=[20]))
    client.post(SET + "scores/", {"file": file}, format="multipart")

    assert client.get(SET + "scores/").json()["systems"]["good"]["Paper"] == {"score": 30, "low": None, "high": None}
    assert shown(client, "Paper", tag="travel") == {}
    compared = client.get(SET + "compare/", {"a": "good", "b": "poor", "metric": "Paper"}).json()
    assert (compared["delta"], compared["p_value"]) == (10, None)
    browser = signed_in("manager")
    for query in ("?metric=Paper", "?metric=Paper&tag=travel", "?metric=Paper&average=travel,advice"):
        assert [browser.get(PAGES + page + query).status_code for page in ALL_PAGES] == [200] * len(ALL_PAGES)
    assert browser.get(PAGES + "examples/?sort=-Paper:good").status_code == 200


def test_pages_and_exports_say_that_it_was_made_for_earlier_references(eval_set, store, client, signed_in):
    post(client, "good", HIGH)

    store(flat_set(ref_A=[*REFERENCES[:3], POOR[3]]), replace_references=True)

    assert "COMET for good were made for earlier references" in Tab(signed_in("viewer"), PAGES).text
    assert "references:earlier" in client.get(SET + "scores/").json()["signatures"]["COMET"]


def test_a_set_without_texts_has_pages_of_scores_and_takes_more_systems(task, client, signed_in):
    rows = [f"{system},q{at},{own[at]}" for system, own in (("a", HIGH), ("b", LOW)) for at in range(4)]
    table = lines(["system,id,score_COMET", *rows])
    client.post("/api/v1/tasks/mt/sets/", {"file": uploaded("ferry.csv", table)}, format="multipart")
    browser = signed_in("manager")

    assert [browser.get(PAGES + page).status_code for page in ALL_PAGES] == [200] * len(ALL_PAGES)
    examples = Tab(browser, PAGES + "examples/")
    assert "#1 q0 System COMET a 1.0000 b 0.2500" in " ".join(examples.page.get_text(" ").split())
    assert "N-grams" not in examples.text
    assert "scores only" in examples.text and "no references" not in examples.text
    assert "a 0.7500 COMET" in Tab(browser, "/tasks/mt/").text

    assert post(client, "c", [0.5] * 4).status_code == 201
    changed = lines(["system,id,score_COMET", *(f"{system},q{at},0" for system in "ad" for at in range(4))])
    assert client.post(SET + "scores/", {"file": uploaded("x.csv", changed)}, format="multipart").status_code == 201

    assert shown(client, systems="a@1,a@2,c,d") == {"a@1": 0.75, "a@2": 0, "c": 0.5, "d": 0}
    assert EvalSet.objects.count() == 1
