"""Tuples as language models and AllenNLP write them."""

import json

import pytest

from scoring.errors import InputError
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from scoring.oie.tuples import relations_in
from tests.fixtures.files import zipped
from tests.fixtures.reading import read_files, read_tree
from tests.scoring.oie.helpers import file, scores, texts

SALE, LEAVING = "Ann sold the car in May .", "Bo didn't leave ."
GOLD = f"{LEAVING}\tdid not leave\tBo\n{SALE}\tsold\tAnn\tthe car\n{SALE}\tsold the car in\tAnn\tMay\n"
SOLD = {"subject": "Ann", "predicate": "sold", "object": "the car"}
FOUND = [[], [("sold", "Ann", "the car")]]


def read(content, name="model.jsonl"):
    gold = [file(GOLD, "gold.carb.tsv")]
    return read_files("", ReadOptions(), gold=gold, predictions=[file(content, name)])


def tuples(dataset):
    return [texts(relations_in(output)) for output in dataset.systems[0].outputs]


def sentences(key, *found):
    return [{"sentence": LEAVING, key: []}, {"sentence": SALE, key: list(found)}]


CORENLP_TOKENS = [{"originalText": word, "after": " "} for word in SALE.split()]
SHAPES = {
    "a tuple per line": [{"sentence": SALE, **SOLD}],
    "relation": [{"id": 7, "Text": SALE, "Subject": "Ann", "Relation": "sold", "Object": "the car"}],
    "a sentence per line": sentences("triples", SOLD),
    "under EvalHub's own key": sentences("relations", SOLD),
    "under any key": sentences("prediction", SOLD),
    "lists": sentences("triplets", ["Ann", "sold", "the car"]),
    "head and tail": sentences("triplets", {"head": "Ann", "type": "sold", "tail": "the car"}),
    "entities": sentences("triples", {**SOLD, "subject": {"name": "Ann", "type": "person"}, "time": None}),
    "one array": "\ufeff" + json.dumps(sentences("extractions", SOLD), indent=2).replace("\n", "\r\n"),
    "wrapped": json.dumps({"model": "m", "results": sentences("triples", SOLD)}),
    "by sentence": json.dumps({LEAVING: [], SALE: [SOLD]}),
    "a reply": [{"input": SALE, "output": f"Here they are:\n```json\n{json.dumps({'triples': [SOLD]})}\n```"}],
    "CoreNLP": json.dumps({"sentences": [{"index": 0, "openie": [SOLD], "tokens": CORENLP_TOKENS}]}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_json_gives_the_same_tuples(shape):
    assert tuples(read(SHAPES[shape], "model.json")) == FOUND


def test_further_objects_and_the_confidence_are_kept():
    dataset = read(sentences("triples", {"time": "in May", **SOLD, "object": ["the car", 2], "confidence": 0.25}))

    (relation,) = relations_in(dataset.systems[0].outputs[1])
    assert (texts([relation]), relation.extra) == ([("sold", "Ann", "the car", "2", "in May")], {"confidence": 0.25})


def test_a_reworded_tuple_counts_like_any():
    dataset = read(sentences("triples", SOLD, {"subject": "She", "predicate": "parted with", "object": "a vehicle"}))

    exact = scores("exact", dataset.examples, dataset.systems[0].outputs)
    assert (exact["p"], exact["r"]) == pytest.approx((50, 100 / 3))


def test_a_reply_that_is_no_json_is_counted_and_its_gold_is_missed():
    dataset = read([{"sentence": LEAVING, "reply": "I cannot help."}, {"sentence": SALE, "reply": json.dumps([SOLD])}])

    assert tuples(dataset) == FOUND
    assert "1 of its lines" in dataset.systems[0].warnings[0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"triples": [SOLD]}], "which sentence"),
        ([{"sentence": SALE, "gold": [SOLD], "ours": [SOLD]}], "both 'gold' and 'ours'"),
        (sentences("triples", SOLD, "(Ann; sold; it)"), "line 2.*needs a subject"),
    ],
)
def test_what_cannot_be_placed_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        read(rows)


def test_triples_are_gold_too_and_tell_their_kind_in_a_folder():
    content = json.dumps(sentences("triples", SOLD))
    tree = Tree.from_zipped(file(zipped({"news/gold.json": content, "news/systems/llm.json": content}), "news.zip"))

    (dataset,) = read_tree(tree, ReadOptions())

    assert (dataset.kind, [texts(each.relations) for each in dataset.examples]) == ("oie", FOUND)
    assert tuples(dataset) == FOUND


def test_triples_from_which_a_text_was_generated_are_no_open_ie():
    rows = [{"input": "Ann | sold | car", "triples": [SOLD], "reference": SALE, "prediction": "Ann sold a car ."}]

    assert read_files("", ReadOptions(), gold=[file(rows, "data-to-text.jsonl")]).kind == "generation"


def frames(words, *tags):
    return {"verbs": [{"verb": "", "description": "", "tags": each.split()} for each in tags], "words": words.split()}


PREDICTIONS = [
    frames("Bo did n't leave .", "O B-V O O O", "B-ARG0 O B-ARGM-NEG B-V O"),
    frames(SALE, "B-ARG0 B-V B-ARG1 I-ARG1 B-ARGM-TMP I-ARGM-TMP O"),
]
PRINTED = "".join(
    f'input {at}:  {{"sentence": "..."}}\nprediction:  {json.dumps(each)}\n\n' for at, each in enumerate(PREDICTIONS)
)


@pytest.mark.parametrize("content", [PREDICTIONS, json.dumps(PREDICTIONS, indent=1), PRINTED])
def test_allennlp_s_frames_are_tuples_of_the_sentence_with_the_same_words(content):
    assert tuples(read(content, "out.txt")) == [[("n't leave", "Bo")], [("sold", "Ann", "the car", "in May")]]


@pytest.mark.parametrize(
    ("words", "tags", "expected"),
    [
        ("It was sold by Ann", "B-ARG1 B-BV B-V B-ARG0 I-ARG0", ("was sold", "It", "by Ann")),
        ("Sales , said Ann , fell", "B-ARG1 O B-V B-ARG0 O B-C-ARG1", ("said", "Ann", "Sales fell")),
        ("Today men who left", "B-ARGM-TMP B-ARG0 B-R-ARG0 B-V", ("left", "men", "Today")),
    ],
)
def test_the_subject_of_a_frame(words, tags, expected):
    assert tuples(read([{**frames(words, tags), "sentence": SALE}]))[1] == [expected]


def test_allennlp_s_tagged_lines():
    dataset = read(
        f"{SALE}\t<arg1> Ann </arg1> <rel> sold </rel> <arg2> the car </arg2>\t-0.25\n"
        f"{LEAVING}\t<arg1> Bo </arg1> <rel> did not leave </rel> <arg2> </arg2>\t-0.5\n",
        "out.txt",
    )

    assert tuples(dataset) == [[("did not leave", "Bo")], [("sold", "Ann", "the car")]]
    assert relations_in(dataset.systems[0].outputs[1])[0].extra == {"confidence": -0.25}
