"""Single files whose kind nobody named."""

import pytest

from scoring import registry
from scoring.errors import InputError
from scoring.evaluation.datasets import score_dataset
from scoring.formats.base import Claim
from scoring.formats.inputs import ReadOptions
from tests.fixtures.files import zipped
from tests.fixtures.reading import read_files
from tests.scoring.oie.helpers import file, texts

SENTENCE = "Ann sold it ."
ANN = "T1\tRelation 4 8\tsold\nT2\tArgument 0 3\tAnn\nT3\tArgument 9 11\tit\nE1\tRelation:T1 Subject:T2 Object:T3\n"
TUPLE = {"predicate": "sold", "arguments": ["Ann", "it"]}


def read(name, content, *predictions, kind="", **options):
    return read_files(kind, ReadOptions(**options), gold=[file(content, name)], predictions=predictions)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", [{"sentence": SENTENCE, "relations": [TUPLE]}]),
        ("a.jsonl", [{"sentence": SENTENCE, **TUPLE}]),
        ("a.zip", zipped({"a.txt": f"{SENTENCE}\n", "a.ann": ANN})),
        ("carb.tsv", f"{SENTENCE}\tsold\tAnn\tit\n"),
        ("carb.tsv", f"sentence\tpredicate\targ1\targ2\n{SENTENCE}\tsold\tAnn\tit\n"),
        ("oie2016.oie", f"{SENTENCE}\tsold\tsold\tAnn\tit\n"),
        ("a.txt", f"sent_id:1\t{SENTENCE}\n1--> Cluster 1:\nAnn --> sold --> it\n"),
    ],
    ids=["sentences", "tuples", "brat", "carb", "carb with header", "oie2016", "benchie"],
)
def test_gold_tells_its_kind(name, content):
    dataset = read(name, content)

    assert (dataset.kind, texts(dataset.examples[0].relations)) == ("oie", [("sold", "Ann", "it")])


def test_a_stated_gold_format_tells_the_kind():
    assert read("a.tsv", f"{SENTENCE}\tsold\n", gold_format="carb").kind == "oie"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "text\treference\tprediction\n" + "Ann sold it in May .\tAnn sold it\tAnn sold\n" * 5),
        ("a.jsonl", [{"sentence": SENTENCE, "relations": "sold", "reference": "Ann sold", "prediction": "Ann"}]),
        ("a.txt", f"{SENTENCE}\n"),
        (
            "a.tsv",
            "Results\nid\tsource\treference\tprediction\tscore\n" + "1\tJa\tYes\tYeah\t-0.5\n2\tNee\tNo\tNo\t-0.1\n",
        ),
    ],
    ids=["extracts", "other keys", "lines", "scores"],
)
def test_texts_that_resemble_tuples_stay_texts(name, content):
    assert read(name, content).kind == "generation"


@pytest.mark.parametrize(
    "content",
    [
        f"{SENTENCE}\tsold\tAnn\tit\n{SENTENCE}\tgot rid of\tshe\tthat\n",
        "1\tAnn\tsold\tit\n2\tBo\tleft\ttown\n",
        [{"id": 1, "sentence": SENTENCE, **TUPLE}],
    ],
    ids=["reworded", "numbered", "further keys"],
)
def test_what_may_be_tuples_is_refused_with_the_kind_to_name(content):
    with pytest.raises(InputError, match="--kind oie"):
        read("a.txt", content, file(content, "b.txt"))


def test_sentences_and_a_systems_tuples_make_a_set_that_cannot_be_scored_yet():
    dataset = read("a.txt", f"{SENTENCE}\n", file(f"{SENTENCE}\t0.9\tsold\tAnn\tit\n", "b.txt"))

    assert (dataset.kind, len(dataset.systems)) == ("oie", 1)
    with pytest.raises(InputError, match="has no gold to score against"):
        score_dataset(dataset)


@pytest.mark.parametrize(
    "row",
    ["Ann sold it in May .\tAnn sold it\tAnn sold", "Ann sold it in May .\tAnn sold it\t17", "Ann sold it .\tsold"],
)
def test_texts_with_summaries_or_labels_are_no_tuples_even_without_a_header(row):
    table = file(f"{row}\n" * 5, "a.tsv")

    assert {each.claim(table, ReadOptions()) for each in registry.formats("oie")} == {Claim.NOT}


def test_a_fault_in_a_table_of_texts_suggests_no_other_kind():
    with pytest.raises(InputError, match="no column of references") as raised:
        read("a.tsv", "source\tGerman\nGood day\tGuten Tag\n")
    assert "--kind" not in str(raised.value)
