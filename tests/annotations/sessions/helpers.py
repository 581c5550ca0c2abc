import json
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.utils import timezone

from annotations.models import AnnotationSession, Assignment
from tests.fixtures.files import lines

SYSTEMS = ("Quokka", "Narwhal", "Axolotl")
RATERS = ("rater1", "rater2", "rater3")


def output(example, system):
    """Its first word tells the example and the system's place in `SYSTEMS`. A bare number could be a line's id."""
    return " ".join([f"{example}~{system}", *(f"{word}{example}" for word in "abcdefgh")])


def example_of(text):
    return int(text.split("~")[0])


def system_of(text):
    return int(text.split()[0].split("~")[1])


def outputs(examples, systems=3):
    return [output(example, system) for example in examples for system in range(systems)]


def numbered_set(size=6, name="numbered"):
    streams = {
        "src_en": [f"source {n}" for n in range(size)],
        "ref_A": [f"reference {n}" for n in range(size)],
        "tag_parity": ["odd" if n % 2 else "even" for n in range(size)],
        **{f"pred_{system}": [output(n, place) for n in range(size)] for place, system in enumerate(SYSTEMS)},
    }
    return {f"{name}/{stem}.txt": lines(texts) for stem, texts in streams.items()}


def label(**changes):
    return {"key": str(uuid4()), "start": 0, "end": 1, "classes": ["grammar"], "severity": "major", **changes}


def abandon(name):
    """As if this person had left an hour ago."""
    claimed = Assignment.objects.filter(rater__user__username=name, state="open")
    claimed.update(expires_at=timezone.now() - timedelta(minutes=30))


@dataclass
class Rater:
    client: Any
    url: str

    def next(self):
        response = self.client.post(self.url + "next/")
        assert response.status_code in (200, 204), response.content
        return response.json() if response.status_code == 200 else None

    def submit(self, item, **body):
        return self.client.post(f"/api/v1/assignments/{item['id']}/submit/", body, format="json")

    def label(self, item, start=0, end=1):
        label = {"start": start, "end": end, "severity": "major"}
        return self.client.post(f"/api/v1/assignments/{item['id']}/labels/", label, format="json")

    def held(self):
        """The items as the labelling page gets them."""
        return self.client.post(self.url + "items/").json()["items"]

    def draft(self, item):
        return self.client.get(f"/api/v1/assignments/{item['id']}/draft/").json()

    def save(self, item, labels=(), **more):
        work = {"labels": labels, "version": item["version"], **more}
        return self.client.put(f"/api/v1/assignments/{item['id']}/draft/", work, format="json")

    def items(self, count=1000, **body):
        """Submits until none is left."""
        done = []
        while len(done) < count and (item := self.next()):
            assert self.submit(item, **body).status_code == 200
            done.append(item)
        return done

    def rate(self, count=1000):
        return [item["text"] for item in self.items(count)]


@dataclass
class Study:
    answer: dict
    url: str
    lead: Any
    first: Rater
    second: Rater
    third: Rater

    @property
    def id(self):
        return self.answer["id"]

    @property
    def session(self):
        return AnnotationSession.objects.get(pk=self.id)

    @property
    def page(self):
        return self.url.removeprefix("/api/v1")

    def post(self, path, **body):
        return self.lead.post(self.url + path, body, format="json")

    def patch(self, path="", **body):
        response = self.lead.patch(self.url + path, body, format="json")
        assert response.status_code == 200, response.content

    def ratings(self):
        return self.lead.get(self.url).json()["ratings"]

    def exported(self):
        return [json.loads(line) for line in self.lead.get(self.url + "labels/").getvalue().splitlines()]

    def people(self):
        return {person["name"]: person for person in self.lead.get(self.url + "people/").json()["results"]}

    def finish(self):
        """The three take turns until none gets more. Counts the texts."""
        seen = Counter()
        while turn := [text for rater in (self.first, self.second, self.third) for text in rater.rate(1)]:
            seen.update(turn)
        return seen


# By document, its examples in `set_with_documents`.
DOCUMENTS = {"canary": [0], "harbour": [1, 2, 3], "storm": [4, 5, 6, 7, 8, 9], "notice": [10], "ferry": [11, 12]}


def set_with_documents(documents=DOCUMENTS, name="campaign"):
    names = [document for document, examples in documents.items() for _ in examples]
    return numbered_set(len(names), name) | {f"{name}/documents.txt": lines(names)}
