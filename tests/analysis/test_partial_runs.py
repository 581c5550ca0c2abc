"""A run that leaves examples out stands apart and unranked, until the slice is one that it covers."""

import csv
import html
import re
from dataclasses import replace

import pytest

from evalhub.analysis.common import partial_warnings
from evalhub.analysis.results import Results
from evalhub.benchmarks.models import Score, System
from evalhub.benchmarks.run_names import Runs
from evalhub.importing.services import import_datasets
from evalhub.scores.scheduling import score_columns
from scoring.data import Dataset, Example, Output, SystemOutputs
from scoring.human.metrics.human import Human, human_statistics
from tests.fixtures.partial_runs import COMMON_WER, ERRORS, TAGS, WER

PAGE, SET = "/tasks/mt/six/", "/api/v1/tasks/mt/sets/six/"


@pytest.fixture
def add(task, run_jobs):
    """Stores systems by their errors per example. An example without a number has no output.

    The six examples are there `times` over, since ranks need eight.
    """

    def store(times=1, **systems):
        examples = [Example((f"source {at}",), (f"right {at}",), (tag,)) for at, tag in enumerate(TAGS * times)]
        dataset = Dataset("six", "generation", examples, [], ("en",), ("A",), metrics=("wer",))
        for name, errors in systems.items():
            outputs = [
                None if wrong is None else Output(f"{'wrong' if wrong else 'right'} {at}")
                for at, wrong in enumerate([*errors, *[None] * (6 - len(errors))] * times)
            ]
            dataset.systems.append(SystemOutputs(name, outputs))
        import_datasets(task=task, datasets=[dataset], user=None)
        run_jobs()
        return task.sets.get()

    return store


@pytest.fixture
def six(add):
    return add(**ERRORS)


@pytest.fixture
def viewer(signed_in):
    return signed_in("viewer")


def rates(answer):
    return {system: own["wer"]["score"] for system, own in answer["systems"].items()}


def rows(response):
    return list(csv.DictReader(response.text.splitlines()))


def follow_offer(client, path, words):
    query = re.search(rf'href="([^"]+)">{words}', client.get(path).text)[1]
    return client.get(path.partition("?")[0] + html.unescape(query))


def test_a_partial_run_keeps_its_score_but_has_no_rank(add, viewer):
    six = add(3, **ERRORS)
    answer = viewer.get(f"{SET}scores/").json()
    assert (answer["partial"], list(answer["systems"])) == (["picky"], ["fair", "weak", "picky"])
    assert rates(answer) == pytest.approx(WER)
    assert answer["ranks"] == {
        "fair": {"best_rank": 1, "worst_rank": 1, "tied_with": []},
        "weak": {"best_rank": 2, "worst_rank": 2, "tied_with": []},
    }
    assert partial_warnings(Results(six, Runs.of(six).newest))[0].startswith("picky covers 9 of the 18 examples")


@pytest.mark.parametrize("sort", ["", "wer", "-wer", "system", "-system"])
def test_it_comes_last_and_unmarked_in_every_order(six, viewer, sort):
    page = viewer.get(f"{PAGE}?sort={sort}")
    last = page.context["board"].rows[-1]
    cell = last.cells["wer"]
    assert (last.system, cell.best, cell.worst, cell.tied_with_best) == ("picky", False, False, False)
    assert page.text.index("Partial runs, not ranked") < page.text.index(">picky</a>")
    assert page.context["board"].chart().categories[-1] == "picky (partial)"


def test_files_set_it_apart(six, viewer):
    table = rows(viewer.get(f"{PAGE}?format=csv"))
    assert [(row["system"], row["wer_n"], row["partial"]) for row in table] == [
        ("fair", "", "False"),
        ("weak", "", "False"),
        ("picky", "3", "True"),
    ]
    ranked, apart = viewer.get(f"{PAGE}?format=latex").text.split(r"\textit{Partial runs, not ranked}")
    assert r"fair & \textbf{25.00}" in ranked and "picky & (16.67)" in apart
    comparison = viewer.get(f"{SET}compare/?a=picky&b=fair&format=latex").text
    assert "Compared on the 3 of them that both systems cover" in comparison


def test_one_click_ranks_all_on_the_examples_that_all_cover(add, viewer):
    add(3, **ERRORS)
    page = follow_offer(viewer, PAGE, "Compare on the 9 examples that all cover")
    assert [row.system for row in page.context["board"].ranked_rows] == ["fair", "picky", "weak"]
    answer = viewer.get(f"{SET}scores/?common=all").json()
    assert (answer["examples"], answer["partial"], set(answer["ranks"])) == (9, [], set(ERRORS))
    assert rates(answer) == pytest.approx(COMMON_WER)
    assert viewer.get(f"{SET}compare/?a=fair&b=weak&common=all").json()["examples"] == 9
    assert viewer.get(f"{SET}scores/?common=nobody").status_code == 400


