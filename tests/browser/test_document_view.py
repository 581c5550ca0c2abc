"""Reading and labelling a document as running text."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import drag, point
from tests.fixtures.files import lines, write_folder

TEXTS = {
    "src_en": ["The ferry is late.", "It leaves at nine.", "No dogs."],
    "pred_a": ["Die Fähre ist spät.", "Sie geht um neun.", "Keine Hunde."],
    "pred_b": ["العبارة متأخرة.", "它九点出发。", "犬は不可。"],
    "documents": ["harbour/1", "harbour/1", "notice"],
}


@pytest.fixture(scope="module")
def stored(site, tmp_path_factory):
    files = {f"port/{stem}.txt": lines(each) for stem, each in TEXTS.items()}
    site.run("import", write_folder(tmp_path_factory.mktemp("files"), files), "--task", "mt")


def test_a_segment_is_highlighted_in_every_column_and_can_be_labelled(stored, page):
    page.goto("/tasks/mt/port/documents/")
    page.get_by_role("link", name="harbour/1").click()
    page.wait_for_url("**/documents/read/*")
    current = page.locator(".current .text")

    page.locator("#segment-0 a").focus()
    expect(current).to_have_text([TEXTS[name][0] for name in ("src_en", "pred_a", "pred_b")])
    text = page.locator("[data-text]", has_text="Sie geht")
    text.hover()
    expect(current).to_have_text([TEXTS[name][1] for name in ("src_en", "pred_a", "pred_b")])

    drag(page, point(text, "geht", 0.1), point(text, "t um", 0.9))
    page.locator(".palette-classes button").first.click()
    page.locator(".label-editor").get_by_role("button", name="Save").click()
    expect(page.locator(".change-toast")).to_contain_text("Saved")
    page.reload()
    expect(page.locator(".label-mark")).to_have_text("geht")
