"""The same keys do the same on the examples page, on the rating page and in Open IE's sentence view."""

import string

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import press
from tests.browser.raters import Team
from tests.fixtures.files import flat_set, write_folder
from tests.fixtures.oie import news
from tests.fixtures.server import wait_until

pytestmark = pytest.mark.exhaustive


@pytest.fixture(scope="module")
def team(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    site.run("import", write_folder(folder / "text", flat_set()), "--task", "mt", "--wait")
    site.run("import", write_folder(folder / "tuples", news()), "--task", "ie", "--wait")
    return Team(site)


def open_examples(team, open_page, task, eval_set, system, index):
    """The page with the focus on its first place, and a function that reads the labels that the server has."""
    page = open_page("admin", team.site.password)
    page.goto(f"/tasks/{task}/{eval_set}/examples/?systems={system}&index={index}")
    page.locator(":is([data-text], [data-pick])[tabindex]").first.focus()

    def stored():
        labels = team.site.json(f"tasks/{task}/sets/{eval_set}/labels/", team.token)["results"]
        return [label for label in labels if label["example"] == index and label["annotator"] == "admin"]

    return page, stored


def open_output(team, open_page, index):
    return open_examples(team, open_page, "mt", "ferry", "good", index)


def open_tuples(team, open_page, index):
    return open_examples(team, open_page, "ie", "news", "keen", index)


def open_rating(team, open_page, index):
    rater = team.start_session(open_page, "mt", "ferry", systems=["good"], slice=f"index={index}")
    draft = f"/api/v1/assignments/{rater.page.locator('#rating-page').get_attribute('data-item')}/draft/"
    return rater.page, lambda: rater.page.request.get(draft).json()["draft"]["labels"]


def expect_stored(stored, *expected):
    """Each of `expected` is a label's text, classes, severity and comment."""
    fields = ("text", "classes", "severity", "comment")
    wait_until(lambda: sorted(tuple(label[name] for name in fields) for label in stored()) == sorted(expected))


@pytest.mark.parametrize(
    ("start", "words", "under_m", "under_u"),
    [
        (open_output, ["Die", "Fähre", "legt"], "mistranslation", "untranslated"),
        (open_rating, ["Die", "Fähre", "legt"], "mistranslation", "untranslated"),
        (open_tuples, ["Ann", "sold", "the car"], "missing", "uninformative"),
    ],
)
def test_the_same_keys_select_label_move_delete_and_undo(team, open_page, start, words, under_m, under_u):
    page, stored = start(team, open_page, 0)
    rows = page.locator(".label-list li:not(.deleted)")

    def keys(*pressed):
        press(page, *pressed)
        expect(page.get_by_role("dialog")).to_have_count(0)

    keys("ArrowRight", "m", "2", ".", "o", "k", "Enter")
    keys("ArrowRight", "/", *under_u[:4], "Enter", ".", "Enter")
    first, second = (words[0], [under_m], "major", "ok"), (words[1], [under_u], "minor", "")
    expect_stored(stored, first, second)

    keys("ArrowRight", "=", ".", "Enter")
    moved = (words[2], *second[1:])
    expect_stored(stored, first, moved)

    for key, word in (("[", words[0]), ("]", words[2])):
        keys(key)
        expect(page.locator(".label-list [aria-current] q")).to_have_text(word)
    for key, left in (("Delete", [first]), ("Control+z", [first, moved]), ("Control+Shift+z", [first])):
        keys(key)
        expect(rows).to_have_count(len(left))
        expect_stored(stored, *left)

    keys("?")
    expect(page.locator("#keys:popover-open")).to_contain_text("[previous label")
    keys("Escape")
    expect(page.locator("#keys:popover-open")).to_have_count(0)


@pytest.mark.parametrize("start", [open_output, open_rating])
def test_the_same_keys_select_a_character_and_missing_content(team, open_page, start):
    page, stored = start(team, open_page, 3)

    press(page, ",", "Home", "c", ".", "Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    press(page, "-", "o", ".", "Enter")

    expect_stored(stored, ("F", ["source_issue"], "minor", ""), ("", ["omission"], "minor", ""))


def test_no_command_takes_a_key_that_a_taxonomy_may_have(page):
    page.goto("/")
    script = """async (keys) => {
      const { commandOf, commandsFor } = await import("/static/js/labels/keys.js");
      const all = commandsFor(new Proxy({}, { get: () => true }));
      return keys.filter((key) => commandOf({ key, code: "", target: document.body }, all));
    }"""

    assert page.evaluate(script, [*string.ascii_lowercase, *string.digits, ","]) == [","]
