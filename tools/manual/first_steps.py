"""The steps of the first tutorial in a browser, for its pictures and for the test of its text."""

import re
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

TUTORIAL = Path(__file__).resolve().parents[2] / "docs" / "tutorials" / "first-steps.md"

# It is called at each thing that the reader looks at, with the name of its picture, if any, and the parts to show.
Look = Callable[..., None]


def walk(page: Page, password: str, look: Look) -> None:
    """The site has the demo, scored and otherwise untouched."""
    page.goto("/")
    look()
    page.get_by_role("link", name="Sign in", exact=True).click()
    _sign_in(page, password)
    look("home")
    page.get_by_role("link", name="Read the leaderboard").click()
    _await_charts(page)
    look("leaderboard", page.locator(".topbar"), page.locator("eh-chart").first)
    _compare(page, look)
    _label(page, look)
    _export(page, look)
    _upload(page, look)


def _sign_in(page: Page, password: str) -> None:
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator(".site-menu summary")).to_have_text("admin")


def _await_charts(page: Page) -> None:
    expect(page.locator("eh-chart .main-svg").first).to_be_visible()


def _open_tab(page: Page, name: str) -> None:
    tab = page.locator(".tabs").get_by_role("link", name=name, exact=True)
    tab.click()
    expect(tab).to_have_attribute("aria-current", re.compile("."))
    page.wait_for_load_state()


def _compare(page: Page, look: Look) -> None:
    _open_tab(page, "Compare")
    look("differences", page.locator(".list-head", has_text="leads by most").first, page.locator(".diff").first)
    look("verdict", page.locator(".filters"), page.locator(".card", has=page.locator(".verdict")))
    for menu, choice, part in (
        ("Second system", "flan-t5-small", "b=flan-t5-small"),
        ("First system", "flan-t5-base", "a=flan-t5-base"),
        ("Filter by tag", "idiom (12)", "tag=idiom"),
    ):
        page.get_by_label(menu).select_option(label=choice)
        expect(page).to_have_url(re.compile(part))
    expect(page.locator(".verdict")).to_contain_text("tied")
    look()


def _label(page: Page, look: Look) -> None:
    _open_tab(page, "Examples")
    example = page.locator("article.example").first
    output = example.locator("[data-text]", has_text="ein Stück Kuchen")
    example.evaluate("example => example.scrollIntoView()")
    page.mouse.dblclick(*_middle_of(output, "Kuchen"))
    editor = page.get_by_role("dialog", name="Label")
    for name in ("Major", "Mistranslation"):
        editor.get_by_role("button", name=name).click()
    look("label-editor", example, editor)
    editor.get_by_role("button", name="Save").click()
    expect(editor).to_have_count(0)
    expect(output.locator(".label-mark")).to_have_text("Kuchen")
    look()


def _middle_of(text: Locator, word: str) -> list[float]:
    return text.evaluate(
        """(element, word) => {
          const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
          while (nodes.nextNode() && !nodes.currentNode.data.includes(word));
          const start = nodes.currentNode.data.indexOf(word);
          range.setStart(nodes.currentNode, start);
          range.setEnd(nodes.currentNode, start + word.length);
          const { x, y, width, height } = range.getBoundingClientRect();
          return [x + width / 2, y + height / 2];
        }""",
        word,
    )


def _export(page: Page, look: Look) -> None:
    _open_tab(page, "Leaderboard")
    page.locator(".chip", has_text="Tag: idiom").click()
    expect(page.locator("#leaderboard")).to_contain_text("50.01")
    for name in ("CSV", "LaTeX"):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).first.click()
        assert "t5-small" in download.value.path().read_text()
    look()


def _upload(page: Page, look: Look) -> None:
    table = TUTORIAL.read_text().partition("<<'END'\n")[2].partition("END\n")[0]
    page.get_by_role("link", name="Upload", exact=True).click()
    chooser = page.get_by_label("Drop a zip here")
    expect(chooser).to_be_attached()
    page.wait_for_load_state()
    look()
    chooser.set_input_files({"name": "my-set.csv", "mimeType": "text/csv", "buffer": table.encode()})
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.get_by_role("heading", name="Check the upload")).to_be_visible()
    page.wait_for_load_state()
    look("upload")
    page.get_by_role("button", name="Store and score").click()
    expect(page.locator("#leaderboard .score")).to_have_count(4)
    look()
