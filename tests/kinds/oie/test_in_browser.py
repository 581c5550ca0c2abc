import json

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import press
from tests.fixtures.files import write_folder
from tests.fixtures.oie import news
from tests.fixtures.server import wait_until

pytestmark = pytest.mark.exhaustive


@pytest.fixture(scope="module", autouse=True)
def sets(site, tmp_path_factory):
    files = news() | news(name="keys") | news(name="replaced")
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
        dialog.get_by_role("button", name=name, exact=True).click()
    dialog.get_by_label("Comment").fill("Not <b>said</b>")
    dialog.get_by_role("button", name="Save").click()
    expect(example.locator(".tuple .label-list li")).to_contain_text("Not <b>said</b>")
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
    gold, label = page.locator(".gold-column .tuple-words"), page.locator(".label-list .label-class")
    page.locator("[data-system] .tuple").first.focus()

    press(page, "ArrowDown", "Space")
    expect(label).to_have_text("Wrong")
    press(page, "u")
    expect(label).to_have_text("Uninformative")
    press(page, "Control+z")
    expect(label).to_have_text("Wrong")
    press(page, "+")
    expect(gold).to_have_count(2)
    press(page, "Control+z")
    expect(gold).to_have_count(1)
    press(page, "Control+Shift+z")
    expect(gold).to_have_count(2)
    press(page, "Control+z")
    expect(gold).to_have_count(1)

    token = site.run("token", "admin").stdout.strip()
    key = site.json("tasks/ie/sets/keys/relations/?index=1", token)["results"][0]["key"]
    press(page, "ArrowUp", "ArrowUp", "Enter")
    expect(page.get_by_role("dialog").get_by_role("option", name="Bo")).to_be_focused()
    change = {"version": 1, "predicate": "switched off"}
    assert page.request.patch(
        f"/api/v1/tasks/ie/sets/keys/relations/{key}/", data=change, headers={"Authorization": f"Token {token}"}
    ).ok
    press(page, "Shift+ArrowRight", "o", "ArrowRight", "ArrowRight", "Space", "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("admin changed this relation to (Bo; switched off; the radio)")
    press(page, "Enter")
    expect(gold).to_have_text("Bo 😀 turned off radio")

    page.get_by_role("button", name="History").click()
    page.get_by_role("dialog").get_by_role("button", name="Restore").last.click()
    expect(gold).to_have_text("Bo turned off the radio")
    page.locator(".gold-column .tuple").press("Delete")
    expect(gold).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(gold).to_have_text("Bo turned off the radio")


@pytest.mark.intercepts
def test_keys_pressed_before_a_class_is_saved_go_on_with_the_same_label(page):
    page.goto("/tasks/ie/keys/examples/?systems=wordy&index=0")
    held = []
    page.route("**/classify/", lambda route: held.append(route))
    page.locator("[data-system] .tuple").first.focus()

    press(page, "b", "2", "Enter")
    wait_until(lambda: page.title() and held)
    held[0].continue_()

    expect(page.get_by_role("dialog")).to_have_count(0)
    labels = page.request.get("/api/v1/tasks/ie/sets/keys/labels/").json()["results"]
    own = [(label["classes"], label["severity"]) for label in labels if label["system"] == "wordy"]
    assert own == [(["wrong_boundaries"], "major")]


def test_a_label_on_a_relation_that_has_left_the_gold_is_still_listed(page):
    page.goto("/tasks/ie/keys/examples/?systems=keen&index=2")
    page.locator(".tuple.missed").hover()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".tuple.missed .label-class")).to_have_text("Missing")

    press(page, "ArrowUp", "Delete")

    expect(page.get_by_role("list", name="Other labels")).to_contain_text("(Cy; left; town)")


def test_a_visitor_goes_through_tuples_and_their_parts_with_the_arrow_keys(open_page):
    page = open_page()
    page.goto("/tasks/ie/news/examples/?systems=keen&index=0")
    page.locator(".gold-column .tuple").first.focus()

    press(page, "ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight")

    expect(page.locator("[data-system] .part", has_text="bought")).to_be_focused()


def test_a_deleted_label_leaves_the_list_when_a_new_one_takes_its_tuple(page):
    page.goto("/tasks/ie/replaced/examples/?systems=keen&index=1")
    labels = page.locator(".label-list .label-class")
    page.locator("[data-system] .tuple").first.focus()
    press(page, "ArrowDown", "w")
    expect(labels).to_have_text(["Wrong"])
    press(page, "Delete")
    expect(page.locator(".label-list .deleted")).to_have_count(1)

    press(page, "u")

    expect(labels).to_have_text(["Uninformative"])


def test_keys_pressed_the_moment_that_new_scores_are_drawn_all_count(page):
    page.goto("/tasks/ie/news/examples/?systems=keen&index=0")
    page.locator("[data-system] .tuple").first.focus()
    # A real key press cannot be aimed at the first moment after the results are replaced.
    script = """(keys) => new Promise((done) => {
      const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", key));
      const pressAll = () => done(keys.forEach((key) => press({ key, bubbles: true, cancelable: true })));
      document.addEventListener("htmx:afterSwap", () => setTimeout(pressAll), { once: true });
      htmx.ajax("GET", location.href, { target: "#results", select: "#results", swap: "outerHTML" });
    })"""

    page.evaluate(script, ["ArrowRight", "ArrowRight"])

    expect(page.locator(".part:focus")).to_have_text("sold")
