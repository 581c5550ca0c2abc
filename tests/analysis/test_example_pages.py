"""A page of examples is bounded, and whatever it leaves out can be reached from it."""

import json
import math
import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evalhub.analysis import example_pages
from evalhub.api import example_pages as rest_pages
from evalhub.benchmarks.models import Run
from tests.fixtures.files import GOOD, REFERENCES, flat_set
from tests.fixtures.many_systems import graded_set

PAGE = "/tasks/mt/graded/examples/"
REST = "/api/v1/tasks/mt/sets/graded/examples/"
SYSTEMS = [f"run-{number}" for number in range(1, 11)]
EXAMPLES = range(7)


@pytest.fixture
def graded(store):
    return store(graded_set(len(SYSTEMS), len(EXAMPLES)), metrics=["chrf"])


def systems_on(html):
    return list(dict.fromkeys(map(unescape, re.findall(r'data-system="([^"]*)"', html))))


def examples_on(html):
    return [int(position) for position in re.findall(r'<article id="example-(\d+)"', html)]


def link(html, text):
    found = re.search(rf'<a [^>]*href="([^"]*)"[^>]*>{text}', html)
    return found and unescape(found[1])


def outputs_reached(client, query):
    """By following the links to the next page and to the next systems."""
    seen, waiting, visited = set(), [query], set()
    while waiting:
        visited.add(query := waiting.pop())
        html = client.get(PAGE + query).text
        seen |= {(position, system) for position in examples_on(html) for system in systems_on(html)}
        further = (link(html, text) for text in ("Next<", "Next systems", "see all"))
        waiting += [each for each in further if each and each not in {*visited, *waiting}]
    return seen


def test_many_systems_start_with_the_best_few_which_are_no_choice(graded, signed_in):
    html = signed_in("viewer").get(PAGE).text
    assert systems_on(html) == ["run-10", "run-9", "run-8", "run-7", "run-6", "run-5"]
    assert "Showing 6 of 10 systems" in html
    assert link(html, "Leaderboard") == "/tasks/mt/graded/"
    assert not re.search(r'href="[^"]*systems=', html)


def test_the_first_few_stay_while_scores_arrive(store, run_jobs, signed_in):
    store(graded_set(len(SYSTEMS), 2), metrics=["chrf"], score=False)
    client = signed_in("viewer")
    before = client.get(PAGE).text
    run_jobs()
    polled = client.get(PAGE, headers=json.loads(re.search(r"id=\"scoring\".*?hx-headers='(.*?)'", before)[1])).text
    assert systems_on(before) == systems_on(polled) == SYSTEMS[:6]
    assert link(polled, "Show the best by") == PAGE


def test_a_later_page_of_systems_is_redrawn_with_the_same_ones(graded, signed_in):
    kept = " ".join(f"run-{run.pk}" for run in Run.objects.filter(system__name__in=SYSTEMS[:2]))
    html = signed_in("viewer").get(PAGE, {"first_system": 9}, headers={"X-Keep": kept}).text
    assert systems_on(html) == ["run-2", "run-1"]


@pytest.mark.parametrize("query", ["sort=chrf:RUN-1", "q=w&in=output.run-1", "score=chrf:run-1:0..101"])
def test_a_system_that_the_sort_or_a_filter_names_is_among_the_few(graded, signed_in, query):
    assert systems_on(signed_in("viewer").get(f"{PAGE}?{query}").text)[:2] == ["run-1", "run-10"]


def test_a_search_says_where_it_matched_in_systems_that_are_not_shown(graded, signed_in):
    client = signed_in("viewer")
    found = link(client.get(PAGE, {"q": "slip8"}).text, "<bdi>run-1<")
    html = client.get(found).text
    assert systems_on(html) == ["run-1"]
    assert '<mark class="found">slip8</mark>' in html


def test_a_new_session_starts_with_the_same_few(graded, signed_in):
    form = signed_in("manager").get("/tasks/mt/graded/sessions/new/").context["form"]
    assert sorted(form["systems"].value()) == sorted(SYSTEMS[4:])


