"""An edit changes only what was edited, and makes no relation that would spoil the scores."""

import json

import pytest

from tests.fixtures.files import lines
from tests.fixtures.oie import GOLD, KEEN, LEFT, news, tabbed

MAY = "Bo said Ann sold it in Rome in May ."
MARKED = (MAY, "sold", "Ann", "it", "L: in Rome", "T: in May", "C: Bo said")
SAID = (MAY, "said", "Bo", "Ann sold it")
BENCHIE = lines(
    ["sent_id:1\tAnn sold the car .", "1--> Cluster 1:", "Ann  --> sold --> [the] car", "Ann --> sold --> it"]
)


@pytest.fixture
def eval_set(store):
    faulty = [GOLD[3], (LEFT, "went")]
    return store(news([MARKED, SAID, *GOLD, *faulty], keen=[*KEEN, (MAY, "1", "sold", "Ann", "it in Rome in May")]))


def change(call, relation, status=200, **parts):
    return call("patch", f"relations/{relation['key']}/", {"version": relation["version"], **parts}, status=status)


def rows_of(call, index=0):
    return [
        tuple(line.split("\t")) for line in call("get", f"relations/?format=carb&index={index}").decode().splitlines()
    ]


def test_an_edit_keeps_marks_context_and_order_and_so_the_score(call, relation, run_jobs):
    change(call, relation("sold"), predicate={"spans": [[12, 16]]})
    run_jobs()

    assert rows_of(call) == [MARKED, SAID]
    # The gold has 9 words with its two marks, and the system has 7 of them. It misses the other relation.
    assert call("get", "scores/?index=0")["systems"]["keen"]["carb_r"]["score"] == pytest.approx(100 * 7 / 9 / 2)


@pytest.mark.parametrize(
    ("objects", "stored"),
    [
        (["it", "in Rome", "May"], ["it", "L: in Rome", "T: May"]),
        (["it", "there", "last spring"], ["it", "L: there", "T: last spring"]),
        (["in May", "it", "in Rome"], ["T: in May", "it", "L: in Rome"]),
        (["it", "in May"], ["it", "T: in May"]),
        (["it", "May 1"], ["it", "T: May 1"]),
        (["it", "to Cy", "in Rome", "in May"], ["it", "to Cy", "L: in Rome", "T: in May"]),
        (["it", "L: in Rome", "T: in June"], ["it", "L: in Rome", "T: in June"]),
        ([{"text": "it", "mark": "L"}, {"text": "in Rome", "mark": ""}], ["L: it", "in Rome"]),
        (["it"], ["it"]),
    ],
)
def test_a_mark_stays_with_its_argument(call, relation, objects, stored):
    answer = change(call, relation("sold"), arguments=["Ann", *objects])

    assert rows_of(call)[0] == (MAY, "sold", "Ann", *stored, "C: Bo said")
    shown = [f"{part['mark']}: {part['text']}" if "mark" in part else part["text"] for part in answer["arguments"]]
    assert shown == ["Ann", *stored]


def test_a_relation_that_is_sent_back_as_it_came_does_not_change(call, relation):
    sold = relation("sold")

    assert change(call, sold, predicate=sold["predicate"], arguments=sold["arguments"]) == sold


def test_a_wording_keeps_its_fact_its_optional_words_and_its_spaces(call, store):
    store({"facts/gold.benchie.txt": BENCHIE})
    first = call("get", "/facts/relations/")["results"][0]
    body = {"version": 1, "predicate": "has sold", "arguments": ["Ann", "[the] car"]}

    answer = call("patch", f"/facts/relations/{first['key']}/", body)

    assert (answer["fact"], [part["text"] for part in answer["arguments"]]) == ("1", ["Ann ", "[the] car"])
    wording = {"example": 0, "predicate": "sold", "fact": "1"}
    call("post", "/facts/relations/", {**wording, "arguments": ["Ann", "it"]}, status=400)
    call("post", "/facts/relations/", {**wording, "arguments": ["Ann", "It"]}, status=201)


def test_a_promoted_tuple_keeps_all_but_what_describes_its_system(call, store):
    extra = {"context": "Bo said", "benchmark": ["sold", "Ann", "T: in May"], "pattern": 7}
    found = {"sentence": MAY, "predicate": "sold", "arguments": ["Ann", "in May"], "confidence": 0.4, "extra": extra}
    store({"own/gold.carb.tsv": tabbed([SAID]), "own/systems/mine.jsonl": json.dumps(found)})

    key = call("post", "/own/relations/", {"example": 0, "system": "mine", "tuple_index": 0})["key"]
    call("patch", f"/own/relations/{key}/", {"version": 1, "predicate": "gave"})

    promoted = json.loads(call("get", "/own/relations/?format=jsonl"))["relations"][1]
    assert "confidence" not in promoted
    assert promoted["extra"] == {**extra, "benchmark": ["gave", "Ann", "T: in May"]}


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"predicate": "sold", "arguments": ["Ann", "it", "in Rome", "in May"]}, "in the gold already"),
        ({"predicate": "Sold", "arguments": ["ann", "T: in  May.", "in Rome", "it"]}, "in the gold already"),
        ({"predicate": "slept", "arguments": []}, "at least one argument"),
    ],
)
def test_a_duplicate_or_a_bare_predicate_is_neither_added_nor_made_by_an_edit(call, relation, parts, cause):
    assert cause in call("post", "relations/", {"example": 0, **parts}, status=400)["detail"]
    assert cause in change(call, relation("said"), 400, **parts)["detail"]
    assert call("get", "scores/")["revision"] == 1


def test_relations_that_differ_in_a_sign_or_in_their_subject_are_no_duplicates(call):
    for arguments in (["Ann", "C++"], ["Ann", "C#"], ["C#", "Ann"]):
        call("post", "relations/", {"example": 0, "predicate": "knows", "arguments": arguments}, status=201)


def test_a_duplicate_or_a_bare_predicate_is_not_promoted(call, store):
    store(news(name="odd", odd=[(LEFT, "1", "LEFT", "Cy", "town ."), (LEFT, "1", "went")]))

    for index, cause in enumerate(["in the gold already", "at least one argument"]):
        body = {"example": 2, "system": "odd", "tuple_index": index}
        assert cause in call("post", "/odd/relations/", body, status=400)["detail"]


def test_a_relation_is_not_restored_beside_its_copy(call, relation):
    said = relation("said")
    change(call, said, predicate="told")
    call("post", "relations/", {"example": 0, "predicate": "said", "arguments": said["arguments"]})

    call("post", f"relations/{said['key']}/restore/", {}, status=400)
    call("delete", f"relations/{said['key']}/")
    call("post", f"relations/{said['key']}/restore/", {"to_version": 1}, status=400)


def test_what_a_file_held_is_imported_and_its_deletion_can_be_undone(call):
    held = [GOLD[3], GOLD[3], (LEFT, "went")]
    assert rows_of(call, 3) == held

    for each in call("get", "relations/?index=3")["results"]:
        call("delete", f"relations/{each['key']}/")
        call("post", f"relations/{each['key']}/restore/", {})

    assert rows_of(call, 3) == held
