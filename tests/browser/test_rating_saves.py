"""Whatever happens to the page or its connection, no work is lost and none is doubled."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser.raters import Team
from tests.fixtures.files import GOOD, flat_set, write_folder
from tests.fixtures.server import wait_until

DRAFTS = "**/draft/"


@pytest.fixture(scope="module")
def team(site, tmp_path_factory):
    site.run("import", write_folder(tmp_path_factory.mktemp("files"), flat_set()), "--task", "mt")
    return Team(site)


@pytest.fixture
def rater(team, open_page):
    return team.start_session(open_page, "mt", "ferry", systems=["good"])


@pytest.mark.provokes("ERR_INTERNET_DISCONNECTED")
def test_work_goes_on_without_a_connection_and_arrives_when_it_is_back(rater):
    rater.page.context.set_offline(True)
    rater.keys("ArrowRight g Enter")
    expect(rater.output).to_have_text(GOOD[1])
    rater.keys("ArrowRight m 2 Enter")
    rater.unsaved()
    expect(rater.page.get_by_role("alert")).to_contain_text("kept in this browser")
    rater.page.context.set_offline(False)
    assert rater.exported("example", "text", "severity") == [(0, "Die", "minor"), (1, "Bring", "major")]


@pytest.mark.provokes("ERR_FAILED")
@pytest.mark.intercepts
def test_unsent_work_outlasts_its_page(rater):
    rater.page.route(DRAFTS, lambda route: route.abort())
    rater.keys("ArrowRight g Enter ArrowRight m")
    rater.unsaved()
    rater.page.close()
    later, asked, held = replace(rater, page=rater.page.context.new_page()), [], []

    def overtake_the_items(route):
        """The server reads the second item before its label arrives, and the page gets that answer afterwards."""
        if route.request.url.endswith("/items/") and not asked:
            asked.append((route, route.fetch()))
        elif "Bring" in route.request.post_data:
            held.append(route)
        else:
            route.continue_()

    later.page.route("**/api/v1/**", overtake_the_items)
    later.page.goto(f"/sessions/{rater.session}/label/")
    wait_until(lambda: later.page.title() and asked and held)
    held[0].continue_()
    later.saved()
    ((route, answer),) = asked
    route.fulfill(response=answer)
    later.page.unroute_all()
    expect(later.output).to_have_text(GOOD[1])
    expect(later.rows).to_contain_text(["Bring"])
    later.no_errors()
    assert later.exported("example", "text") == [(0, "Die"), (1, "Bring")]


@pytest.mark.provokes("ERR_FAILED")
@pytest.mark.intercepts
def test_a_save_whose_answer_is_lost_is_not_doubled(rater):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    rater.page.route(DRAFTS, lose_the_answer, times=2)
    rater.keys("ArrowRight g")
    rater.unsaved()
    rater.keys("2 ArrowRight m Enter")
    assert rater.exported("text", "severity") == [("Die", "major"), ("Fähre", "minor")]
    expect(rater.page.locator("#notices")).to_be_hidden()


def test_a_reload_in_the_middle_of_a_comment_keeps_it(rater):
    rater.keys("ArrowRight g . t y p o")
    rater.page.reload()
    expect(rater.rows).to_contain_text(["typo"])


def test_a_double_click_or_press_submits_one_item(rater):
    rater.read_item()
    rater.page.get_by_role("button", name="No errors").dblclick()
    expect(rater.output).to_have_text(GOOD[1])
    # The page's clock stands still, so that a slow machine cannot part the two presses.
    rater.keys("ArrowRight g")
    rater.page.evaluate("() => { const now = performance.now(); performance.now = () => now; }")
    rater.keys("Shift+Enter Shift+Enter")
    expect(rater.output).to_have_text(GOOD[2])
    assert rater.lead_reads()["ratings"]["done"] == 2


@pytest.mark.provokes("status of 409")
def test_a_stale_tab_shows_the_newer_work_and_can_add_its_own(rater):
    newer = rater.other_tab()
    newer.keys("ArrowRight g")
    newer.saved()
    rater.keys("End p")
    expect(rater.page.get_by_role("alert")).to_contain_text("changed in another tab")
    expect(rater.rows).to_have_count(1)
    expect(rater.rows).to_contain_text(["Grammar"])
    rater.page.get_by_role("button", name="Add my changes").click()
    rater.no_errors()
    assert rater.exported("text") == [("Die",), (".",)]


@pytest.mark.provokes("status of 409")
def test_a_stale_tab_cannot_call_a_submitted_item_free_of_errors(rater):
    newer = rater.other_tab()
    newer.keys("ArrowRight g Enter")
    newer.saved()
    rater.no_errors()
    expect(rater.page.get_by_role("alert")).to_contain_text("changed in another tab")
    assert rater.exported("text") == [("Die",)]


@pytest.mark.provokes("status of 409")
def test_work_done_during_a_pause_counts_after_it(rater):
    rater.lead_sends(method="PATCH", state="paused")
    rater.keys("ArrowRight g Enter")
    expect(rater.page.get_by_text("counts once it is open again")).to_be_visible()
    assert rater.exported("text") == []
    rater.lead_sends(method="PATCH", state="open")
    assert rater.exported("text") == [("Die",)]
