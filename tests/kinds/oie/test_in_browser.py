import json

import pytest
from playwright.sync_api import expect

from tests.fixtures.files import write_folder
from tests.fixtures.oie import news


@pytest.fixture(scope="module", autouse=True)
def sets(site, tmp_path_factory):
    files = news() | news(name="keys")
    site.run("import", write_folder(tmp_path_factory.mktemp("files"), files), "--task", "ie", "--public", "--wait")


def test_a_new_gold_relation_changes_recall_and_a_labelled_argument_is_exported(page, open_page):
    watcher = open_page()
    watcher.goto("/tasks/ie/news/dashboard/?measure=r")
    recall = watcher.locator("#strategies tr", has_text="keen").locator("[data-column=exact_r] .score")
    expect(recall).to_have_text("75.00")

    page.goto("/tasks/ie/news/examples/")
    example = page.locator("#example-1")
    example.get_by_role("button", name="Add new OIE relation").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("option", name="the").drag_to(dialog.get_by_role("option", name="radio"))
    dialog.get_by_role("button", name="Predicate", exact=True).click()
    for word in ("turned", "off"):
        dialog.get_by_role("option", name=word).click()
    dialog.get_by_label("Words of object").fill("by Bo")
    dialog.get_by_role("button", name="Save").click()
    added = example.locator(".gold-column .tuple").nth(1)
    expect(added.locator(".part")).to_have_text(["the radio", "turned off", "by Bo"])
    added.hover()
    expect(example.locator(".sentence .is-predicate")).to_have_text(["turned", "off"])
    expect(recall).to_have_text("60.00")
    expect(watcher.locator(".set-head")).to_contain_text("gold revision 2")

    expect(page.locator("#scoring")).to_have_count(0)
    example.locator("[data-system=keen] .false .part", has_text="loud").click()
    for name in ("Uninformative", "Wrong"):
        dialog.get_by_role("checkbox", name=name, exact=True).check()
    dialog.get_by_label("Comment").fill("Not <b>said</b>")
    dialog.get_by_role("button", name="Save").click()
    expect(example.locator(".tuple-label")).to_contain_text("Not <b>said</b>")
    page.get_by_text("Export tuples").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="keen as JSONL").click()
    (label,) = json.loads(download.value.path().read_text().splitlines()[1])["relations"][1]["labels"]
    assert (label["part"], label["classes"]) == ("object", ["uninformative", "wrong"])

    expect(watcher.locator("#scoring")).to_have_count(0)
    bars = watcher.locator("eh-chart[data-drawn]", has_text="Suggested errors: counts")
    bars.locator(".trace").first.locator(".point").nth(3).click(force=True)
    expect(watcher.locator(".tuple.wanted .part")).to_have_text(["the radio", "is", "loud"])


@pytest.mark.provokes("status of 409")
def test_the_keyboard_confirms_promotes_edits_and_undoes_and_a_stale_edit_is_caught(page, site):
    page.goto("/tasks/ie/keys/examples/?systems=keen&index=1")
    gold, label = page.locator(".gold-column .tuple-words"), page.locator(".tuple-label .label-class")
    page.locator("[data-system] .tuple").first.focus()

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("ArrowDown", "Enter")
    expect(label).to_have_text("Wrong")
    press("u")
    expect(label).to_have_text("Uninformative")
    press("Control+z")
    expect(label).to_have_text("Wrong")
    press("+")
    expect(gold).to_have_count(2)
    press("Control+z")
    expect(gold).to_have_count(1)

    token = site.run("token", "admin").stdout.strip()
    key = site.json("tasks/ie/sets/keys/relations/?index=1", token)["results"][0]["key"]
    press("ArrowUp", "ArrowUp", "Enter")
    expect(page.get_by_role("dialog").get_by_role("option", name="Bo")).to_be_focused()
    change = {"version": 1, "predicate": "switched off"}
    assert page.request.patch(
        f"/api/v1/tasks/ie/sets/keys/relations/{key}/", data=change, headers={"Authorization": f"Token {token}"}
    ).ok
    press("Shift+ArrowRight", "o", "ArrowRight", "ArrowRight", "Space", "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("admin changed this relation to (Bo; switched off; the radio)")
    press("Enter")
    expect(gold).to_have_text("Bo 😀 turned off radio")

    page.get_by_role("button", name="History").click()
    page.get_by_role("dialog").get_by_role("button", name="Restore").last.click()
    expect(gold).to_have_text("Bo turned off the radio")
    page.locator(".gold-column .tuple").press("Delete")
    expect(gold).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(gold).to_have_text("Bo turned off the radio")
