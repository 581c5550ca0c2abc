"""The sentence view acts on what it shows, and a redraw takes nothing from under the person who works on it."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import press
from tests.fixtures.files import write_folder
from tests.fixtures.oie import KEEN, TURNED, news, tabbed
from tests.fixtures.server import wait_until

SENTENCES = [f"Ann sold car {number} in May ." for number in range(5)]
LONG = {
    "long/gold.carb.tsv": tabbed([(each, "sold", "Ann", f"car {n}") for each in SENTENCES for n in range(10)]),
    "long/systems/many.tabbed.txt": tabbed(
        [(each, "1", "has", "Di", f"pet {n}") for each in SENTENCES for n in range(11)]
    ),
}
SETS = ("versions", "edited", "filtered", "slow")
# The page asks for the gold's revision at this address. Without an answer, it stays as it was drawn.
WATCH = "**/api/v1/tasks/ie/sets/*/"


def few_metrics(*names):
    return {f"{name}/__cfg__.json": '{"metrics": ["relaxed"]}' for name in names}


@pytest.fixture(scope="module")
def load(site, tmp_path_factory):
    return lambda files: site.run("import", write_folder(tmp_path_factory.mktemp("f"), files), "--task", "ie", "--wait")


@pytest.fixture(scope="module", autouse=True)
def sets(load):
    load(LONG | few_metrics("long", *SETS) | {path: text for name in SETS for path, text in news(name=name).items()})


@pytest.fixture(scope="module")
def token(site):
    return site.run("token", "admin").stdout.strip()


@pytest.fixture
def rest(page, token):
    def call(method, path, data=None):
        headers = {"Authorization": f"Token {token}"}
        response = page.request.fetch(f"/api/v1/tasks/ie/sets/{path}", method=method, data=data, headers=headers)
        assert response.ok, response.text()
        return response.json()

    return call


def until_scored(page, revision):
    expect(page.locator(".set-head")).to_contain_text(f"gold revision {revision}")
    expect(page.locator("#scoring")).to_have_count(0)


def test_a_page_that_was_open_before_a_new_version_acts_on_the_tuple_that_it_shows(page, load, rest):
    page.goto("/tasks/ie/versions/examples/?systems=keen&index=1")
    load(news(name="versions", keen=[*KEEN[:3], (TURNED, "0.2", "likes", "Bo", "silence")]))
    line = page.locator("[data-system] .tuple", has_text="loud")
    line.focus()

    press(page, "Space")
    expect(line.locator(".label-class")).to_have_text("Wrong")
    press(page, "+")
    expect(page.locator(".gold-column .tuple-words").last).to_have_text("the radio is loud")
    until_scored(page, 2)
    expect(line).to_be_focused()
    press(page, "u")
    expect(line.locator(".label-class")).to_have_text("Uninformative")

    (label,) = rest("GET", "versions/labels/")["results"]
    assert (label["run_version"], label["text"]) == (1, "(the radio; is; loud)")
    page.get_by_role("link", name="Show it").first.click()
    expect(page.locator("[data-system] .tuple", has_text="silence")).to_be_visible()


@pytest.mark.provokes("status of 409", "status of 400")
def test_a_suggestion_or_a_relation_that_someone_else_has_changed_is_shown_anew_and_not_labelled(page, rest):
    page.route(WATCH, lambda route: route.fulfill(json={}))
    page.goto("/tasks/ie/edited/examples/?systems=keen")
    rest("POST", "edited/relations/", {"example": 1, "predicate": "is", "arguments": ["the radio", "very loud"]})
    line = page.locator(".tuple.false")

    line.press("Space")
    expect(page.get_by_text("Not saved. The gold has changed")).to_be_visible()
    expect(line.locator(".suggestion")).to_have_text("wrong boundaries")
    until_scored(page, 2)

    key = rest("GET", "edited/relations/?index=2")["results"][0]["key"]
    rest("PATCH", f"edited/relations/{key}/", {"version": 1, "predicate": "quit"})
    page.locator("#example-2 .tuple.missed").press("Enter")
    press(page, "m", "Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The text there is '(Cy; quit; town)'")
    assert rest("GET", "edited/labels/")["count"] == 0


def test_the_confirmed_filter_keeps_the_tuple_that_is_worked_on(page, rest):
    rest("POST", "filtered/tuples/classify/", {"system": "keen", "example": 1, "tuple_index": 1})
    page.goto("/tasks/ie/filtered/examples/?systems=keen&confirmed=wrong")
    line = page.locator("[data-system] .tuple", has_text="loud")

    line.press("+")

    expect(line.get_by_role("link", name="Correct")).to_be_visible()
    until_scored(page, 2)
    expect(line).to_be_focused()
    expect(page.locator(".chips")).to_contain_text("0 of 3 examples")
    page.get_by_role("link", name="Show it").first.click()
    expect(page.get_by_text("No example matches")).to_be_visible()


def test_a_save_keeps_the_scroll_position_the_focus_and_the_lines_of_a_long_list(page):
    page.goto("/tasks/ie/long/examples/")
    example = page.locator("#example-2")
    line = example.locator("[data-system] .tuple", has_text="pet 3")
    line.focus()
    height, scrolled = line.bounding_box()["y"], page.evaluate("scrollY")

    press(page, "+")
    expect(example.locator(".gold-column .tuple", has_text="pet 3")).to_be_visible()
    until_scored(page, 2)
    expect(line).to_be_focused()
    assert (line.bounding_box()["y"], page.evaluate("scrollY")) == pytest.approx((height, scrolled), abs=1)

    gold = example.locator(".gold-column .tuple").nth(4)
    gold.press("Enter")
    height = gold.bounding_box()["y"]
    page.get_by_label("Words of object").fill("a van")
    press(page, "Enter")
    until_scored(page, 3)
    expect(gold).to_contain_text("a van")
    expect(gold).to_be_focused()
    assert gold.bounding_box()["y"] == pytest.approx(height, abs=1)


@pytest.mark.intercepts
@pytest.mark.provokes("status of 502")
def test_a_slow_reload_is_drawn_and_one_that_fails_is_told_and_tried_again(page):
    page.clock.install()
    page.goto("/tasks/ie/slow/examples/?systems=keen")
    held, gold = [], page.locator("#example-1 .gold-column .tuple")
    page.route("**/examples/?systems=keen", lambda route: held.append(route), times=1)

    page.locator(".tuple.false").press("+")
    wait_until(lambda: page.title() and held)
    reloads = []
    page.on("request", lambda request: "/examples/" in request.url and reloads.append(request))
    for _ in range(3):
        page.clock.run_for(4_000)
        expect(page.get_by_text("Redrawing this page")).to_be_visible()
    assert not reloads
    held[0].continue_()
    expect(gold).to_have_count(2)
    until_scored(page, 2)

    page.route("**/examples/?systems=keen", lambda route: route.fulfill(status=502))
    press(page, "Control+z")
    expect(page.get_by_text("could not be redrawn")).to_be_visible()
    page.unroute("**/examples/?systems=keen")
    page.clock.run_for(3_000)
    expect(gold).to_have_count(1)
    expect(page.get_by_text("could not be redrawn")).to_be_hidden()
