"""Standings, head-to-head matrices and AutoRank, through pages and REST."""

import csv
import html
import re

import pytest

from evalhub.benchmarks.models import EvalSet, Score, System
from evalhub.importing.services import import_datasets
from evalhub.scores.scheduling import score_columns
from scoring.data import OutsideScore
from scoring.formats.inputs import ReadOptions
from scoring.human.metrics.human import Human, human_statistics
from tests.fixtures.files import tree
from tests.fixtures.reading import read_tree
from tests.fixtures.two_sets import ERRORS, MEAN_WER, SIZES, files, wer

PAGE, REST = "/tasks/mt/-/standings/", "/api/v1/tasks/mt/"


@pytest.fixture
def campaign(store):
    store(files())


@pytest.fixture
def viewer(campaign, signed_in):
    return signed_in("viewer")


def means(answer):
    return {system: own["score"] for system, own in answer["systems"].items()}


def links(response, pattern):
    return [html.unescape(each) for each in re.findall(rf'href="([^"]*{pattern}[^"]*)"', response.text)]


def test_each_set_has_the_same_weight_and_a_system_that_lacks_one_is_not_ranked(viewer):
    answer = viewer.get(f"{REST}standings/?metric=wer").json()
    assert (answer["sets"], answer["incomplete"], answer["notes"]) == (["north", "south"], ["local"], [])
    assert means(answer) == pytest.approx(MEAN_WER) and list(answer["systems"]) == ["able", "b&b_50%", "poor"]
    ranks = [(own["best_rank"], own["worst_rank"], own["cluster"]) for own in answer["systems"].values()]
    assert ranks == [(1, 2, 1), (1, 2, 1), (3, 3, 2)]
    assert all(own["low"] < own["score"] < own["high"] for own in answer["systems"].values())


def test_an_incomplete_system_is_ranked_on_its_own_sets(viewer):
    (query,) = links(viewer.get(PAGE), "sets=")
    answer = viewer.get(f"{REST}standings/{query}").json()
    assert (answer["sets"], answer["incomplete"]) == (["north"], [])
    assert means(answer) == pytest.approx({system: wer("north", system) for system in ERRORS["north"]})


def test_a_cell_leads_to_its_leaderboard(viewer):
    assert set(links(viewer.get(f"{PAGE}?metric=cer&resample=example"), "/south/")) == {
        "/tasks/mt/south/?resample=example&sort=cer"
    }


def test_what_the_task_lacks_is_refused(viewer):
    queries = ["metric=bleu", "sets=east", "resample=word", "average=none", "format=png", "metric=autorank&autorank=x"]
    for address in (PAGE, f"{REST}standings/"):
        assert {query: viewer.get(f"{address}?{query}").status_code for query in queries} == dict.fromkeys(queries, 400)


def test_the_mean_over_tags_applies_to_each_set(viewer):
    # All errors of `able` are in the first quarter of a set, which is the tag `early`.
    answer = viewer.get(f"{REST}standings/?average=early,late").json()
    assert answer["systems"]["able"]["score"] == pytest.approx(2 * MEAN_WER["able"])


def test_files_hold_ranks_rules_and_escaped_names(viewer):
    rows = list(csv.DictReader(viewer.get(f"{PAGE}?format=csv").text.splitlines()))
    assert [(row["system"], row["cluster"], row["incomplete"]) for row in rows][2:] == [
        ("poor", "2", "False"),
        ("local", "", "True"),
    ]
    assert (float(rows[0]["mean"]), float(rows[0]["south"])) == pytest.approx((MEAN_WER["able"], wer("south", "able")))
    latex = viewer.get(f"{REST}standings/?format=latex").text
    assert re.search(r"1--2 & b\\&b\\_50\\% & .*\n\\midrule\n3 & poor", latex)
    assert "% north: 40 examples; resampled by example; " in latex


