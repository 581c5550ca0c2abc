"""Folds, turns and Markdown in the browser, and the offsets of labels that are made in them."""

import pytest
from playwright.sync_api import expect

from scoring.formats.messages import as_source
from tests.browser.gestures import drag, point, press
from tests.browser.raters import Team
from tests.fixtures.answers import CHAT, LONG_ANSWER, OLD, STORE_ON_A_SITE

pytestmark = pytest.mark.exhaustive

EXAMPLES = "/tasks/llm/chats/examples/"


@pytest.fixture(scope="module", autouse=True)
def team(site):
    site.installation.shell(STORE_ON_A_SITE)
    site.scores("llm", "chats", site.run("token", "admin").stdout.strip())
    return Team(site)


def span_of(text, words):
    return text.index(words), text.index(words) + len(words), words


def shows(fold, words):
    _, height = point(fold.locator(".fold-window"), words)
    box = fold.locator(".fold-window").bounding_box()
    return box["y"] < height < box["y"] + box["height"]


def test_an_answer_folds_to_its_start_and_a_prompt_to_its_question(page):
    page.goto(EXAMPLES)
    prompt, answer = page.locator("#example-1 .fold").all()
    expect(page.locator("#example-0").get_by_role("button", name="Show all")).to_have_count(0)
    assert (shows(prompt, "40 + 2"), shows(prompt, "0 + 1")) == (True, False)
    assert (shows(answer, "Adding"), shows(answer, "walrus")) == (True, False)

    prompt.get_by_role("button", name="Show all").press("Enter")
    expect(prompt.get_by_role("button", name="Show less")).to_have_attribute("aria-expanded", "true")
    assert shows(prompt, "0 + 1")
    answer.locator("[data-text]").focus()
    assert shows(answer, "walrus")
    press(page, "Tab", "Space")
    assert not shows(answer, "walrus")


def test_labels_count_the_stored_text_and_are_not_folded_away(page):
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.goto(f"{EXAMPLES}?index=1")
    output = page.locator(f"[data-system='{OLD}']")
    text = output.locator("[data-text]")
    for first, last in (("his**", "ef add"), ("eturn", "um>"), ("alrus", "ays")):
        drag(page, point(text, first), point(text, last))
        press(page, "m", "Enter")
        expect(page.get_by_role("dialog")).to_have_count(0)

    rows = page.request.get("/api/v1/tasks/llm/sets/chats/labels/").json()["results"]
    marked = ["this** function:\r\n\r\n```python\r\ndef", "return a + b  # <sum", "walrus says"]
    assert [(row["start"], row["end"], row["text"]) for row in rows] == [span_of(LONG_ANSWER, each) for each in marked]
    page.reload()
    expect(output.get_by_role("button", name="Show less")).to_be_visible()

    page.get_by_label("Markdown").check()
    expect(output.locator("td")).to_have_text(["40", "2"])
    assert "markdown=1" in page.url
    expect(output.locator(".label-list li")).to_have_count(3)
    expect(page.locator("[data-text], .example img")).to_have_count(0)
    output.locator("strong").first.dblclick()
    press(page, "m", "Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert page.request.get("/api/v1/tasks/llm/sets/chats/labels/").json()["results"] == rows


def test_a_link_in_the_folded_part_opens_the_fold_when_it_takes_the_focus(page):
    page.goto(f"{EXAMPLES}?index=1&markdown=1")
    page.get_by_role("link", name="manual").focus()
    expect(page.locator(".output").get_by_role("button", name="Show less")).to_be_visible()


def test_a_rater_reads_markdown_and_keeps_the_stored_text_to_mark(team, open_page):
    page = team.start_session(open_page, "llm", "chats", slice="index=1", systems=[OLD]).page
    expect(page.locator(".formatted table")).to_be_hidden()
    page.get_by_label("Markdown").check()

    expect(page.locator(".formatted table")).to_be_visible()
    expect(page.get_by_role("group", name="Output")).to_be_visible()


def test_a_rater_labels_across_turns(team, open_page):
    rater = team.start_session(open_page, "llm", "chats", slice="index=0", systems=[OLD])
    source = rater.page.get_by_role("group", name="Source")
    expect(source.locator(".turn")).to_have_count(4)
    drag(rater.page, point(source, "ust one"), point(source, "ile."))
    rater.read_item()
    rater.keys("m Enter")
    rater.finished()

    assert rater.exported("start", "end", "text") == [span_of(as_source(CHAT)[0], "Just one.\n\nassistant: The Nile")]
