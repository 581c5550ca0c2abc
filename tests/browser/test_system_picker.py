from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import drag, point, press
from tests.fixtures.files import write_folder
from tests.fixtures.many_systems import graded_set

pytestmark = pytest.mark.exhaustive


@pytest.fixture(scope="module", autouse=True)
def graded(site, tmp_path_factory):
    folder = write_folder(tmp_path_factory.mktemp("files"), graded_set(14, 2, words=200))
    site.run("import", folder, "--task", "mt", "--metrics", "chrf", "--wait")


def state(page):
    return parse_qs(urlsplit(page.url).query)


def test_the_first_few_do_not_become_a_choice(page):
    page.goto("/tasks/mt/graded/examples/")
    page.get_by_label("Plain text").check()
    page.wait_for_url("**plain=1")
    assert state(page) == {"plain": ["1"]}


def test_systems_are_chosen_from_the_keyboard(page):
    page.goto("/tasks/mt/graded/examples/")
    page.locator("#systems").press("Enter")
    page.get_by_role("button", name="Clear").press("Enter")
    search = page.get_by_label("Find a system")
    search.fill("RUN-1")
    expect(page.locator(".picker").get_by_role("checkbox")).to_have_count(6)
    search.press("Enter")
    search.fill("3")
    for key in ("ArrowDown", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#example-0 .output h3")).to_have_text(["run-13", "run-1"])
    assert state(page) == {"systems": ["run-13", "run-1"]}


def test_typing_on_a_long_select_searches_it(page):
    page.goto("/tasks/mt/graded/compare/?a=run-2&b=run-3")
    page.get_by_label("Second system").focus()
    page.keyboard.type("run-1")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(6)
    page.keyboard.press("Enter")
    page.wait_for_url("**b=run-1*")
    assert state(page)["b"] == ["run-1"]
    expect(page.get_by_label("Second system")).to_be_focused()


def test_long_outputs_stand_in_one_row_and_unfold_together(page):
    page.goto("/tasks/mt/graded/examples/?index=0")
    page.locator(".output").first.get_by_role("button", name="Show all").click()
    expect(page.locator(".output .fold.open")).to_have_count(6)
    assert len({output.bounding_box()["y"] for output in page.locator(".output").all()}) == 1
    assert page.evaluate("document.documentElement.scrollWidth === innerWidth")


def test_a_label_over_a_search_mark_in_the_last_column_counts_the_stored_text(page):
    page.goto("/tasks/mt/graded/examples/?index=1&q=D21X")
    text = page.locator(".output .text").last
    expect(text.locator("mark.found")).to_have_text("d21x")
    text.locator("mark.found").scroll_into_view_if_needed()
    text.evaluate("text => text.closest('.outputs').scrollTo({left: 9999})")
    drag(page, point(text, "word21x1", 0.2), point(text, "1x1 word22", 0.8))
    press(page, "m", "Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator(".label-list li")).to_have_count(1)

    (label,) = page.request.get("/api/v1/tasks/mt/sets/graded/labels/").json()["results"]
    assert (label["text"], label["start"]) == ("word21x1", text.text_content().index("word21x1"))
    expect(text.locator("mark.found")).to_have_text("d21x")
