"""A click in the gold editor adds or removes that word, and nothing else."""

import pytest
from playwright.sync_api import expect

from tests.fixtures.files import write_folder
from tests.fixtures.oie import tabbed

HOMES = "32.7 % of all homes were sold and 15.7 % had a guest ."
SONG = "They play `` Time '' , the fifth song from the album ."
PRICES = "The U.S. didn't pay 3,000 one-year fees at 10:30, 他们说."
GOLD = [
    (HOMES, "had", "15.7 % of all homes", "a guest"),
    (SONG, "is the fifth song from", "`` Time ''", "the album"),
    (PRICES, "pay", "The U.S", "fees"),
    ("Ann left Rome , Italy .", "left", "Ann", "Rome Italy"),
    ("Bo left Oslo in May .", "left", "Bo", "L: Oslo", "T: in May", "C: Cy said"),
    ("Di sold just the old car .", "sold", "Di", "[the old] car"),
]


@pytest.fixture(scope="module", autouse=True)
def gold(site, tmp_path_factory):
    folder = write_folder(tmp_path_factory.mktemp("files"), {"words/gold.carb.tsv": tabbed(GOLD)})
    site.run("import", folder, "--task", "editing", "--wait")


def edit(page, index, part):
    page.goto(f"/tasks/editing/words/examples/?index={index}")
    page.locator(".gold-column .tuple").first.press("Enter")
    page.get_by_role("dialog").get_by_role("button", name=part, exact=True).click()
    return page.get_by_label(f"Words of {part.lower()}")


def click(page, *words):
    for word in words:
        page.get_by_role("listbox").get_by_role("option", name=word, exact=True).last.click()


def test_an_implied_word_outlives_clicks_and_is_saved(page):
    words = edit(page, 1, "Predicate")

    click(page, "from")
    expect(words).to_have_value("is the fifth song")
    click(page, "from", "fifth")
    expect(words).to_have_value("is the song from")
    page.get_by_role("button", name="Save").click()

    expect(page.locator(".gold-column .part")).to_have_text(["`` Time ''", "is the song from", "the album"])


def test_words_keep_an_order_that_is_not_the_sentences(page):
    words = edit(page, 0, "Subject")
    expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_have_text(
        ["of", "all", "homes", "15.7", "%"]
    )

    click(page, "all")
    expect(words).to_have_value("15.7 % of homes")
    click(page, "were")
    expect(words).to_have_value("15.7 % of homes were")
    click(page, "all", "were")
    expect(words).to_have_value("15.7 % of all homes")
    page.get_by_role("button", name="Save").click()

    expect(page.get_by_text("Nothing has changed.")).to_be_visible()


def test_typed_words_stay_and_a_word_that_is_there_is_not_doubled(page):
    words = edit(page, 1, "Subject")

    click(page, "play")
    expect(words).to_have_value("play `` Time ''")
    words.fill("hum `` Time '' too")
    click(page, "Time")
    expect(words).to_have_value("hum `` '' too")
    page.get_by_role("button", name="Clear subject").click()
    words.fill("They")
    click(page, "They", "play")
    expect(words).to_have_value("They play")


def test_a_comma_that_the_text_lacks_is_added_by_one_click(page):
    words = edit(page, 3, "Object")

    click(page, ",")

    expect(words).to_have_value("Rome , Italy")


def test_numbers_and_initials_are_one_word_each(page):
    words = edit(page, 2, "Object")
    offered = "The U.S. did n't pay 3,000 one - year fees at 10:30 , 他 们 说 ."
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(offered.split())

    click(page, "3,000", "year", "one", "-", "10:30")

    expect(words).to_have_value("3,000 one-year fees 10:30")
    page.get_by_role("button", name="Subject", exact=True).click()
    click(page, "U.S.")
    expect(page.get_by_label("Words of subject")).to_have_value("The")


@pytest.mark.provokes("status of 400")
def test_marks_outlive_an_edit_and_a_duplicate_is_refused(page):
    edit(page, 4, "Object 2").fill("then")
    expect(page.get_by_label("Mark of object 2")).to_have_value("T")
    page.get_by_role("button", name="Save").click()

    expect(page.locator(".gold-column [data-mark]")).to_have_text(["Oslo", "then"])
    exported = page.request.get("/api/v1/tasks/editing/sets/words/relations/?format=carb&index=4").text()
    assert exported == "Bo left Oslo in May .\tleft\tBo\tL: Oslo\tT: then\tC: Cy said\n"

    page.goto("/tasks/editing/words/examples/?index=3")
    page.get_by_role("button", name="Add new OIE relation").click()
    page.get_by_label("Words of predicate").fill("left")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("Not saved. A relation needs a subject.")
    page.get_by_label("Words of subject").fill("Ann")
    page.get_by_label("Words of object").fill("Rome, Italy")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("(Ann; left; Rome Italy) is in the gold already.")


def test_optional_words_stay_in_their_brackets(page):
    words = edit(page, 5, "Object")

    click(page, "just")
    expect(words).to_have_value("just [the old] car")
    click(page, "the")
    expect(words).to_have_value("just [old] car")
    click(page, "old")
    expect(words).to_have_value("just car")