def test_the_matrix_has_differences_and_verdicts(viewer):
    pairs = viewer.get(f"{REST}head-to-head/").json()["pairs"]
    assert pairs["poor"]["able"]["delta"] == pytest.approx(MEAN_WER["poor"] - MEAN_WER["able"])
    assert {other: pair["better"] for other, pair in pairs["able"].items()} == {"b&b_50%": None, "poor": "able"}
    of_set = viewer.get(f"{REST}sets/north/head-to-head/").json()["pairs"]["able"]["poor"]
    compared = viewer.get(f"{REST}sets/north/compare/?a=able&b=poor").json()
    assert all(of_set[key] == pytest.approx(compared[key]) for key in ("delta", "low", "high", "p_value"))
    latex = viewer.get("/tasks/mt/-/head-to-head/?format=latex").text
    assert latex.count(r"$^\dagger$") == 4


def test_a_cell_of_the_matrix_leads_to_compare(viewer):
    assert "/tasks/mt/north/compare/?a=able&b=poor&metric=wer" in links(
        viewer.get("/tasks/mt/north/head-to-head/"), "compare/"
    )
    query = links(viewer.get("/tasks/mt/-/head-to-head/"), "a=able")[0]
    compares = links(viewer.get(f"/tasks/mt/-/head-to-head/{query}"), "compare/")
    assert [viewer.get(address).context["comparison"].b for address in compares] == ["b&b_50%"] * 2


def test_the_leaderboard_draws_clusters_and_exports_ranks(viewer):
    assert viewer.get("/tasks/mt/south/").text.count('class="cluster-start"') == 1
    assert viewer.get(f"{REST}sets/south/scores/").json()["clusters"] == {"able": 1, "b&b_50%": 1, "poor": 2}
    (query,) = set(links(viewer.get("/tasks/mt/south/"), "ranks=true&amp;format=latex"))
    assert "\\midrule\n3 & poor" in viewer.get(f"/tasks/mt/south/{query}").text
    # In another order, a line would separate nothing.
    assert "cluster-start" not in viewer.get("/tasks/mt/south/?sort=system").text


def test_autorank_of_one_metric_maps_its_scores_onto_the_ranks(viewer):
    def expected(name):
        rates = {system: wer(name, system) for system in ERRORS[name]}
        least, most = min(rates.values()), max(rates.values())
        return {system: 1 + (len(rates) - 1) * (rate - least) / (most - least) for system, rate in rates.items()}

    answer = viewer.get(f"{REST}sets/north/scores/?autorank=wer").json()
    assert (answer["autorank"], answer["ranked_by"]) == (pytest.approx(expected("north")), "autorank")
    assert "metrics:wer,cer" in viewer.get("/tasks/mt/north/?sort=autorank").text
    assert means(viewer.get(f"{REST}standings/?metric=autorank&autorank=wer").json()) == pytest.approx(
        {system: (expected("north")[system] + expected("south")[system]) / 2 for system in MEAN_WER}
    )


def test_peoples_scores_of_different_sessions_are_one_measure(viewer):
    for eval_set, base in zip(EvalSet.objects.order_by("name"), (60, 80), strict=True):
        metric = Human(measure="esa", title=f"ESA · {eval_set.name}", higher_is_better=True)
        for run in eval_set.runs.filter(system__name="able"):
            own = score_columns(eval_set, metric, human_statistics(dict.fromkeys(range(20), base), eval_set.size))
            about = {"revision": None, "signature": f"human:esa|session:{eval_set.name}"}
            Score.objects.create(run=run, name="human:1", **own | about)
    answer = viewer.get(f"{REST}standings/?metric=esa").json()
    assert (means(answer), answer["notes"]) == ({"able": 70}, [])
    assert "<bdi>ESA</bdi> by set" in viewer.get(f"{PAGE}?metric=esa").text


def import_with(task, run_jobs, **scores):
    datasets = read_tree(tree(files()), ReadOptions())
    for dataset in datasets:
        for system in dataset.systems if dataset.name in scores else ():
            values, name = [0.5] * SIZES[dataset.name], dataset.name
            system.scores = [OutsideScore("judge", values, higher_is_better=scores[name], origin=f"{name}.csv")]
    import_datasets(task=task, datasets=datasets, user=None)
    run_jobs()


