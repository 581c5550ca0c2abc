"""Pages and routes of sets with many systems or versions: queries, size, order and exports."""

import csv
import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evalhub.analysis import leaderboard, tag_scores, versions
from evalhub.benchmarks import caching, tasks
from evalhub.importing.services import import_datasets
from scoring.data import Dataset, Example, Output, SystemOutputs
from tests.fixtures import two_sets
from tests.fixtures.files import GOOD, REFERENCES, SOURCES, flat_set
from tests.fixtures.oie import KEEN, news

PAGE, REST = "/tasks/mt/ferry/", "/api/v1/tasks/mt/sets/ferry/"
TEXT_PAGES = [
    *("/", "/tasks/mt/", "/tasks/mt/-/standings/", "/tasks/mt/-/head-to-head/", "/jobs/", "/api/v1/tasks/mt/scores/"),
    *(PAGE + each for each in ("", "?autorank=all", "compare/", "head-to-head/", "agreement/", "stats/", "ngrams/")),
    *(PAGE + each for each in ("runs/", "scores/", "versions/", "versions/?index=0", "stats/?index=0")),
    *(REST + each for each in ("scores/", "tags/", "runs/", "versions/", "versions/?index=0", "stats/")),
]


def cold_queries(client, addresses):
    counts = {}
    for address in addresses:
        caching._entries.clear()
        with CaptureQueriesContext(connection) as queries:
            assert client.get(address).status_code == 200, address
        counts[address] = len(queries)
    return counts


def add_runs(task, numbers, mark=""):
    """Every other one lacks its last output."""
    examples = [
        Example((source,), (reference,), ("all",)) for source, reference in zip(SOURCES, REFERENCES, strict=True)
    ]
    dataset = Dataset("ferry", "generation", examples, [], ("en",), ("A",), metrics=("wer", "cer"))
    for number in numbers:
        outputs = [Output(f"{text} {number}{mark}") for text in GOOD]
        dataset.systems.append(SystemOutputs(f"run-{number}", outputs if number % 2 else [*outputs[:-1], None]))
    import_datasets(task=task, datasets=[dataset], user=None)


def test_more_systems_and_versions_cost_no_more_queries(task, run_jobs, signed_in):
    client, counts = signed_in("manager"), []
    add_runs(task, [1, 2])
    run_jobs()
    for numbers, mark in (([1, 4], "b"), ([1, 3, 6], "c")):
        add_runs(task, numbers, mark)
        while_scoring = cold_queries(client, [PAGE, REST + "scores/"])
        run_jobs()
        counts.append((while_scoring, cold_queries(client, TEXT_PAGES)))
    assert client.get(REST + "scores/").json()["partial"] == ["run-2", "run-4", "run-6"]
    assert counts[1][0] == counts[0][0]
    assert counts[1][1] == counts[0][1]


def test_more_systems_cost_the_dashboards_of_open_ie_no_more_queries(store, signed_in, people):
    client, task = signed_in("manager"), tasks.create_task(name="ie", kind="oie", creator=people["manager"])
    addresses = ["/tasks/ie/news/", "/tasks/ie/news/dashboard/", "/tasks/ie/-/dashboard/"]
    store(news(), into=task, reuse=False)
    few = cold_queries(client, addresses)
    store(news(third=KEEN[:1], fourth=KEEN[1:]), into=task)
    assert cold_queries(client, addresses) == few


def test_systems_sets_and_tags_are_listed_in_natural_order(store, api, signed_in):
    names, client = ["n2", "n10"], api("viewer")
    tags = [names[at % 2] for at in range(len(GOOD))]
    for name in names:
        store(flat_set(name, pred_good=None, pred_poor=None, pred_n10=GOOD, pred_n2=GOOD, tag_topic=tags), score=False)
    assert [each["slug"] for each in client.get("/api/v1/tasks/mt/sets/").json()["results"]] == names
    assert [each["system"] for each in client.get("/api/v1/tasks/mt/sets/n2/runs/").json()["results"]] == names
    assert list(client.get("/api/v1/tasks/mt/sets/n2/scores/?sort=-system").json()["systems"]) == names[::-1]
    assert list(signed_in("viewer").get("/tasks/mt/n2/").context["selection"].tag_counts) == names
    assert [each.eval_set.slug for each in signed_in("viewer").get("/tasks/mt/").context["sets"]] == names


