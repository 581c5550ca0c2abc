import pytest
from playwright.sync_api import expect

from tests.fixtures.files import GOOD, flat_set, write_folder
from tests.fixtures.tiers import exhaustive

pytestmark = pytest.mark.exhaustive

MARKUP = "<a href='x'>b<br>%{y}"


@pytest.fixture(scope="module", autouse=True)
def ferry(site, tmp_path_factory):
    folder = write_folder(tmp_path_factory.mktemp("files"), flat_set(**{f"pred_{MARKUP}": [*GOOD[:3], "Ja."]}))
    site.run("import", folder, "--task", "mt", "--public", "--wait")


def systems(page):
    return page.locator("#leaderboard tbody th")


def test_a_heading_sorts_and_a_second_click_reverses(page):
    page.goto("/tasks/mt/ferry/")
    page.get_by_role("link", name="chrF", exact=True).click()
    expect(systems(page)).to_have_text(["good", MARKUP, "poor"])
    page.get_by_role("link", name="chrF", exact=True).click()
    expect(systems(page)).to_have_text(["poor", MARKUP, "good"])


def test_best_is_bold_and_worst_is_underlined_italics(page):
    page.goto("/tasks/mt/ferry/")
    scores = page.locator("#leaderboard [data-metric=bleu] .score")
    expect(scores.first).to_have_css("font-weight", "750")
    expect(scores.last).to_have_css("font-style", "italic")
    expect(scores.last).to_have_css("text-decoration-line", "underline")


def test_markup_in_a_system_name_stays_text_in_the_chart(page):
    page.goto("/tasks/mt/ferry/")
    expect(page.locator("eh-chart[data-drawn] .ytick")).to_have_text(["good", MARKUP, "poor"])
    expect(page.locator(".plot a")).to_have_count(0)


@pytest.mark.parametrize(("button", "start"), [("PNG", b"\x89PNG"), exhaustive("SVG", b"<svg")])
def test_the_chart_leaves_as_an_image(page, button, start):
    page.goto("/tasks/mt/ferry/")
    with page.expect_download() as download:
        page.locator("eh-chart[data-drawn]").get_by_role("button", name=button).click()
    assert download.value.path().read_bytes().startswith(start)


def test_a_filter_is_a_bookmark_and_back_undoes_it(page, site):
    page.goto("/tasks/mt/ferry/")
    page.get_by_label("Filter by tag").select_option("travel")
    expect(page).to_have_url(f"{site.url}/tasks/mt/ferry/?tag=travel")
    expect(page.locator(".chips")).to_contain_text("2 of 4 examples")
    page.go_back()
    expect(page.locator(".chips")).to_have_count(0)


def test_the_api_browser_lists_the_routes_without_outside_requests(page):
    page.goto("/api/v1/schema/")
    expect(page.get_by_text("/api/v1/tasks/{task}/sets/{set}/scores/")).to_have_count(2)  # GET and POST
