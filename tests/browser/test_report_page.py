import re

import pytest
from playwright.sync_api import expect

from tests.fixtures.files import lines

pytestmark = pytest.mark.exhaustive

ERRORS = [("Accuracy/Mistranslation", "Major"), ("Fluency/Grammar", "Minor"), ("Other", "Minor")]


@pytest.fixture(scope="module", autouse=True)
def ratings(site, tmp_path_factory):
    file = tmp_path_factory.mktemp("files") / "rated.tsv"
    rows = (
        f"A\td\t{n}\t{n}\tr1\tSource {n}\t<v>Wort</v> {n}\t{kind}\t{severity}"
        for n, (kind, severity) in enumerate(ERRORS, 1)
    )
    file.write_text(lines(rows))
    site.run("import", file, "--task", "mt", "--wait")


@pytest.mark.parametrize("layer", ["barlayer", "polarlayer"])
def test_a_bar_and_a_point_of_the_radar_open_their_examples(page, layer):
    page.goto("/sessions/1/report/")
    second_class = page.locator(f"[data-drawn] .{layer} .point").nth(1)
    second_class.hover(force=True)
    expect(page.locator(".hovertext")).to_be_visible()
    second_class.click(force=True)

    expect(page).to_have_url(re.compile(r"/examples/\?session=1&systems=A&label=fluency%3AA$"))
    expect(page.get_by_text("Source 2")).to_be_visible()
    expect(page.get_by_text("Source 1")).to_have_count(0)
