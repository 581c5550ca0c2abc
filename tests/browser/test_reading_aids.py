"""Real workers with a real model, and a stand-in for Google. The link to Google is read, never followed."""

import json

import pytest
from playwright.sync_api import expect

from tests.fixtures.files import GOOD, SOURCES, flat_set, write_folder
from tests.fixtures.google import refusal, running_google, translated
from tests.fixtures.neural import SMALL_BERT
from tests.fixtures.server import Installation, wait_until


@pytest.fixture(scope="module")
def google():
    with running_google() as server:
        yield server


@pytest.fixture(scope="module")
def site(tmp_path_factory, google):
    installation = Installation(tmp_path_factory.mktemp("home"))
    installation.env |= google.env
    with installation.serve() as running:
        folder = write_folder(tmp_path_factory.mktemp("files"), flat_set())
        running.run("import", folder, "--task", "mt", "--public", "--lang", "de")
        yield running


@pytest.mark.exhaustive
def test_token_similarity_finds_the_one_wrong_word(page, site, tmp_path):
    config = {"ferry/__cfg__.json": json.dumps({"metrics": ["bert_score"], "options": {"bert_score": SMALL_BERT}})}
    site.run("import", write_folder(tmp_path, flat_set() | config), "--task", "neural", "--public", "--lang", "de")
    site.scores("neural", "ferry")
    page.goto("/tasks/neural/ferry/examples/?systems=good")
    page.get_by_label("Token similarity").check()
    shaded = page.locator("#example-1 .similarity p").first

    expect(shaded).to_have_text(GOOD[1])
    tokens = shaded.locator(".token").evaluate_all(
        "all => all.map(token => [parseInt(token.title), token.textContent])"
    )
    assert min(tokens)[1] in "dicken"
    expect(page.locator("#example-0 .similarity .token").first).to_have_attribute("title", "100 with “Die”")


@pytest.mark.intercepts
def test_a_click_translates_in_place_also_after_a_refusal_and_a_redraw_keeps_it(page, google):
    google.scripted[1] = refusal(403, "Daily Limit Exceeded")
    page.goto("/tasks/mt/ferry/examples/")
    example = page.locator("#example-2")
    expect(example.get_by_role("link", name="Open in Google Translate")).to_have_attribute("target", "_blank")
    assert google.requests == []

    example.get_by_role("button", name="Translate").click()
    expect(example).to_contain_text("daily quota is used up")
    example.get_by_role("button", name="Translate").click()

    expect(example.locator(".translated dd")).to_have_text(translated(SOURCES[2]))
    assert google.texts == [SOURCES[2]] * 2

    # An update of the results is still on its way when a search replaces them.
    held = []
    page.route("**/examples/?late", lambda route: held.append(route))
    late = "{ target: '#results', select: '#results', swap: 'outerHTML' }"
    page.evaluate(f"() => {{ window.late = htmx.ajax('GET', '?late', {late}); }}")
    page.get_by_role("searchbox", name="Search").fill(SOURCES[2])
    page.keyboard.press("Enter")
    expect(page.locator(".example")).to_have_count(1)
    wait_until(lambda: page.title() and held)[0].continue_()
    page.evaluate("window.late")
    expect(example.locator(".translated dd")).to_have_text(translated(SOURCES[2]))
