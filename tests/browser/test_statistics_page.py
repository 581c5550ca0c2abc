import re

import pytest
from playwright.sync_api import expect

from tests.fixtures.files import flat_set, write_folder
from tests.fixtures.tiers import exhaustive

pytestmark = pytest.mark.exhaustive

SOURCES = ["the cat and the cat", "bathe cats", "word " * 40, "I saw the cat."]


@pytest.fixture(scope="module", autouse=True)
def ferry(site, tmp_path_factory):
    site.run("import", write_folder(tmp_path_factory.mktemp("files"), flat_set(src_en=SOURCES)), "--task", "mt")


def test_an_ngram_leads_to_its_examples_which_become_a_tag(page):
    page.goto("/tasks/mt/ferry/ngrams/")
    page.locator("[data-table='2-grams']").get_by_role("link", name="the cat", exact=True).click()
    expect(page.locator(".example .line-number")).to_have_text(["#1", "#4"])
    page.get_by_text("Save as tag").click()
    page.get_by_label("Name of the tag").fill("cats")
    page.get_by_role("button", name="Tag 2 examples").click()
    expect(page.locator(".chips")).to_contain_text("Tag: cats")
    expect(page.locator(".example .line-number")).to_have_text(["#1", "#4"])


def settled(page):
    page.goto("/tasks/mt/ferry/stats/")
    expect(page.locator("#scoring, #counting")).to_have_count(0)


def test_a_chart_gives_hints_zooms_and_leaves_as_zoomed(page):
    def exported_ticks():
        with page.expect_download() as download:
            chart.get_by_role("button", name="SVG").click()
        return [
            float(tick) for tick in re.findall(r'class="xtick"><text[^>]*>([\d.]+)<', download.value.path().read_text())
        ]

    settled(page)
    chart = page.locator("eh-chart[data-drawn][data-name=Lengths]")
    chart.locator(".scatterlayer .trace").first.locator(".point").nth(40).hover(force=True)
    expect(chart.locator(".hovertext")).to_contain_text("40 tokens: 1")
    assert max(exported_ticks()) == 40

    area = chart.locator(".nsewdrag").bounding_box()
    page.mouse.move(area["x"] + 5, area["y"] + 5)
    page.mouse.down()
    page.mouse.move(area["x"] + area["width"] / 4, area["y"] + area["height"] - 5, steps=5)
    page.mouse.up()
    expect(chart.locator(".xtick").last).not_to_have_text("40")
    assert 5 <= max(exported_ticks()) <= 10


@pytest.mark.parametrize(
    ("button", "row"), [("CSV", "Source en,4,0,52,"), exhaustive("LaTeX", "Source en & 4 & 0 & 52 &")]
)
def test_a_table_is_copied(page, button, row):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    settled(page)
    table = page.locator("[data-table=counts]")
    table.get_by_role("button", name=button).click()
    expect(table.get_by_role("button", name="Copied")).to_be_visible()
    assert row in page.evaluate("navigator.clipboard.readText()")
