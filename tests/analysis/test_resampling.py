"""The unit of resampling and the mean over tags, on pages, over REST and in files."""

import csv
import html
import re

import pytest

from evalhub.importing.services import import_datasets
from tests.fixtures.campaigns import OVER_DOMAINS, PLAIN, campaign

PAGE, SET = "/tasks/mt/stories/", "/api/v1/tasks/mt/sets/stories/"


@pytest.fixture
def add(task, run_jobs):
    def store(**changes):
        import_datasets(task=task, datasets=[campaign(**changes)], user=None)
        run_jobs()

    return store


@pytest.fixture
def viewer(add, signed_in):
    add()
    return signed_in("viewer")


def width(estimate):
    return estimate["high"] - estimate["low"]


def rates(systems):
    return {name: own["wer"]["score"] for name, own in systems.items()}


def link(page, pattern):
    return html.unescape(re.search(pattern, page)[1])


def test_every_route_resamples_by_document_unless_asked_otherwise(viewer):
    routes = {
        "scores/?": lambda answer: answer["systems"]["talker"]["wer"],
        "tags/?": lambda answer: answer["tags"]["talk"]["systems"]["talker"],
        "compare/?a=steady&b=talker": lambda answer: answer,
        "versions/?": lambda answer: answer["systems"]["talker"][0]["scores"]["wer"],
    }
    for route, pick in routes.items():
        by_document, by_example = (viewer.get(SET + route + more).json() for more in ("", "&resample=example"))
        assert (by_document["resample"], by_example["resample"]) == ("document", "example")
        assert "unit:document" in by_document["test_signature"]
        # A fifth as many independent units make an interval about √5 times as wide.
        assert width(pick(by_document)) > 1.8 * width(pick(by_example)), route
    assert viewer.get(f"{SET}scores/?resample=page").status_code == 400


def test_pages_and_files_name_the_unit_and_links_keep_it(viewer):
    assert "resampled by document" in viewer.get(f"{PAGE}?format=latex").text
    assert {row["resampled_by"] for row in csv.DictReader(viewer.get(f"{PAGE}?format=csv").text.splitlines())} == {
        "document"
    }
    compare = link(viewer.get(f"{PAGE}?resample=example").text, r'href="([^"]*/compare/[^"]*)"')
    assert "are resampled by example." in viewer.get(compare).text


def test_few_documents_are_passed_over_and_too_few_give_no_verdict(add, signed_in):
    add(documents=6)
    viewer = signed_in("viewer")
    assert "by example, as the set has fewer than 20 documents" in viewer.get(PAGE).text
    answer = viewer.get(f"{SET}scores/?resample=document").json()
    assert (answer["systems"]["steady"]["wer"]["low"], answer["ranks"]) == (None, {})
    reason = "at least 8 documents, and there are only 6"
    assert reason in answer["resample_note"]
    for page in ("?", "?format=latex&", "compare/?"):
        text = viewer.get(f"{PAGE}{page}resample=document").text
        assert reason in text and "statistically tied on" not in text and r"$\approx$" not in text


def test_the_mean_over_tags_ranks_otherwise_and_keeps_the_plain_mean_beside_it(viewer):
    answer = viewer.get(f"{SET}scores/?average=news,talk").json()
    assert list(answer["systems"]) == ["steady", "talker"]
    assert (rates(answer["systems"]), rates(answer["plain"])) == (pytest.approx(OVER_DOMAINS), pytest.approx(PLAIN))
    gap = viewer.get(f"{SET}compare/?a=steady&b=talker&average=news,talk").json()
    assert gap["low"] < gap["delta"] == pytest.approx(OVER_DOMAINS["steady"] - OVER_DOMAINS["talker"])
    first, _ = csv.DictReader(viewer.get(f"{PAGE}?average=news,talk&format=csv").text.splitlines())
    assert (float(first["wer"]), float(first["wer_plain"])) == pytest.approx((OVER_DOMAINS["steady"], PLAIN["steady"]))
    assert "mean over the tags news, talk" in viewer.get(f"{PAGE}?average=news,talk&format=latex").text


def test_one_click_takes_the_mean_over_the_domains(viewer):
    query = link(viewer.get(PAGE).text, r'id="usual-tags" href="([^"]+)"')
    page = viewer.get(PAGE + query).text
    assert page.index("31.25") < page.index("33.33") < page.index("37.50")
    assert "By the plain mean the difference is 4.17" in viewer.get(f"{PAGE}compare/{query}").text


def test_a_slice_that_lacks_a_tag_has_no_mean(viewer):
    assert "no example here has the tag" in viewer.get(f"{PAGE}?average=news,talk&tag=news").text
    for address in (f"{SET}scores/?tag=news", f"{PAGE}?tag=news&format=csv", f"{SET}scores/?average=sport"):
        assert viewer.get(f"{address}&average=news,talk").status_code == 400


def test_hidden_references_allow_no_mean_over_tags(viewer, task):
    task.sets.update(hidden_references=True)
    assert viewer.get(f"{SET}scores/").status_code == 200
    assert viewer.get(f"{SET}scores/?average=news").status_code == 403


def test_the_mean_says_when_a_tag_has_few_documents(add, signed_in):
    add(documents=9)
    viewer, query = signed_in("viewer"), "?average=news,talk&resample=document"
    note = "the tag news counts as much as any other, but has only 3 scored documents"
    for address in (PAGE, f"{PAGE}compare/", f"{PAGE}head-to-head/", "/tasks/mt/-/standings/"):
        assert note in viewer.get(address + query).text, address
        assert note in viewer.get(f"{address}{query}&format=latex").text, address
    assert "counts as much" not in viewer.get(f"{PAGE}?average=news,talk&resample=example").text


def test_a_set_says_how_many_documents_it_has(viewer):
    assert "120 examples · 24 documents" in viewer.get(PAGE).text


def test_the_least_number_of_documents_is_named_only_where_an_interval_is_missing(add, signed_in):
    # The news are 7 of the 21 documents.
    add(documents=21)
    viewer, note = signed_in("viewer"), "An interval needs at least 8 scored documents"
    assert viewer.get(PAGE).text.count(note) == 1 and note in viewer.get(f"{SET}tags/?format=latex").text
    assert note not in viewer.get(f"{PAGE}?format=latex").text
