"""Tuples as language models and AllenNLP write them."""

import json
from io import BytesIO

import pytest

from scoring.errors import InputError
from scoring.formats.base import Claim
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.oie.formats.triples import Triples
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
    "a reply in prose": [{"sentence": SALE, "reply": f"<think>[{{}}]</think> I found [1]: {json.dumps([SOLD])} Done."}],
    "a reply and its parse": [{"sentence": SALE, "reply": f"```json{json.dumps([SOLD])}```", "triples": [SOLD]}],
    "beside entities": [{"sentence": SALE, "output": {"entities": ["Ann"], "triples": [SOLD]}}],
    "from arg0": sentences("triples", {"arg1": "the car", "rel": "sold", "arg0": "Ann"}),
    "from arg1": sentences("triples", {"arg2": "the car", "rel": "sold", "arg1": "Ann"}),
    "a list with a confidence": sentences("triples", ["Ann", "sold", "the car", 0.9]),
    "wrapped rows": json.dumps({"source": "news", "triples": [{"sentence": SALE, **SOLD}]}),
    "by id": json.dumps(dict(zip(["s1", "s2"], sentences("triples", SOLD), strict=True))),
    "late": sentences("triples")[:1] * 250 + sentences("triples", SOLD),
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


def test_an_entry_that_is_no_tuple_is_counted_and_the_others_are_kept():
    dataset = read(sentences("triples", {}, SOLD, "(Ann; sold; it)"))

    assert tuples(dataset) == FOUND
    assert "2 of its lines or entries" in dataset.systems[0].warnings[0]


def test_a_log_with_a_subject_is_told_from_triples_by_its_start():
    start = '{"doc": {"subject": "law"}}\n' * 50_000
    log = InputFile("log.jsonl", len(start), lambda: pytest.fail("It was read whole."), BytesIO(start.encode()))

    assert Triples().claim(log, ReadOptions()) is Claim.NOT


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"triples": [SOLD]}], "which sentence"),
        ([{"sentence": SALE, "gold": [SOLD], "ours": [SOLD]}], "both 'gold' and 'ours'"),
        (sentences("triples", "(Ann; sold; it)"), "line 2.*needs a subject"),
        (sentences("triples", {"subject": "Ann", "predicate": "sold", "what": "it"}), "has no tuple with"),
        (sentences("relations", {"head": 0, "type": "sold", "tail": 1}), "only numbers"),
        (json.dumps(sentences("triples", SOLD))[:-9], "is not valid JSON"),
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


@pytest.mark.parametrize(
    "row",
    [
        {"input": "Ann | sold | car", "triples": [SOLD], "reference": SALE, "prediction": "Ann sold a car ."},
        {"sentence": SALE, "triples": [SOLD], "references": [SALE, LEAVING]},
        {"words": ["Yes"], "verbs": [], "reference": "Yes", "prediction": "No"},
        {"sentence": "Ann sold what?", **SOLD, "answer": "the car"},
        {"input": SALE, "target": json.dumps([SOLD]), "output": json.dumps([SOLD])},
    ],
)
def test_triples_in_a_table_of_texts_are_no_open_ie(row):
    assert read_files("", ReadOptions(), gold=[file([row, row], "table.jsonl")]).kind == "generation"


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


def test_a_frame_s_description_serves_where_it_has_no_tags():
    verbs = [{"verb": "sold", "description": "[ARG0: Ann] [V: sold] [ARG1: the car] in May ."}]

    assert tuples(read([{"sentence": SALE, "verbs": verbs}])) == FOUND


def test_the_time_that_a_model_took_is_no_object():
    assert tuples(read([{"sentence": SALE, **SOLD, "time": 0.53}])) == FOUND
