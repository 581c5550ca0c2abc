"""The queue of a session of whole documents, through the routes of the rating page and through `next/`."""

import json
import random
from collections import Counter
from itertools import groupby

import pytest

from annotations.models import Assignment
from evalhub.benchmarks.models import Example
from tests.annotations.sessions.helpers import (
    RATERS,
    SYSTEMS,
    abandon,
    example_of,
    label,
    outputs,
    set_with_documents,
    system_of,
)

DOCUMENTS = {"harbour": [0, 1, 2], "ferry": [3, 4]}
REAL = outputs(range(5))


@pytest.fixture
def start(start, store):
    store(set_with_documents(DOCUMENTS), score=False)
    store(set_with_documents({"harbour": [0, 1, 2]}, "one"), score=False)
    return lambda **changes: start(**{"set": "campaign", "whole_documents": True, **changes})


def held(rater, **body):
    return rater.client.post(rater.url + "documents/", body, format="json").json()["items"]


def claimed(name):
    own = Assignment.objects.filter(rater__user__username=name, state="open").order_by("order")
    return list(own.values_list("predictions__text", flat=True))


def test_next_gives_each_document_system_by_system_and_in_reading_order(start):
    items = start().first.items()
    pages = [list(page) for _, page in groupby(items, key=lambda item: item["document"]["id"])]
    assert [[example_of(item["text"]) for item in page] for page in pages] == [[0, 1, 2]] * 3 + [[3, 4]] * 3
    assert all(len({system_of(item["text"]) for item in page}) == 1 for page in pages)
    assert sorted(item["text"] for item in items) == REAL
    assert items[-1]["document"] | {"id": 0} == {"id": 0, "name": "ferry", "segment": 1, "segments": 2}


@pytest.mark.database
def test_every_document_of_a_system_gets_its_raters_and_none_is_split(start):
    study = start(overlap=2)
    assert study.finish() == dict.fromkeys(REAL, 2)
    assert study.ratings() == {"wanted": 30, "done": 30, "claimed": 0}
    rated = Assignment.objects.values_list("rater", "predictions__run", "position")
    sizes = Counter((rater, run, position < 3) for rater, run, position in rated)
    assert all(size == (3 if is_first else 2) for (_, _, is_first), size in sizes.items())
    assert not study.session.unclaimed_work.exists()


def test_one_document_is_claimed_at_a_time_and_it_names_no_system(start):
    study = start()
    (document,) = held(study.first)
    assert len(document["segments"]) == study.ratings()["claimed"] == 3
    assert not any(name in json.dumps(document) for name in (*SYSTEMS, "reference 0"))
    assert len(held(study.first, ahead=True, have=[document["id"]])) == 1
    assert study.ratings()["claimed"] == 6
    assert study.second.client.get(f"{study.url}documents/{document['id']}/").status_code == 404


def test_an_abandoned_document_goes_whole_to_another_and_late_work_brings_all_of_it_back(start):
    study = start(set="one", systems=SYSTEMS[:1])
    (document,) = held(study.first)
    assert study.second.next() is None
    abandon("rater1")
    assert study.second.rate() == outputs(range(3), 1)
    assert study.first.save(document["segments"][1], [label()]).status_code == 200
    assert claimed("rater1") == outputs(range(3), 1)
    study.first.rate()
    assert study.ratings() == {"wanted": 3, "done": 3, "claimed": 0}


def test_the_rest_of_a_half_submitted_document_is_rated_with_all_of_it_in_view(start):
    study = start(set="one", systems=SYSTEMS[:1])
    study.first.rate(1)
    abandon("rater1")
    (document,) = held(study.second)
    assert len(document["segments"]) == 2
    assert all(text in document["html"] for text in outputs(range(3), 1))
    assert study.second.rate() == outputs([1, 2], 1)


def test_a_document_that_comes_back_has_its_number_and_its_drafts(start):
    study = start(set="one", systems=SYSTEMS[:1])
    (document,) = held(study.first)
    study.first.save(document["segments"][0], no_errors=True)
    study.first.save(document["segments"][1], [label()], no_errors=True)
    study.patch(state="closed")
    study.patch(state="open")
    (again,) = held(study.first)
    assert again["id"] == document["id"]
    drafts = [(len(each["draft"]["labels"]), "no_errors" in each["draft"]) for each in again["segments"]]
    assert drafts == [(0, True), (1, False), (0, False)]
    assert study.ratings() == {"wanted": 3, "done": 0, "claimed": 3}


