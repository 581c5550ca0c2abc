import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scoring
from scoring import registry
from scoring.correction.lines import make_example
from scoring.correction.spelling import match
from scoring.correction.text import prepare
from scoring.data import Output
from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from scoring.metric import Gold
from tests.fixtures.correction import benchmark, published
from tests.fixtures.files import tree
from tests.fixtures.reading import read_tree


def one_line(task, source, prediction, target):
    (dataset,) = read_tree(tree(benchmark(f"{task}/x", [source], [target], a=[prediction])), ReadOptions())
    return dataset


def counts(dataset):
    metric = registry.create_metric("micro_f1")
    return metric.evaluate(Gold(dataset.examples), dataset.systems[0].outputs).rows[0, :3].tolist()


@pytest.mark.parametrize("task", ["wsc", "sec", "sedw", "seds"])
def test_every_published_value_is_reproduced(shared_data, task):
    expected = json.loads((shared_data / "correction/expected.json").read_text())["benchmarks"]
    options = ReadOptions(metrics=tuple(registry.metrics(task)))
    datasets = read_tree(Tree.from_path(shared_data / "correction"), options, task)
    assert len(datasets) == sum(f"/{task}/" in path for path in expected)
    for dataset in datasets:
        report = score_dataset(dataset)
        records = expected[f"benchmarks/test/{task}/{dataset.name.removeprefix('test-')}"]
        assert report.covered == {system: record["lines"] for system, record in records.items()}
        for system, record in records.items():
            values = published(record)
            assert {name: report.scores[system][name] for name in values} == pytest.approx(values, abs=1e-7)


def test_every_one_line_case_is_counted_or_refused(shared_data):
    for case in json.loads((shared_data / "correction/cases.json").read_text())["cases"]:
        texts = [case[name] for name in ("task", "input", "prediction", "target")]
        if "counts" not in case or case.get("stricter"):
            with pytest.raises(InputError, match=r"a\.txt, line 1: differs from its input"):
                one_line(*texts)
            continue
        dataset = one_line(*texts)
        assert counts(dataset) == [case["counts"][name] for name in ("tp", "fp", "fn")], case
        scores = score_dataset(dataset).scores["a"]
        for name, value in {} if case["reference"] == "fails" else case["reference"].items():
            expected = 0 if value == "NaN" else value
            assert scores[name] / (1 if name == "mned" else 100) == pytest.approx(expected), case


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (("wsc", "Th isis a", "This isa", "This is a"), [2, 1, 0]),
        (("wsc", "it´sso", "it ´s so", "it´s so"), [1, 1, 0]),
        (("sec", "ilike it", "i lake it", "i like it"), [1, 1, 1]),
        (("sec", "a tset", "", "a test"), [0, 2, 1]),
        (("sec", "👩‍🚒 cafe", "👩‍🚒 cafe\u0301", "👩‍🚒 café"), [1, 0, 0]),
    ],
)
def test_counts_worked_out_by_hand(texts, expected):
    assert counts(one_line(*texts)) == expected


@pytest.mark.parametrize(
    ("text", "prepared"),
    [(" a \t\u00a0b ", "a b"), ("ﬁne", "fine"), ("e \u0301", "é"), ("a\x1cb", "a\x1cb"), ("a\u2028b", "a b")],
)
def test_preparing(text, prepared):
    assert prepare(text) == prepared


def test_a_grapheme_cluster_is_one_character():
    assert scoring.score("mned", ["👩‍🚒abc"], ["xabc"]).corpus == 0.25


def test_a_clean_line_left_alone_is_perfect_as_a_line_and_zero_as_a_corpus():
    metric = registry.create_metric("micro_f1")
    statistics = metric.evaluate(Gold([make_example("sec", "fine", "fine")]), [Output("fine")])
    assert (metric.measures[0].score(statistics), *metric.measures[0].sentence_scores(statistics)) == (0, 100)


def full_table_match(a, b):
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    for i, x in enumerate(a, 1):
        for j, y in enumerate(b, 1):
            table[i][j] = max(table[i - 1][j], table[i][j - 1], table[i - 1][j - 1] + (x == y))
    i, j, pairs = len(a), len(b), {}
    while i and j:
        if table[i][j] == table[i - 1][j - 1] + (a[i - 1] == b[j - 1]):
            i, j = i - 1, j - 1
            pairs |= {i: j} if a[i] == b[j] else {}
        elif table[i][j] == table[i][j - 1]:
            j -= 1
        else:
            i -= 1
    return pairs


@given(*[st.lists(st.sampled_from(["a", "b", "the"]), max_size=12)] * 2)
def test_the_banded_alignment_pairs_the_same_words_as_a_full_table(a, b):
    assert match(a, b) == full_table_match(a, b)
