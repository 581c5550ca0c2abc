"""The public test sets give the figures of the published scorers and of an independent implementation."""

import json
from functools import cache

import pytest

from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.oie import counts, curves
from scoring.oie.formats.jsonl import jsonl_lines
from scoring.oie.formats.labels import Sheet
from scoring.oie.tuples import relations_in
from tests.scoring.oie.helpers import STRATEGIES, kind, read_outputs, read_set, scores, statistics, texts


@pytest.fixture(scope="module")
def data(shared_data):
    return shared_data / "oie"


@pytest.fixture(scope="module")
def expected(data):
    return json.loads((data / "expected.json").read_text())


@pytest.fixture(scope="module")
def load(data):
    """Formats are never named here, so recognising them is tested too."""

    @cache
    def gold(path):
        return read_set(InputFile.from_path(data / path))

    @cache
    def system(gold_path, path):
        examples = gold(gold_path).examples
        if path == gold_path:
            return read_outputs("".join(jsonl_lines(map(Sheet.of_gold, examples))), examples)
        return read_outputs(InputFile.from_path(data / path), examples)

    return lambda run: (gold(run["gold"]), system(run["gold"], run["system"]))


def close(figure):
    return pytest.approx(100 * figure, abs=1e-4)


@pytest.mark.parametrize(("metric", "number"), [("carb", n) for n in range(6)] + [("oie2016", n) for n in range(5)])
def test_curve_metrics_equal_the_published_scorers(expected, load, metric, number):
    run = expected[metric]["runs"][number]
    dataset, system = load(run)

    points = curves.curve(statistics(metric, dataset.examples, system.outputs))

    optimal, last = run["optimal"], run["last"]
    assert scores(metric, dataset.examples, system.outputs) == {
        "f1": close(optimal["f1"]),
        "p": close(optimal["precision"]),
        "r": close(optimal["recall"]),
        "auc": close(run["auc"]),
    }
    assert (points.precision[0], points.recall[0]) == (close(last["precision"]), close(last["recall"]))


@pytest.mark.parametrize("number", range(3))
def test_benchie_equals_the_published_scorer(expected, load, number):
    run = expected["benchie"]["runs"][number]
    dataset, system = load(run)

    totals = statistics("benchie", dataset.examples, system.outputs).rows.sum(axis=0)

    assert totals.tolist() == [run["tp"], run["fp"], run["fn"]]
    assert counts.f_score(totals) == close(run["f1"])


@pytest.mark.parametrize("number", range(14))
def test_strategies_and_suggestions_equal_the_independent_figures(expected, load, number):
    run = expected["matching"]["runs"][number]
    dataset, system = load(run)

    assert [dataset.report[key] for key in ("kept", "skipped")] == [run["gold_tuples"], run["skipped_gold"]]
    reported = [system.report[key] for key in ("kept", "skipped", "outside")]
    assert reported == [run["system_tuples"], run["skipped_system"], run["out_of_scope"]]
    assert system.report["read"] == expected["reading"]["tuples"][run["system"]]
    for strategy in STRATEGIES:
        figures = run[strategy]
        totals = statistics(strategy, dataset.examples, system.outputs).rows.sum(axis=0)
        assert dict(zip(counts.COLUMNS, totals.tolist(), strict=True)) == {
            "correct": figures["tp"],
            "false": figures["fp"],
            "missed": figures["fn"],
            **{f"system_{name}": count for name, count in figures["system_classes"].items()},
            **{f"gold_{name}": count for name, count in figures["gold_classes"].items()},
        }
        measured = [formula(totals) for formula in (counts.precision, counts.recall, counts.f_score)]
        assert measured == [close(figures[name]) for name in ("precision", "recall", "f1")]


def test_predpatt_output_is_read(data, expected):
    content = (data / "native/predpatt.txt").read_text()
    sentences = [line.removeprefix("sentence: ") for line in content.splitlines() if line.startswith("sentence: ")]

    system = read_outputs(content, read_set("\n".join(sentences)).examples)

    assert system.report["kept"] == expected["reading"]["tuples"]["native/predpatt.txt"]
    first = [(each["predicate"], *each["arguments"]) for each in expected["reading"]["predpatt_first_three"]]
    assert texts(relations_in(system.outputs[0])) == first


def test_the_benchmarks_folders_import_as_they_are(data):
    found = kind().files.find_sets(Tree.from_path(data), ReadOptions())

    assert {each.name: (len(each.examples), [system.name for system in each.systems]) for each in found} == {
        "benchie": (300, ["clausie", "minie", "stanford"]),
        "carb": (634, ["clausie", "openie4", "openie5", "props", "reverb", "stanford"]),
        "nyt_binary": (150, ["clausie", "openie4"]),
        "penn": (52, ["clausie", "openie4"]),
        "web": (455, ["openie4"]),
    }


def test_no_other_kinds_data_is_taken_for_open_ie(shared_data):
    others = [folder for folder in shared_data.iterdir() if folder.is_dir() and folder.name != "oie"]

    assert others
    assert [kind().files.find_sets(Tree.from_path(folder), ReadOptions()) for folder in others] == [[] for _ in others]