@pytest.mark.database
def test_a_document_is_submitted_whole_or_not_at_all(start):
    study = start(set="one", systems=SYSTEMS[:1], protocol="esa")
    (document,) = held(study.first)

    def submit(rater, *scores):
        work = [
            {"id": each["id"], "version": 1, "labels": [], "response": {"score": score}, "submit": True}
            for each, score in zip(document["segments"], scores, strict=True)
        ]
        return rater.client.put(f"{study.url}documents/{document['id']}/", {"segments": work}, format="json")

    assert submit(study.second, 1, 2, 3).status_code == 404
    assert submit(study.first, 1, 2, 101).status_code == 400
    assert study.ratings()["done"] == 0
    assert [submit(study.first, 1, 2, 3).json()["progress"]["done"] for _ in range(2)] == [3, 3]
    assert submit(study.first, 1, 2, 4).json()["code"] == "stale"


def test_reassigned_and_excluded_work_moves_in_whole_documents(start):
    study = start(set="one", systems=SYSTEMS[:2])
    study.first.rate(3)
    study.first.next()
    unfinished = claimed("rater1")
    assert study.post("people/rater1/reassign/", to="rater2").json()["to_person"] == 3
    assert (claimed("rater1"), claimed("rater2")) == ([], unfinished)
    study.patch("people/rater1/", excluded=True)
    assert sorted(study.third.rate() + unfinished) == outputs(range(3), 2)


def test_a_session_keeps_its_documents_when_those_of_the_set_change(start):
    study = start(systems=SYSTEMS[:1])
    Example.objects.update(document="all in one")
    assert [item["document"]["segments"] for item in study.first.items()] == [3, 3, 3, 2, 2]


def test_a_pair_keeps_its_sides_throughout_a_document(start):
    items = start(protocol="pairwise").first.items(preferred=0)
    sides = {(item["document"]["id"], *map(system_of, item["texts"])) for item in items}
    assert (len(items), len(sides)) == (15, 6)


def test_a_check_is_a_whole_document_with_a_damaged_segment_and_counts_in_no_score(start):
    team = {"annotators": ["rater1", "rater2"], "overlap": 2}
    study = start(protocol="esa", options={"spans": False}, systems=SYSTEMS[:1], check_share=1, **team)
    pages, totals = {}, []
    while item := study.first.next():
        pages.setdefault(item["document"]["id"], []).append(item["text"] in REAL)
        totals.append(sum(study.first.client.get(study.url).json()["progress"].values()))
        study.first.submit(item, score=80 if item["text"] in REAL else 20)
    assert sorted((len(page), page.count(False)) for page in pages.values()) == [(2, 0), (2, 1), (3, 0), (3, 1)]
    assert totals[0] == 5, "The total must not tell whether the first document is a check."
    study.second.items(score=80)
    results = {name: (each["checks_passed"], each["checks_failed"]) for name, each in study.people().items()}
    assert results == {"rater1": (2, 0), "rater2": (0, 2)}
    assert study.ratings() == {"wanted": 10, "done": 10, "claimed": 0}
    assert study.lead.get(study.url + "report/").json()["systems"][SYSTEMS[0]]["score"] == 80


@pytest.mark.exhaustive
@pytest.mark.parametrize("seed", range(3))
def test_whatever_happens_meanwhile_each_segment_ends_with_its_raters(start, seed):
    study, chance = start(systems=SYSTEMS[:2], overlap=2, check_share=0.5), random.Random(seed)
    raters = dict(zip(RATERS, (study.first, study.second, study.third), strict=True))
    steps = [
        lambda name: raters[name].rate(chance.randint(1, 4)),
        lambda name: held(raters[name], ahead=True),
        abandon,
        lambda name: study.post(f"people/{name}/reassign/", to=chance.choice([None, *RATERS])),
        lambda name: study.post("extend/", systems=SYSTEMS),
        lambda name: [study.patch(state=state) for state in ("closed", "open")],
    ]
    for step in chance.choices(steps, [4, 3, 2, 2, 1, 1], k=15):
        step(chance.choice(RATERS))
    study.post("extend/", systems=SYSTEMS)
    study.finish()
    ratings = Assignment.objects.filter(purpose="rating", state="submitted")
    assert Counter(ratings.values_list("predictions__text", flat=True)) == dict.fromkeys(REAL, 2)
    pages = set(Assignment.objects.values_list("rater", "page", "predictions__run", "purpose"))
    assert len({(rater, page) for rater, page, *_ in pages}) == len(pages)
