"""Charts of many systems with long names, on a phone and as images."""

import pytest
from playwright.sync_api import expect

from tests.fixtures.files import GOOD, POOR, flat_set, write_folder

pytestmark = pytest.mark.exhaustive

NAMES = [f"transformer_big_backtranslated_finetuned_lr0.0005_warmup4000_seed{seed}" for seed in range(10)]
CLIPPED = """plots => plots.flatMap((plot) => {
  const frame = plot.getBoundingClientRect();
  return [...plot.querySelectorAll("svg text")].filter((text) => {
    const { width, left, right, top, bottom } = text.getBoundingClientRect();
    return width && Math.max(frame.left - left, right - frame.right, frame.top - top, bottom - frame.bottom) > 1;
  }).map((text) => text.textContent);
})"""


@pytest.fixture(scope="module", autouse=True)
def ferry(site, tmp_path_factory):
    files = flat_set(**{f"pred_{name}": [*GOOD[: at % 4], *POOR[at % 4 :]] for at, name in enumerate(NAMES)})
    folder = write_folder(tmp_path_factory.mktemp("files"), files)
    site.run("import", folder, "--task", "mt", "--public", "--metrics", "chrf", "--wait")


@pytest.mark.parametrize("path", ["", "stats/", f"compare/?a={NAMES[0]}&b={NAMES[3]}"])
def test_no_label_is_cut_off_on_a_phone(page, path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"/tasks/mt/ferry/{path}")
    expect(page.locator("eh-chart[data-drawn]")).not_to_have_count(0)
    expect(page.locator("#counting, eh-chart:not([data-drawn])")).to_have_count(0)
    assert page.locator(".plot").evaluate_all(CLIPPED) == []


def test_the_legend_shows_and_hides_lines_by_keyboard_and_an_image_says_so(page):
    page.goto("/tasks/mt/ferry/stats/")
    chart = page.locator("eh-chart[data-drawn]", has_text="Sentence chrF distribution")
    expect(chart.locator(".scatterlayer .trace")).to_have_count(8)

    chart.locator(".chart-key").first.press("ArrowLeft")
    page.keyboard.press("Space")
    expect(chart.get_by_role("status")).to_contain_text("9 of 12 shown")
    expect(chart.locator(".scatterlayer .trace")).to_have_count(9)

    with page.expect_download() as download:
        chart.get_by_role("button", name="SVG").click()
    image = download.value.path().read_text()
    assert "9 of 12 series are shown" in image and image.count('class="legendtext"') == 9
