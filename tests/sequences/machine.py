"""What the state machines share: a database that each sequence gets afresh, and the doors to the site."""

import json
from itertools import count

from django.db import transaction
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from tests.fixtures.files import uploaded, zipped
from tests.fixtures.tiers import EVERYTHING, SEED

# Hypothesis begins with the simplest sequence, whose steps change little. Refusing its first draw saves that time.
not_the_simplest = st.integers(0, 1000).filter(bool)


def step(*, when=lambda machine: True, cards=1, **strategies):
    """Makes a method a step, which has so many `cards` in the deck. Its arguments are drawn from `strategies`."""

    def mark(method):
        method.when, method.cards, method.arguments = when, cards, st.fixed_dictionaries(strategies)
        return method

    return mark


class SiteMachine(RuleBasedStateMachine):
    """`rest` and `browsers` are clients by user name. Whatever a sequence stores is rolled back after it."""

    task, eval_set = "", ""

    def __init__(self, rest, browsers):
        super().__init__()
        self.rest, self.browsers, self.manager = rest, browsers, rest["manager"]
        self.url = f"/api/v1/tasks/{self.task}/sets/{self.eval_set}/"
        self._numbers = count(1)
        self._start = transaction.savepoint()
        self._deck, self._data = [], None

    @rule(data=st.data())
    def take_a_step(self, data):
        """Steps are dealt from a shuffled deck. As rules of their own, many would be left out of a few sequences."""
        self._data = data
        while not (possible := [name for name in self._deck if getattr(self, name).when(self)]):
            steps = {name: each.cards for name, each in vars(type(self)).items() if hasattr(each, "cards")}
            self._deck = [name for name, cards in steps.items() for _ in range(cards)]
        self._deck.remove(name := data.draw(st.sampled_from(possible), "step"))
        method = getattr(self, name)
        method(**data.draw(method.arguments, "with"))

    def pick(self, things):
        """It draws a place, since ids and keys differ each time that a sequence is run."""
        things = list(things)
        return things[self._data.draw(st.sampled_from(range(len(things))), "place")]

    def teardown(self):
        transaction.savepoint_rollback(self._start)

    def unique(self, word):
        """A text that nothing else in this sequence has."""
        return f"{word}{next(self._numbers)}"

    def send(self, method, path, body=None, *, by="manager", status=(200, 201, 202, 204)):
        """A `path` without a slash at its start is below the set."""
        address = path if path.startswith("/") else self.url + path
        response = getattr(self.rest[by], method)(address, body, format="json")
        assert response.status_code in status, response.content
        return response.json() if response.content else None

    def listed(self, path, **query):
        return self.send("get", path, {**query, "page_size": 100})["results"]

    def download(self, path, file_format):
        response = self.manager.get(path, {"format": file_format})
        assert response.status_code == 200, response.content
        return response.getvalue()

    def exported_labels(self, set_url):
        return [json.loads(line) for line in self.download(set_url + "labels/", "jsonl").splitlines()]

    def upload(self, files, **fields):
        archive = uploaded("upload.zip", zipped(files))
        return self.manager.post(f"/api/v1/tasks/{self.task}/sets/", {"file": archive, **fields})

    def import_as_new_task(self, name, content, kind):
        """The address of the set that a file becomes."""
        task = self.send("post", "/api/v1/tasks/", {"name": self.unique("copy"), "kind": kind})["slug"]
        response = self.manager.post(f"/api/v1/tasks/{task}/sets/", {"file": uploaded(name, content)})
        assert response.status_code == 201, response.content
        return f"/api/v1/tasks/{task}/sets/{response.json()['slug']}/"


def run(machine, rest, browsers, *, sequences, steps):
    """The numbers are those of the quick tier."""
    if EVERYTHING:
        sequences, steps = 6 * sequences, 3 * steps
    options = settings(max_examples=sequences, stateful_step_count=steps, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(seed(SEED)(lambda: machine(rest, browsers)), settings=options)