@pytest.fixture
def viewer(store, signed_in):
    """`able` and `b&b_50%` are tied, and `poor` is behind both. `able` has a second version."""
    files = two_sets.files("south")
    store(files)
    store(files | {"campaign/south/pred_able.txt": files["campaign/south/pred_able.txt"].replace("wrong", "wrung")})
    return signed_in("viewer")


def test_exports_carry_ranks_ties_and_versions_after_their_other_columns(viewer):
    def export(query):
        return viewer.get(f"/api/v1/tasks/mt/sets/south/scores/?{query}").text

    header, *rows = csv.reader(export("format=csv").splitlines())
    assert header[:7] == ["system", "wer", "wer_low", "wer_high", "cer", "cer_low", "cer_high"]
    assert header[7:] == ["best_rank", "worst_rank", "cluster", "tied_with", "tied_with_best", "version"]
    assert [row[7:] for row in rows] == [
        ["1", "2", "1", "b&b_50%", "", "2"],
        ["1", "2", "1", "able", "wer; cer", "1"],
        ["3", "3", "2", "", "", "1"],
    ]
    assert "1--2 & able (v2) &" in export("format=latex")
    assert "% able is tied with b&b_50%.\n" in export("format=latex")
    assert "\nable (v2) &" in export("format=latex&ranks=false")
    assert "\n1--2 & able@2 &" in export("format=latex&systems=able@2,able@1")


@pytest.mark.parametrize(
    ("query", "tested"),
    [
        ("against=able@2", {"b&b_50%", "poor"}),
        ("against=able&systems=able@2,able@1", {"able@1"}),
        ("against=able@1", set()),
    ],
)
def test_a_baseline_is_found_by_either_name_of_its_version(viewer, query, tested):
    systems = viewer.get(f"/api/v1/tasks/mt/sets/south/scores/?{query}").json()["systems"]
    assert {name for name, own in systems.items() if "p_value" in own["wer"]} == tested


def test_many_systems_take_the_rows_by_tag_and_those_with_versions_lead_their_chart(
    task, run_jobs, signed_in, monkeypatch
):
    monkeypatch.setattr(tag_scores, "_MOST_ABREAST", 2)
    monkeypatch.setattr(versions, "SHOWN_AT_FIRST", 2)
    add_runs(task, [1, 3, 5])
    add_runs(task, [3], " and more")
    run_jobs()
    viewer = signed_in("viewer")
    by_tag = viewer.get(PAGE + "?index=0").text.partition('id="tag-scores"')[2].partition("</table>")[0]
    assert re.findall(r'<th scope="row"><bdi>(.*?)<', by_tag) == ["run-1", "run-5", "run-3"]
    lines = viewer.get(PAGE + "versions/").context["history"].chart().lines
    assert [name for name, _ in lines] == ["run-3", "run-1", "run-5"]


def test_a_wide_leaderboard_fetches_ties_and_shows_tags_for_its_first_systems(store, signed_in, monkeypatch):
    monkeypatch.setattr(leaderboard, "_MOST_TIES_LISTED", 10)
    monkeypatch.setattr(tag_scores, "SYSTEMS_SHOWN", 2)
    files = two_sets.files("south")
    store(files | {f"campaign/south/pred_copy{n}.txt": files["campaign/south/pred_able.txt"] for n in range(3)})
    viewer = signed_in("viewer")
    page = viewer.get("/tasks/mt/south/?against=poor")
    assert "compare/?" not in page.text
    query = html.unescape(re.search(r'hx-get="([^"]*ties=able)"', page.text)[1])
    listed = re.findall(r">([^<>]+)</a>", viewer.get(f"/tasks/mt/south/{query}").text)
    assert listed == ["b&amp;b_50%", "copy0", "copy1", "copy2"]
    assert page.context["by_tag"].systems == ["able", "copy0", "poor"]
    assert "compares 3 of the 6 systems" in page.text