def test_a_set_on_which_nobody_has_the_score_is_left_out(task, run_jobs, signed_in):
    import_with(task, run_jobs, south=True)
    answer = signed_in("viewer").get(f"{REST}standings/?metric=judge").json()
    assert (answer["sets"], answer["left_out"], len(answer["systems"])) == (["south"], ["north"], 3)


def test_the_files_that_an_outside_score_came_from_are_no_difference_of_method(task, run_jobs, signed_in):
    import_with(task, run_jobs, north=True, south=True)
    assert signed_in("viewer").get(f"{REST}standings/?metric=judge").json()["notes"] == []


def test_a_score_with_two_directions_has_no_mean(task, run_jobs, signed_in):
    import_with(task, run_jobs, north=True, south=False)
    assert "lower is better on south" in signed_in("viewer").get(f"{REST}standings/?metric=judge").text


def test_a_signature_that_differs_between_sets_is_named(store, signed_in):
    store(files("north"), metrics=("bleu",))
    store(files("south"), metrics=("bleu",), tokenize="char", reuse=False)
    (note,) = signed_in("viewer").get(f"{REST}standings/").json()["notes"]
    assert "north with tok:13a; south with tok:char" in note


def test_hidden_references_give_only_rounded_numbers_and_published_systems(viewer):
    EvalSet.objects.filter(name="south").update(hidden_references=True)
    System.objects.filter(name="local").update(published=False)
    addresses = [f"{REST}{route}/" for route in ("standings", "head-to-head", "sets/south/head-to-head")]
    for address in [*addresses, f"{REST}sets/south/scores/"]:
        text = viewer.get(f"{address}?metric=wer&sets=south").text + viewer.get(f"{address}?metric=autorank").text
        if address == addresses[0]:
            text = re.sub(r'"north":\{.*?\}\}', "", text)
        assert not re.search(r'\d\.\d{3}|"p_value":\d|local', text)
    pair = viewer.get(addresses[1]).json()["pairs"]["able"]["poor"]
    assert (pair["better"], pair["low"]) == ("able", None)
    assert not links(viewer.get("/tasks/mt/south/head-to-head/"), "compare/")
    assert viewer.get(f"{addresses[0]}?average=early,late").status_code == 403


def test_a_task_without_scores_says_what_to_do(task, signed_in):
    viewer = signed_in("viewer")
    assert all("No scores yet" in viewer.get(page).text for page in (PAGE, "/tasks/mt/-/head-to-head/"))
    assert viewer.get(f"{REST}standings/").json()["systems"] == {}


def test_a_tag_narrows_every_set(viewer):
    # `able` has 4 of 10 and 5 of 6 early sentences half wrong.
    answer = viewer.get(f"{REST}standings/?tag=early").json()
    assert means(answer)["able"] == pytest.approx((50 * 4 / 10 + 50 * 5 / 6) / 2)
    page = viewer.get(f"{PAGE}?tag=early")
    assert '<option value="early" selected>' in page.text and '<option value="late">' in page.text
    assert set(links(page, "/south/")) == {"/tasks/mt/south/?tag=early&sort=wer"}
    assert viewer.get(f"{REST}standings/?tag=sport").json()["detail"].startswith("north: This set has no tag named")


def test_the_mean_over_tags_has_the_menu_of_a_leaderboard(viewer):
    (query,) = links(viewer.get(PAGE), "average=")
    assert query == "?average=early&average=late"
    assert "Mean over 2 tags" in viewer.get(PAGE + query).text


def test_latex_gives_only_the_interval_of_autorank(viewer):
    plain, merged = (viewer.get(f"/tasks/mt/north/?format=latex{query}").text for query in ("", "&autorank=all"))
    assert (plain.count(r"\scriptsize ["), merged.count(r"\scriptsize [")) == (2 * 4, 4)
