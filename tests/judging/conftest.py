import pytest

from tests.fixtures.files import flat_set
from tests.fixtures.judge import material

REST = "/api/v1/tasks/mt/sets/ferry/"


class Manager:
    """Talks to the judge of /tasks/mt/ferry/ over REST, and does what the workers would."""

    def __init__(self, client, run_jobs):
        self.client, self.run_jobs = client, run_jobs

    def estimate(self, **choices):
        answer = self.client.post(f"{REST}judge/estimate/", choices, format="json")
        assert answer.status_code == 200, answer.json()
        return answer.json()

    def ask(self, *, work=True, **choices):
        agreed = {**choices, "terms": self.estimate(**choices)["terms"]}
        answer = self.client.post(f"{REST}judge/", agreed, format="json")
        assert answer.status_code == 202, answer.json()
        if work:
            self.run_jobs()
        return self.state

    def push(self, system, outputs=("eins", "zwei", "drei", "vier"), *, by=None):
        sent = {"system": system, "outputs": list(outputs)}
        assert (by or self.client).post(f"{REST}runs/", sent, format="json").status_code < 300
        self.run_jobs()

    def stop(self):
        assert self.client.delete(f"{REST}judge/").status_code == 204

    @property
    def state(self):
        return self.client.get(f"{REST}judge/").json()

    @property
    def board(self):
        return self.client.get(f"{REST}scores/").json()

    @property
    def scores(self):
        cells = {system: own.get("judge") for system, own in self.board["systems"].items()}
        return {system: cell["score"] for system, cell in cells.items() if cell and cell["score"] is not None}


@pytest.fixture
def ferry(store):
    """Two systems with four outputs each, no two of them the same."""
    return store(flat_set(), metrics=("chrf",))


@pytest.fixture
def manager(ferry, judge, api, run_jobs):
    """The judge's score is the length of the output."""
    judge.answer = lambda request: {"score": len(material(request)["output"]), "reason": "Counted.", "errors": []}
    return Manager(api("manager"), run_jobs)
