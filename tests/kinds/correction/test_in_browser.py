"""Text correction from an uploaded tree to exported labels."""

import pytest
from playwright.sync_api import expect

from tests.browser.raters import Team
from tests.fixtures.correction import mixed_tree
from tests.fixtures.files import zipped
from tests.fixtures.uploading import preview_and_store


@pytest.mark.exhaustive
def test_each_kind_from_upload_to_an_exported_label(site, page, open_page):
    page.goto("/upload/")
    archive = {"name": "tree.zip", "mimeType": "application/zip", "buffer": zipped(mixed_tree())}
    page.get_by_label("Drop a zip here").set_input_files(archive)
    preview_and_store(page, "t")
    page.get_by_role("link", name="t-wsc", exact=True).click()
    page.get_by_role("link", name="Standings").click()
    ours = page.locator("#standings tbody tr").filter(has_text="ours")
    expect(ours.locator(".score")).to_have_text(["75.00", "50.00", "100.00"])

    ours.get_by_role("link").first.click()
    page.locator("#leaderboard").get_by_role("link", name="ours", exact=True).first.click()
    outputs = page.locator("[data-prediction]")
    expect(outputs).to_have_count(4)
    assert outputs.all_text_contents() == ["This one", "all fi ne", "go home", "isit so"]
    expect(outputs.nth(0).locator(".is-fixed.no-space")).to_be_visible()
    expect(outputs.nth(1).locator(".is-introduced .is-space")).to_be_visible()
    expect(outputs.nth(3).locator(".is-missed.no-space")).to_be_visible()

    team = Team(site)
    for kind, index, label in [
        ("wsc", 1, ("i n", ["wrong_split"])),
        ("sec", 0, ("text", ["wrong_correction"])),
        ("sedw", 2, ("boat", ["overcorrection"])),
        ("seds", 0, ("a tset here", ["missed_error"])),
    ]:
        setup = {"systems": ["ours"], "slice": f"index={index}", "suggestions": True}
        rater = team.start_session(open_page, f"t-{kind}", "dev-notes", **setup)
        rater.keys("Space")
        rater.read_item()
        rater.keys("Enter")
        rater.finished()
        assert rater.exported("text", "classes") == [label]
