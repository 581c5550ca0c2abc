"""A search gives the same examples on every page and route, whichever systems are chosen."""

import pytest

from evalhub.benchmarks.models import System
from tests.fixtures.files import GOOD, POOR, flat_set

PAGE, SET = "/tasks/mt/ferry/", "/api/v1/tasks/mt/sets/ferry/"


@pytest.fixture
def three_systems(store):
    """`Boot` is in the outputs of `poor` for example 0, of `third` for example 1, and of `good@1` for example 2."""
    store(flat_set(pred_good=[*GOOD[:2], "Boot", GOOD[3]], pred_third=[GOOD[0], "Boot", *POOR[2:]]))
    return store(flat_set())


def indexes(client, query):
    return [row["index"] for row in client.get(f"{SET}examples/?{query}").json()["results"]]


def test_every_page_and_route_has_the_same_slice(three_systems, signed_in):
    manager = signed_in("manager")
    tabs = ["", "examples/", "versions/", "stats/", "ngrams/", "labels/", "sessions/new/"]
    pages = [f"{tab}?systems=good" for tab in tabs] + ["compare/?a=good&b=good@1", "compare/?a=good&b=poor"]
    for page in pages:
        assert manager.get(f"{PAGE}{page}&q=boot").context["selection"].mask.tolist() == [1, 1, 0, 0], page
    for route in ("scores/?systems=poor", "versions/?systems=good", "stats/?systems=good", "compare/?a=good&b=poor"):
        assert manager.get(f"{SET}{route}&q=boot").json()["examples"] == 2, route
    assert "ferry, 2 examples" in manager.get(f"{PAGE}?systems=good&q=boot&format=latex").text


def test_a_tag_and_a_session_get_the_slice_that_was_shown(three_systems, api):
    manager = api("manager")
    assert manager.post(f"{SET}tags/?q=boot&systems=good", {"name": "boats"}).json()["examples"] == 2
    study = {"name": "Boats", "task": "mt", "set": "ferry", "systems": ["good"], "slice": "q=boot"}
    assert manager.post("/api/v1/sessions/", study, format="json").status_code == 201
    assert three_systems.sessions.get(name="Boats").positions == [0, 1]


@pytest.mark.parametrize(("field", "expected"), [("outputs", [0, 1]), ("output.third", [1]), ("output.good@1", [2])])
def test_a_search_may_name_whose_outputs_it_looks_at(three_systems, api, field, expected):
    assert indexes(api("viewer"), f"q=boot&in={field}&systems=poor") == expected


def test_a_search_finds_nothing_in_outputs_that_the_visitor_may_not_see(three_systems, api):
    System.objects.filter(name="third").update(published=False)
    assert indexes(api("manager"), "q=boot") == [0, 1]
    assert indexes(api("viewer"), "q=boot") == [0]
    assert api("viewer").get(f"{SET}examples/?q=boot&in=output.third").status_code == 400
