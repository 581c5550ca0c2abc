"""ROUGE-Lsum on texts of several lines. `test_against_other_tools.py` has the options that all ROUGEs share."""

import csv
import io
import json
import random

import pytest

import scoring
from bench import text_oracles as oracles
from scoring.evaluation.datasets import score_dataset
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import tree
from tests.fixtures.reading import read_tree
from tests.fixtures.tiers import cases

WORDS = ["runs", "running", "Run", "cat", "cats", "the", "a", "sat", "mat", "on", "-", "42"]


def summary(draw, lengths, lines):
    words = WORDS[: draw.choice([2, 4, 12])]
    sentences = (" ".join(draw.choices(words, k=draw.choice(lengths))) for _ in range(draw.randint(1, lines)))
    return draw.choice(["\n", "\r\n", ".\n\n"]).join(sentences)


@pytest.mark.parametrize("use_stemmer", [False, True])
def test_it_equals_rouge_score_where_many_subsequences_are_equally_long(use_stemmer):
    draw = random.Random(1)
    outputs = [summary(draw, range(9), 4) for _ in range(cases(2000))]
    references = [[f"{summary(draw, range(9), 4)} cat" for _ in range(draw.randint(1, 3))] for _ in outputs]
    expected = oracles.rouge("rouge_lsum", outputs, references, use_stemmer=use_stemmer)
    found = scoring.score("rouge_lsum", outputs, references, use_stemmer=use_stemmer)
    assert found.sentences == pytest.approx(expected, abs=1e-9)


def test_it_equals_rouge_score_on_sentences_of_several_machine_words():
    draw = random.Random(2)
    outputs = [summary(draw, [5, 40, 130], 3) for _ in range(cases(200))]
    references = [[summary(draw, [63, 64, 65, 128, 129, 330, 520], 2)] for _ in outputs]
    expected = oracles.rouge("rouge_lsum", outputs, references)
    assert scoring.score("rouge_lsum", outputs, references).sentences == pytest.approx(expected, abs=1e-9)


def test_one_long_sentence_scores_as_in_rouge_l():
    draw = random.Random(3)
    output, reference = (" ".join(map(str, draw.choices(range(300), k=30_000))) for _ in range(2))
    lsum, whole = (scoring.score(name, [output], [reference]).corpus for name in ("rouge_lsum", "rouge_l"))
    assert lsum == whole


@pytest.mark.parametrize(
    ("output", "reference", "expected"),
    [
        # Lin's own example: the union has four of the five words.
        ("w1 w2 w6 w7 w8\nw1 w3 w8 w9 w5", "w1 w2 w3 w4 w5", 100 * 2 * 4 / 15),
        ("c d\na b", "a b\nc d", 100),
        # The output's one word is matched once.
        ("a", "a\na", 100 * 2 * 1 / 3),
        # Of the two subsequences of "b a", the walk back takes "a", which the second line then only repeats.
        ("b a\na", "a b", 100 * 2 * 1 / 5),
        ("\n", "a", 0),
        ("大学\n北京", "北京\n大学", 100),
    ],
)
def test_written_cases(output, reference, expected):
    assert scoring.score("rouge_lsum", [output], [reference]).corpus == pytest.approx(expected)


def test_it_warns_of_references_whose_sentences_are_on_one_line():
    with pytest.warns(UserWarning, match="several sentences on one line"):
        scoring.score("rouge_lsum", ["It rained."], ["The rain fell. The match was off."])


def as_csv(row):
    written = io.StringIO()
    csv.writer(written).writerows([row, row.values()])
    return written.getvalue()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "write"), [("news.jsonl", json.dumps), ("news.csv", as_csv)])
def test_line_breaks_in_cells_reach_the_metric(name, write, line_end):
    row = {"reference": f"rain fell{line_end}play stopped", "prediction": f"play stopped{line_end}rain fell"}
    (dataset,) = read_tree(tree({name: write(row)}), ReadOptions(metrics=("rouge_l", "rouge_lsum")))
    assert list(score_dataset(dataset).scores.values()) == [{"rouge_l": 50, "rouge_lsum": 100}]
