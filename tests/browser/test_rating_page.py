"""Labelling by mouse and by keys, in each protocol, with the texts that have tripped other tools."""

import json
from functools import partial

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import drag, marked, point
from tests.browser.raters import Team
from tests.fixtures.files import flat_set, lines, write_folder
from tests.fixtures.oie import news

pytestmark = pytest.mark.exhaustive

EMOJI = "Die 👩‍🚒 Fa\u0308hre legt <unk> ab"
ARABIC = "تغادر العبارة في الساعة التاسعة"
CHINESE = "渡轮九点出发"
PRICE = "Es kostet heute 50 Euro."
BROKEN = "eins\r\nzwei\ndrei\r\n\r\nvier fünf"


@pytest.fixture(scope="module")
def team(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    scripts = {
        "src_en": ["The ferry leaves at nine."] * 3 + ["It costs 40 euros today."],
        "ref_A": ["Die Fähre legt um neun ab."] * 3 + ["Es kostet heute 40 Euro."],
        "pred_a": [EMOJI, ARABIC, CHINESE, PRICE],
    }
    files = flat_set() | {f"scripts/{stem}.txt": lines(texts) for stem, texts in scripts.items()}
    rating = {"system": "a", "doc": "d", "segment": 1, "rater": "earlier", "target": BROKEN, "spans": []}
    write_folder(folder, {"breaks.jsonl": json.dumps(rating)})
    site.run("import", write_folder(folder / "text", files), "--task", "mt")
    site.run("import", folder / "breaks.jsonl", "--task", "mt")
    site.run("import", write_folder(folder / "tuples", news()), "--task", "ie")
    return Team(site)


@pytest.fixture
def start(team, open_page):
    return partial(team.start_session, open_page)


@pytest.mark.provokes("outside request: https://translate.google.com/")
@pytest.mark.intercepts
def test_opening_the_source_in_google_translate_leaves_the_keys_on_the_output(start):
    rater = start("mt", "scripts", slice="index=3")
    rater.page.context.route("https://translate.google.com/**", lambda route: route.fulfill(body="A stand-in"))
    with rater.page.context.expect_page() as opened:
        rater.page.get_by_role("link", name="Open in Google Translate").click()
    opened.value.wait_for_url("**text=It+costs+40+euros+today.")
    opened.value.close()
    rater.no_errors()
    rater.finished()


def test_an_emoji_shifts_neither_offsets_nor_highlights(start):
    rater = start("mt", "scripts", slice="index=0")
    drag(rater.page, point(rater.output, "hre"), point(rater.output, "egt"))
    rater.keys("m 2")
    drag(rater.page, point(rater.output, "nk>"), point(rater.output, "👩", 0.2))
    rater.keys("g s")
    rater.saved()
    rater.load()
    assert marked(rater.page, rater.output) == ["👩‍🚒 Fa\u0308hre legt <unk", "Fa\u0308hre legt"]
    assert rater.output.text_content() == EMOJI
    rater.no_errors()
    # The emoji is three code points, and the umlaut two.
    assert rater.exported("start", "end", "classes", "severity") == [
        (8, 19, ["mistranslation"], "major"),
        (4, 24, ["grammar", "spelling"], "minor"),
    ]


def test_mixed_line_ends_shift_no_offset_and_a_span_on_one_can_be_deleted(start):
    rater = start("mt", "breaks")
    assert rater.output.text_content() == BROKEN
    rater.page.mouse.dblclick(*point(rater.output, "ünf"))
    rater.keys("g , Home ArrowRight ArrowRight ArrowRight ArrowRight p")
    rater.saved()
    rater.load()
    assert marked(rater.page, rater.output) == ["\r\n", "fünf"]
    rater.rows.filter(has_text="Punctuation").get_by_role("button", name="Delete").click()
    rater.keys("Enter")
    assert rater.exported("start", "end", "text") == [(24, 28, "fünf")]


def test_keys_lead_from_the_missing_marker_back_into_the_output(start):
    rater = start("mt", "scripts", slice="index=3")
    rater.keys("- o Home g - a ArrowLeft ArrowLeft ArrowLeft m Enter")
    assert rater.exported("text", "classes") == [
        ("", ["omission"]),
        ("Es", ["grammar"]),
        ("", ["addition"]),
        ("50", ["mistranslation"]),
    ]


def test_labelling_arabic_moves_no_word_and_keys_follow_its_direction(start):
    rater = start("mt", "scripts", slice="index=1")
    places = [point(rater.output, word)[0] for word in ARABIC.split()]
    assert places == sorted(places, reverse=True)
    drag(rater.page, point(rater.output, "عبارة"), point(rater.output, "ساعة"))
    rater.keys("m ArrowLeft g")
    assert [point(rater.output, word)[0] for word in ARABIC.split()] == pytest.approx(places, abs=1)
    rater.keys("Enter")
    assert rater.exported("start", "text") == [(6, "العبارة في الساعة"), (24, "التاسعة")]


def test_chinese_is_selected_by_character(start):
    rater = start("mt", "scripts", slice="index=2")
    drag(rater.page, point(rater.output, "轮", 0.1), point(rater.output, "九", 0.9))
    rater.keys("m End g Enter")
    assert rater.exported("text") == [("轮九",), ("发",)]


def test_a_stray_drag_replaces_nothing_and_every_change_can_be_undone(start):
    rater = start("mt", "scripts", slice="index=3")
    rater.keys("ArrowRight g ArrowRight m")
    drag(rater.page, point(rater.output, "Es", 0.2), point(rater.output, "uro"))
    assert marked(rater.page, rater.output) == ["Es", "kostet"]
    rater.keys("w")
    assert marked(rater.page, rater.output) == ["Es", "Es kostet heute 50 Euro", "kostet"]
    rater.keys("2 ] Delete Control+z Control+z Control+z")
    assert marked(rater.page, rater.output) == ["Es", "kostet"]
    rater.keys("Control+Shift+z Enter")
    assert rater.exported("text", "severity") == [(text, "minor") for text in ("Es", "kostet", PRICE[:-1])]


def test_a_suggestion_looks_different_takes_one_key_and_keeps_its_edits(start):
    rater = start("mt", "scripts", slice="index=3", suggestions=True)
    expect(rater.output.locator("mark.proposed")).to_have_text("50")
    rater.keys("Space")
    expect(rater.output.locator("mark:not(.proposed)")).to_have_text("50")
    rater.keys("1 Shift+End =")
    rater.saved()
    rater.load()
    expect(rater.rows).to_contain_text(["Minor"])
    assert marked(rater.page, rater.output) == ["50 Euro."]
    rater.no_errors()
    assert rater.exported("text", "severity", "origin") == [("50 Euro.", "minor", "suggestion")]
    assert rater.lead_reads("report/")["suggestions"]["number"]["edited"] == 1


def test_a_whole_session_needs_no_mouse(start):
    rater = start("mt", "ferry", systems=["poor"])
    expect(rater.output).to_have_text("Das Boot 😀 geht um neun.")
    rater.keys("ArrowRight ArrowRight m 2 .")
    rater.page.keyboard.type("a ferry, 2 decks [sic]")
    rater.keys("Enter End ArrowLeft Shift+ArrowLeft /")
    rater.page.keyboard.type("time")
    rater.keys("Enter Enter")

    rater.keys("Enter")
    expect(rater.page.locator("#hint")).to_contain_text("Nothing is marked")
    rater.keys("?")
    expect(rater.page.locator("#keys:popover-open")).to_be_in_viewport()
    rater.keys("Escape")
    expect(rater.page.locator("#keys:popover-open")).to_have_count(0)
    rater.no_errors()

    expect(rater.output).to_have_text("")
    rater.keys("- n Enter")

    rater.keys("Shift+Tab End ArrowLeft Shift+ArrowLeft 2 Enter")
    expect(rater.page.locator("#hint")).to_have_text("This label needs a class or a comment.")
    rater.keys("o < ] 2 Enter")
    rater.no_errors()
    rater.finished()
    assert rater.exported("example", "target", "text", "classes", "severity", "comment") == [
        (0, "output", "Boot", ["mistranslation"], "major", "a ferry, 2 decks [sic]"),
        (0, "output", "um neun", ["time_format"], "minor", ""),
        (2, "missing", "", ["non_translation"], "major", ""),
        (3, "source", "on board", ["omission"], "major", ""),
    ]
    assert rater.lead_reads("report/")["systems"]["poor"]["mqm"] == (6 + 0 + 25 + 5) / 4


def test_an_empty_output_is_rated_clean_only_when_that_is_confirmed(start):
    rater = start("mt", "ferry", systems=["poor"], slice="index=2")
    rater.no_errors()
    expect(rater.page.locator("#hint")).to_contain_text("This output is empty")
    assert rater.lead_reads()["ratings"]["done"] == 0
    rater.no_errors()
    rater.finished()
    assert rater.lead_reads()["ratings"]["done"] == 1


def test_a_total_that_may_change_reads_as_an_estimate(start):
    rater = start("mt", "ferry", invite=True)
    expect(rater.page.locator("#progress-text")).to_have_text("0 of about 8")


def test_esa_wants_a_score_and_warns_of_a_low_one_without_a_span(start):
    rater = start("mt", "ferry", systems=["poor"], slice="index=0", protocol="esa")
    rater.keys("Enter")
    expect(rater.page.locator("#hint")).to_have_text("Give a score from 0 to 100 first.")
    rater.keys("2 0")
    expect(rater.page.get_by_text("A low score, but no error is marked")).to_be_visible()
    rater.keys("Escape ArrowRight 2")
    expect(rater.page.get_by_text("A low score, but no error is marked")).to_be_hidden()
    rater.keys("s 3 5 Enter")
    assert rater.exported("text", "severity", "classes") == [("Das", "major", [])]
    assert rater.exported("score", file_format="ratings") == [(35,)]


def test_direct_assessment_takes_typed_scores_and_the_middle_of_an_untouched_slider(start):
    rater = start("mt", "ferry", systems=["good"], slice="tag=travel", protocol="esa", options={"spans": False})
    rater.keys("9 0 Enter < 8 5 Enter")
    rater.page.get_by_label("Score slider").click()
    rater.keys("Enter")
    rater.finished()
    assert rater.exported("score", file_format="ratings") == [(85,), (50,)]


def test_a_preference_goes_to_the_output_on_that_side(start):
    rater = start("mt", "ferry", protocol="pairwise")
    for example, better in enumerate(["Fähre", None, "Straße", "Fahrkarten"], 1):
        expect(rater.page.locator("#item")).to_contain_text(f"Example {example}")
        rater.keys(f"{'t' if not better else 'a' if better in rater.output.first.text_content() else 'b'} Enter")
    rater.finished()
    systems = rater.lead_reads("report/")["systems"]
    assert {name: each["wins"] for name, each in systems.items()} == {"good": 87.5, "poor": 12.5}


def test_tuples_their_parts_and_missed_relations_are_labelled_by_keys(start):
    rater = start("ie", "news", systems=["keen"], slice="index=1&index=2", suggestions=True)
    expect(rater.rows).to_contain_text(["(the radio; is; loud)"])
    rater.keys("Space 2 ArrowUp ArrowRight ArrowRight b Enter")
    expect(rater.page.get_by_text("No tuples.")).to_be_visible()
    rater.keys("Space Enter")
    rater.finished()
    assert rater.exported("target", "tuple_index", "text", "classes", "origin") == [
        ("tuple", 1, "(the radio; is; loud)", ["wrong"], "suggestion"),
        ("part", 0, "turned off", ["wrong_boundaries"], "person"),
        ("relation", None, "(Cy; left; town)", ["missing"], "suggestion"),
    ]
