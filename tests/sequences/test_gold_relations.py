"""Open IE's gold is edited by people and by imports. No wording of it, and no label on it, gets out of reach."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant

from evalhub.benchmarks import tasks
from tests.fixtures.oie import tabbed
from tests.sequences.machine import SiteMachine, not_the_simplest, run, step

SENTENCE = "Ann sold the car, bought a bike, met Bo and left town."
FACTS = [("sold", "Ann", "the car"), ("bought", "Ann", "a bike"), ("met", "Ann", "Bo"), ("left", "Ann", "town")]

facts = st.lists(st.sampled_from(FACTS), min_size=1, unique=True).map(sorted)


def words(relation):
    return tuple(part["text"] for part in (relation["predicate"], *relation["arguments"]))


class GoldRelations(SiteMachine):
    task, eval_set = "tuples", "news"

    def __init__(self, rest, browsers):
        super().__init__(rest, browsers)
        self.wordings = set()
        # By key: the words that a person left a relation with, or None if they deleted it.
        self.edited = {}
        self.versions = []
        # By comment, as they were sent.
        self.labels = {}

    def _gold(self):
        return {relation["key"]: relation for relation in self.listed("relations/")}

    @initialize(start=not_the_simplest)
    def begin(self, start):
        self.import_files(FACTS[:3], FACTS[start % len(FACTS) :], replace=False)

    @step(cards=2, gold=facts, found=facts, replace=st.booleans())
    def import_files(self, gold, found, replace):
        before = self._gold() if self.versions else {}
        files = {
            "news/gold.carb.tsv": tabbed((SENTENCE, *fact) for fact in gold),
            "news/systems/keen.tabbed.txt": tabbed((SENTENCE, "0.5", *fact) for fact in found),
        }
        response = self.upload(files, replace_references=replace)
        if response.status_code == 400:
            assert not replace, response.content
            assert self._gold() == before
            return
        assert response.status_code in (200, 201), response.content
        assert replace or {*map(words, before.values())} <= {*map(words, self._gold().values())}
        self.wordings |= {*gold}
        self.versions += [] if found in self.versions else [found]

    @step()
    def restore_the_gold(self):
        if earlier := self.listed("replaced-gold/"):
            self.send("post", f"replaced-gold/{self.pick(earlier)['id']}/restore/")

    @step()
    def add_a_relation(self):
        self._note(
            self.send("post", "relations/", {"example": 0, "predicate": self.unique("did"), "arguments": ["Bo"]})
        )

    @step(delete=st.booleans())
    def edit_or_delete_a_relation(self, delete):
        if not (gold := list(self._gold().values())):
            return
        relation = self.pick(gold)
        path = f"relations/{relation['key']}/"
        if delete:
            self.send("delete", path)
            self.edited[relation["key"]] = None
        else:
            self._note(self.send("patch", path, {"version": relation["version"], "predicate": self.unique("did")}))

    def _note(self, relation):
        self.edited[relation["key"]] = words(relation)
        self.wordings.add(words(relation))

    @step(on_gold=st.booleans())
    def label(self, on_gold):
        version = self.pick(range(1, len(self.versions) + 1))
        if on_gold and (gold := list(self._gold())):
            place = {"target": "relation", "relation_key": self.pick(gold)}
        else:
            place = {"target": "tuple", "tuple_index": self.pick(range(len(self.versions[version - 1])))}
        label = {"system": "keen", "run_version": version, "example": 0, "comment": self.unique("remark"), **place}
        self.send("post", "labels/", {**label, "classes": ["wrong"]})
        self.labels[label["comment"]] = label

    @step(when=lambda self: self.edited)
    def export_the_set_and_import_it(self):
        if gold := sorted(map(words, self._gold().values())):
            copy = self.import_as_new_task("news.zip", self.download(self.url + "tuples/", "zip"), "oie")
            assert sorted(map(words, self.listed(copy + "relations/"))) == gold

    @invariant()
    def every_wording_is_in_the_history_and_edits_stand(self):
        history = self.listed("relations/", history="true")
        assert self.wordings <= {*map(words, history)}
        current = {relation["key"]: words(relation) for relation in history if relation["current"]}
        assert {key: current.get(key) for key in self.edited} == self.edited

    @invariant()
    def all_versions_and_labels_are_there(self):
        names = [*(f"keen@{number}" for number in range(1, len(self.versions))), "keen"]
        (sentence,) = self.listed("tuples/", systems=names)
        assert [list(map(words, sentence["systems"][name]["tuples"])) for name in names] == self.versions
        rows = {row["comment"]: row for row in self.listed("labels/")}
        assert rows.keys() == self.labels.keys()
        assert all(rows[comment].items() >= label.items() for comment, label in self.labels.items())


@pytest.mark.database(exhaustive=True)
def test_nothing_acknowledged_becomes_unreachable(api, people):
    tasks.create_task(name=GoldRelations.task, kind="oie", creator=people["manager"])
    run(GoldRelations, {"manager": api("manager")}, {}, sequences=1, steps=16)
