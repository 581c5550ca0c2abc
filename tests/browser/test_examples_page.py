from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.fixtures.files import flat_set, write_folder

pytestmark = pytest.mark.exhaustive


@pytest.fixture(scope="module", autouse=True)
def ferry(site, tmp_path_factory):
    site.run("import", write_folder(tmp_path_factory.mktemp("files"), flat_set()), "--task", "mt", "--public", "--wait")


def numbers(page):
    return page.locator(".line-number")


def test_the_controls_build_a_bookmark_that_shows_the_same_again(open_page):
    page = open_page()
    page.goto("/tasks/mt/ferry/examples/")
    page.get_by_label("Sort by").select_option("chrf")
    page.get_by_label("Of system").select_option("good")
    expect(numbers(page)).to_have_text(["#2", "#1", "#3", "#4"])
    page.get_by_label("Direction").select_option("falling")
    expect(numbers(page)).to_have_text(["#1", "#3", "#4", "#2"])
    page.get_by_label("Gap to system").select_option("poor")
    expect(numbers(page).first).to_have_text("#3")
    page.get_by_role("searchbox").fill("EINEN")
    page.get_by_role("searchbox").press("Enter")
    expect(numbers(page)).to_have_text(["#2"])
    page.get_by_text("All systems").click()
    page.get_by_role("checkbox", name="poor").check()
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".output h3")).to_have_text(["poor"])

    state = {"q": ["EINEN"], "systems": ["poor"], "sort": ["-chrf:good"], "against": ["poor"]}
    assert parse_qs(urlsplit(page.url).query, keep_blank_values=True) == state
    page.reload()
    expect(numbers(page)).to_have_text(["#2"])
    expect(page.get_by_label("Of system")).to_have_value("good")


def test_no_page_is_wider_than_a_phone(open_page):
    page = open_page(viewport={"width": 360, "height": 700})
    for path in ("/", "/tasks/mt/ferry/", "/tasks/mt/ferry/examples/?sort=chrf:good", "/tasks/mt/ferry/compare/"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
