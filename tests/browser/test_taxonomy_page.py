import pytest
from playwright.sync_api import expect

from tests.fixtures.files import flat_set, write_folder


@pytest.mark.exhaustive
def test_a_class_is_moved_and_retired_by_keyboard_while_another_tab_labels(site, page, tmp_path):
    site.run("import", write_folder(tmp_path, flat_set()), "--task", "mt", "--wait")
    page.goto("/tasks/mt/ferry/examples/")
    editing = page.context.new_page()
    editing.goto("/tasks/mt/-/taxonomy/")
    editing.get_by_role("button", name="Move Grammar down").press("Enter")
    expect(editing.get_by_role("heading", name="MQM for mt")).to_be_visible()
    expect(editing.get_by_role("button", name="Move Grammar down")).to_be_focused()
    editing.get_by_role("button", name="Retire Grammar").press("Enter")
    expect(editing.get_by_role("button", name="Restore Grammar")).to_be_focused()

    page.locator("[data-prediction][tabindex]").first.press("Home")
    for key in ("Enter", "g", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".label-list")).to_contain_text(["Grammar"])

    page.reload()
    editor = page.get_by_role("dialog")
    page.get_by_role("button", name="Edit").click()
    editor.get_by_role("button", name="Grammar").click()
    expect(editor.get_by_role("button", name="Grammar")).to_have_count(0)
    expect(editor.get_by_role("button", name="Spelling")).to_be_visible()
