"""What was read before a system or the gold changed is never taken for something else."""

import json
import re

import pytest

from tests.fixtures.oie import GOLD, KEEN, LEFT, TURNED, news

LOUD = {"system": "keen", "example": 1, "tuple_index": 1}
EXAMPLES = "/tasks/ie/news/examples/"


@pytest.fixture
def newer_keen(store, eval_set):
    return lambda: store(news(keen=[*KEEN[:3], (TURNED, "0.2", "likes", "Bo", "silence")]), reuse=False)


def test_the_version_that_was_read_is_labelled_and_promoted(call, newer_keen):
    seen = {**LOUD, "run_version": call("get", "tuples/")["results"][1]["systems"]["keen"]["run_version"]}
    newer_keen()

    label = call("post", "tuples/classify/", seen)

    assert (label["run_version"], label["text"]) == (1, "(the radio; is; loud)")
    assert call("post", "relations/", seen)["predicate"]["text"] == "is"
    assert call("post", "relations/", LOUD)["predicate"]["text"] == "likes"


def test_a_suggestion_that_the_gold_has_changed_is_not_confirmed(call):
    call("post", "relations/", {"example": 1, "predicate": "is", "arguments": ["the radio", "very loud"]})

    refusal = call("post", "tuples/classify/", {**LOUD, "suggested": "wrong"}, status=409)

    assert "“wrong boundaries” is suggested there now" in refusal["detail"]
    assert call("get", "labels/")["count"] == 0


def test_a_missed_relation_that_was_reworded_is_not_labelled(call, relation):
    key = relation("left")["key"]
    seen = {"system": "keen", "example": 2, "relation_key": key, "text": "(Cy; left; town)", "error_class": "missing"}
    call("patch", f"relations/{key}/", {"version": 1, "predicate": "quit"})

    assert "(Cy; quit; town)" in call("post", "tuples/classify/", seen, status=400)["detail"]


def test_the_files_tab_adds_the_labels_of_the_version_that_it_showed(call, store, signed_in):
    def upload(predicate):
        found = {"sentence": LEFT, "predicate": predicate, "arguments": ["Cy"], "labels": [{"classes": ["wrong"]}]}
        store({**news(), "news/systems/mine.jsonl": json.dumps(found)}, reuse=False)

    upload("ran")
    client, url = signed_in("manager"), "/tasks/ie/news/files/"
    (system,) = re.findall(r'name="system" value="(.+?)"', client.get(url).text)
    upload("flew")

    client.post(f"{url}labels/", {"system": system})

    assert [label["text"] for label in call("get", "labels/")["results"]] == ["(Cy; ran)"]
    assert "No label was added" in client.post(f"{url}labels/", {"system": "gone"}, follow=True).text


@pytest.mark.parametrize("query", ["confirmed=redundant", "confirmed=false.redundant:many", "label=redundant"])
def test_a_long_list_shows_the_tuple_that_a_filter_on_labels_asks_for(call, store, signed_in, query):
    many = [(sentence, "1", "has", "Di", f"pet {number}") for sentence, *_ in GOLD[2:] for number in range(12)]
    store(news(name="long", many=many))
    for example in (1, 2):
        body = {"system": "many", "example": example, "tuple_index": 11, "error_class": "redundant"}
        call("post", "/long/tuples/classify/", body)

    page = signed_in("manager").get(f"/tasks/ie/long/examples/?{query}").text

    assert page.count('data-words="(Di; has; pet 11)"') == 2
    assert page.count(" wanted") == (2 if "confirmed" in query else 0)


def test_a_redraw_keeps_only_examples_and_versions_that_exist(eval_set, signed_in):
    keep = "example-2 example-0 example-2 example-3 example--1 example-x run-999999 other"

    page = signed_in("viewer").get(f"{EXAMPLES}?index=1", headers={"X-Keep": keep}).text

    assert re.findall(r'<article id="(.+?)"', page) == ["example-2", "example-0"]
    assert "keep=" not in page.partition('id="results"')[2]