def test_the_offer_leaves_out_systems_that_are_not_shown_or_not_published(six, add, viewer):
    add(late=[None, None, None, None, 0, 0])
    assert "No example is covered by all of them" in viewer.get(PAGE).text
    page = follow_offer(viewer, f"{PAGE}?systems=fair,late", "Compare on the 2 examples")
    assert page.context["selection"].mask.tolist() == [0, 0, 0, 0, 1, 1]
    System.objects.filter(name="late").update(published=False)
    assert viewer.get(f"{SET}scores/?common=all").json()["examples"] == 3


def test_partial_runs_are_not_ranked_among_themselves(add, viewer):
    add(4, one=[0, 0], other=[1, 1])
    answer = viewer.get(f"{SET}scores/").json()
    assert (answer["partial"], answer["ranks"]) == (["one", "other"], {})
    assert r"\textbf" not in viewer.get(f"{PAGE}?format=latex").text
    assert "Only partial runs" in viewer.get("/tasks/mt/").text


def test_it_is_ranked_only_on_the_tags_that_it_covers_whole(six, viewer):
    tags = viewer.get(f"{SET}tags/").json()["tags"]
    assert {tag: own["partial"] for tag, own in tags.items()} == {"easy": [], "mixed": ["picky"], "hard": ["picky"]}
    cells = {row.tag: row.cells for row in viewer.get(PAGE).context["by_tag"].rows}
    assert cells["easy"]["picky"].best
    assert cells["mixed"]["picky"] == replace(cells["mixed"]["picky"], worst=False, tied_with_best=False, partial=True)
    table = {row["tag"]: row["picky_partial"] for row in rows(viewer.get(f"{SET}tags/?format=csv"))}
    assert (table["easy"], table["mixed"]) == ("False", "True")


def test_the_task_sets_it_apart_too(six, viewer):
    assert viewer.get("/tasks/mt/").context["sets"][0].leader.system == "fair"
    answer = viewer.get("/api/v1/tasks/mt/scores/").json()
    assert (answer["partial"], answer["examples"]) == ({"six": ["picky"]}, {"six": 6})
    table = rows(viewer.get("/tasks/mt/-/scores/?format=csv"))
    assert [(row["system"], row["six_partial"]) for row in table][1:] == [("weak", "False"), ("picky", "True")]
    across = follow_offer(viewer, "/tasks/mt/-/standings/", "Compare on the examples that all cover").context[
        "standings"
    ]
    assert {row.system: row.mean.value for row in across.rows} == pytest.approx(COMMON_WER)


def test_a_partial_version_is_not_the_best_and_makes_no_change(add, viewer):
    for errors in ERRORS["weak"], ERRORS["picky"], ERRORS["fair"]:
        add(run=errors)
    history = viewer.get(f"{PAGE}versions/").context["history"]
    assert [(each.cells["wer"].best, each.change) for each in history.versions] == [
        (False, ""),
        (False, ""),
        (True, "-25.00"),
    ]
    assert [(line["name"], line["x"]) for line in history.chart().figure()["data"]] == [
        ("run", [1, 3]),
        ("run (partial)", [2]),
    ]
    assert [each["partial"] for each in viewer.get(f"{SET}versions/").json()["systems"]["run"]] == [False, True, False]
    assert [row["version"] for row in rows(viewer.get(f"{PAGE}versions/?format=csv"))] == ["1", "3", "2"]
    history = follow_offer(viewer, f"{PAGE}versions/", "Compare on the 3 examples").context["history"]
    assert [each.change for each in history.versions] == ["", "-33.33", "-16.67"]


def test_statistics_list_its_sentence_scores_apart(six, viewer):
    table = rows(viewer.get(f"{PAGE}stats/?format=csv&table=scores"))
    assert [(row["system"], row["partial"]) for row in table][1:] == [("weak", "False"), ("picky", "True")]


def test_human_scores_on_a_sample_make_no_run_partial(add, viewer):
    six = add(3, fair=ERRORS["fair"], weak=ERRORS["weak"])
    for penalty, run in enumerate(Runs.of(six).newest.values()):
        columns = score_columns(six, Human(), human_statistics(dict.fromkeys(range(0, 18, 2), penalty), 18))
        Score.objects.create(run=run, name="human:1", revision=None, **columns)
    answer = viewer.get(f"{SET}scores/?sort=mqm").json()
    assert (answer["partial"], set(answer["ranks"])) == ([], {"fair", "weak"})
