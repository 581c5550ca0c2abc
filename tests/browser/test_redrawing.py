"""A page that redraws itself waits for a click that has begun, and for an open menu."""

import pytest
from playwright.sync_api import expect

from tests.fixtures.files import write_folder
from tests.fixtures.media import media_set, silence
from tests.fixtures.oie import news
from tests.fixtures.server import Installation


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """It has no workers, so scores arrive only with `import --wait`."""
    with Installation(tmp_path_factory.mktemp("home")).serve("--no-workers") as running:
        yield running


def wait_for_news(page):
    """By the time that the page asks for itself again, it has had the first answer."""
    # Playwright hands over earlier events during the next call, and those must not count.
    page.title()
    for _ in range(2):
        page.wait_for_event("request", lambda request: request.url == page.url)


def test_a_click_outlasts_new_scores(page, site, tmp_path):
    importing = ("import", write_folder(tmp_path, news()), "--task", "scored")
    site.run(*importing)
    page.goto("/tasks/scored/news/examples/?index=0")
    page.get_by_role("button", name="History").hover()

    page.mouse.down()
    site.run(*importing, "--wait")
    wait_for_news(page)
    page.mouse.up()

    expect(page.get_by_role("dialog", name="History")).to_be_visible()
    expect(page.locator("#scoring")).to_have_count(0)


def test_an_open_menu_outlasts_a_change_of_the_gold(page, site, tmp_path):
    site.run("import", write_folder(tmp_path, news()), "--task", "edited", "--wait")
    page.goto("/tasks/edited/news/examples/?index=2")
    page.get_by_text("Export tuples").click()

    relation = {"example": 2, "predicate": "left", "arguments": ["Cy"]}
    with page.expect_request_finished(lambda request: request.url == page.url):
        site.json("tasks/edited/sets/news/relations/", site.run("token", "admin").stdout.strip(), data=relation)
    # A redraw that did not wait would be made before a later request is answered.
    page.evaluate("fetch('/healthz').then((response) => response.text())")

    expect(page.locator(".gold-column .tuple")).to_have_count(1)
    expect(page.get_by_role("link", name="keen as JSONL")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".gold-column .tuple")).to_have_count(2)


@pytest.mark.exhaustive
def test_audio_plays_on_while_scores_arrive(page, site, tmp_path):
    importing = ("import", write_folder(tmp_path, media_set(silence(600))), "--task", "talks")
    site.run(*importing)
    page.goto("/tasks/talks/ferry/examples/")
    player = page.get_by_label("clips/0.wav")
    expect(player).to_have_js_property("duration", 600)
    player.press("Space")
    player.evaluate("audio => { audio.currentTime = 100 }")
    expect(page.locator("#scoring")).to_have_count(1)

    site.run(*importing, "--wait")

    expect(page.locator("#scoring")).to_have_count(0)
    expect(player).to_be_focused()
    assert player.evaluate("audio => !audio.paused && audio.currentTime >= 100")