def test_queries_do_not_grow_with_the_systems_that_are_named(graded, signed_in):
    client, counts = signed_in("viewer"), []
    client.get(PAGE, {"systems": "run-1"})
    for systems in (SYSTEMS[1:3], SYSTEMS[3:]):
        with CaptureQueriesContext(connection) as queries:
            client.get(PAGE, {"systems": systems, "sort": "chrf", "page_size": 200})
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("query", ["", f"?systems={','.join(SYSTEMS)}&page_size=200"])
def test_every_output_is_reached_from_pages_that_fill_up(graded, signed_in, monkeypatch, query):
    for name, limit in {"MOST_SYSTEMS": 7, "MOST_OUTPUTS": 28, "USUAL_BYTES": 12_000, "MOST_BYTES": 12_000}.items():
        monkeypatch.setattr(example_pages, name, limit)
    client = signed_in("viewer")
    assert "This page is full" in client.get(PAGE + query).text
    assert outputs_reached(client, query) == {(position, system) for position in EXAMPLES for system in SYSTEMS}


@pytest.mark.database
def test_long_texts_stay_under_a_megabyte(store, signed_in):
    store(graded_set(10, 3, words=4000), score=False)
    client = signed_in("viewer")
    page = client.get(PAGE)
    assert len(page.content) < 10**6
    assert "because the texts are long" in page.text
    assert len(client.get(PAGE, {"systems": SYSTEMS, "page_size": 200}).content) < 3.2 * 10**6


@pytest.mark.database
@pytest.mark.parametrize(("limit", "value"), [("MOST_OUTPUTS", 35), ("MOST_CHARACTERS", 2000), ("MOST_CHARACTERS", 1)])
def test_rest_refuses_a_size_that_does_not_fit_and_drops_nothing(graded, api, monkeypatch, limit, value):
    client = api("viewer")
    whole = client.get(REST, {"page_size": 1000}).json()["results"]
    assert [row["index"] for row in whole] == list(EXAMPLES)
    monkeypatch.setattr(rest_pages, limit, value)

    refusal = client.get(REST, {"page_size": 1000})
    assert refusal.status_code == 400
    size = int(re.search(r"page_size=(\d+)", refusal.json()["detail"])[1])
    numbers = range(1, math.ceil(len(EXAMPLES) / size) + 1)
    counted = [client.get(REST, {"page_size": size, "page": number}).json() for number in numbers]
    assert [row for page in counted for row in page["results"]] == whole

    for query in ({}, {"page_size": "max"}):
        pages = [client.get(REST, query).json()]
        while pages[-1]["next"]:
            pages.append(client.get(pages[-1]["next"]).json())
        assert len(pages) > 1 and [row for page in pages for row in page["results"]] == whole


def selected(html, control):
    options = re.search(rf'<select id="{control}".*?</select>', html, re.DOTALL)[0]
    return [unescape(value) for value in re.findall(r'<option value="([^"]*)"[^>]* selected', options)]


@pytest.mark.parametrize(("name", "number"), [("poor", 2), ("org:a,b@c", 1)])
def test_the_sort_controls_show_the_version_that_is_sorted_by(store, signed_in, name, number):
    for outputs in (GOOD, REFERENCES):
        store(flat_set(**{"pred_poor": None, f"pred_{name}": outputs}))
    typed, version = f"{name.upper()}@{number}", f"{name}@{number}"
    html = signed_in("viewer").get("/tasks/mt/ferry/examples/", {"sort": f"-CHRF:{typed}", "against": typed}).text
    assert [selected(html, each) for each in ("sort-key", "sort-system", "against")] == [["chrf"], [version], [version]]
    assert version in systems_on(html)


def test_examples_sort_by_a_score_that_only_an_earlier_version_has(eval_set, store, api):
    sent = {"system": "poor", "metric": "qe:v2", "values": [3, 1, 4, 2]}
    assert api("manager").post("/api/v1/tasks/mt/sets/ferry/scores/", sent, format="json").status_code < 300
    store(flat_set(pred_poor=GOOD))
    rows = api("viewer").get("/api/v1/tasks/mt/sets/ferry/examples/", {"sort": "qe:v2:poor@1"}).json()["results"]
    assert [row["index"] for row in rows] == [1, 3, 0, 2]
