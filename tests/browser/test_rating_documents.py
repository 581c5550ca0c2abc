"""Rating a whole document on one page."""

from functools import partial

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import drag, point
from tests.browser.raters import Team
from tests.fixtures.files import lines, write_folder

DOCUMENTS = ["harbour"] * 3 + ["notice"] * 2
SOURCES = ["The ferry is late.", "It leaves at nine.", "Bring a coat!", "No dogs.", "No bicycles either."]
OUTPUTS = ["Die Fähre ist spät.", "Sie 😀 geht um neun.", "أحضر معطفا دافئا", "Keine Hunde.", ""]


@pytest.fixture(scope="module")
def team(site, tmp_path_factory):
    texts = {"src_en": SOURCES, "pred_a": OUTPUTS, "pred_b": SOURCES, "documents": DOCUMENTS}
    files = {f"port/{stem}.txt": lines(each) for stem, each in texts.items()}
    site.run("import", write_folder(tmp_path_factory.mktemp("files"), files), "--task", "mt")
    return Team(site)


@pytest.fixture
def start(team, open_page):
    return partial(team.start_session, open_page, "mt", "port", systems=["a"], whole_documents=True, protocol="esa")


def segment(rater, number):
    return rater.page.get_by_role("group", name=f"Segment {number}")


def is_at(rater, number):
    expect(segment(rater, number)).to_have_attribute("aria-current", "true")


def says(rater, text):
    expect(rater.page.locator("#hint")).to_contain_text(text)


def scores(rater):
    return sorted(rater.exported("target", "score", file_format="ratings"), key=lambda row: OUTPUTS.index(row[0]))


def test_a_document_is_rated_by_keys_and_mouse_and_submitted_once(start):
    rater = start()
    rater.keys("ArrowRight 2 s 4 0 Enter PageDown")
    segment(rater, 3).get_by_role("slider").press("End")
    expect(rater.page.locator("#segments-rated")).to_have_text("2 of 3 rated")
    rater.keys("Control+Enter")
    says(rater, "Segment 2 is not rated")
    is_at(rater, 2)
    rater.keys("7 0")
    assert scores(rater) == []

    arabic = segment(rater, 3).get_by_role("group", name="Output")
    drag(rater.page, point(arabic, "عطفا"), point(arabic, "افئا"))
    rater.keys("1")
    rater.page.reload()
    expect(rater.page.locator(".label-list li")).to_contain_text(["Die", "معطفا دافئا"])
    rater.page.get_by_role("button", name="Submit the document").click()
    expect(segment(rater, 1)).to_contain_text("Keine Hunde.")
    assert scores(rater) == list(zip(OUTPUTS, [40, 70, 100], strict=False))
    assert rater.exported("example", "text", "severity") == [(0, "Die", "major"), (2, "معطفا دافئا", "minor")]


@pytest.mark.exhaustive
def test_no_errors_is_said_of_each_segment_and_outlasts_a_reload(start):
    rater = start(protocol="mqm", slice="index=0")
    rater.keys("Enter")
    says(rater, "Nothing is marked")
    rater.keys("Shift+Enter Shift+Enter PageUp ArrowRight g")
    rater.saved()
    rater.page.reload()
    is_at(rater, 3)
    segment(rater, 3).get_by_role("button", name="No errors").click()
    rater.keys("Enter Enter")
    rater.finished()
    assert rater.exported("example", "text") == [(1, "Sie")]
    assert rater.lead_reads()["ratings"]["done"] == 3


@pytest.mark.exhaustive
def test_a_good_score_for_an_empty_output_is_asked_about(start):
    rater = start(slice="index=3", options={"spans": False})
    rater.keys("9 0 Enter 9 0 PageUp Control+Enter")
    says(rater, "This output is empty")
    is_at(rater, 2)
    rater.keys("Control+Enter")
    rater.finished()


@pytest.mark.exhaustive
def test_each_pair_of_a_document_has_its_own_choice(start):
    rater = start(protocol="pairwise", systems=["a", "b"], slice="index=0")
    rater.keys("a Enter t Enter b")
    assert rater.page.locator("input[type=radio]:checked").evaluate_all("all => all.map(each => each.value)") == [
        "0",
        "null",
        "1",
    ]
    rater.keys("Enter Enter")
    rater.finished()


@pytest.mark.exhaustive
@pytest.mark.provokes("ERR_INTERNET_DISCONNECTED")
def test_a_document_submitted_without_a_connection_outlasts_its_page(start):
    rater = start(options={"spans": False}, slice="index=0")
    rater.page.context.set_offline(True)
    rater.keys("1 Enter 2 Enter 3 Enter Enter")
    rater.unsaved()
    context = rater.page.context
    rater.page.close()
    context.set_offline(False)
    rater.page = context.new_page()
    rater.page.goto(f"/sessions/{rater.session}/label/")
    rater.finished()
    assert [score for _, score in scores(rater)] == [1, 2, 3]


@pytest.mark.exhaustive
def test_a_submitted_document_can_be_corrected_and_counts_as_it_was_until_then(start):
    rater = start(options={"spans": False})
    rater.keys("1 Enter 2 Enter 3 Control+Enter")
    expect(segment(rater, 1)).to_contain_text("Keine Hunde.")
    rater.saved()
    rater.load().keys("<")
    says(rater, "You submitted this document")
    rater.keys("8 PageDown 9")
    rater.page.get_by_role("button", name="Discard changes").click()
    expect(rater.page.locator("#changes")).to_be_hidden()
    rater.keys("5")
    assert [score for _, score in scores(rater)] == [1, 2, 3]
    rater.load()
    is_at(rater, 2)
    rater.keys("Control+Enter")
    expect(segment(rater, 1)).to_contain_text("Keine Hunde.")
    assert [score for _, score in scores(rater)] == [1, 5, 3]


@pytest.mark.exhaustive
@pytest.mark.provokes("status of 409")
def test_a_stale_tab_gets_the_newer_work_on_every_segment_and_can_add_its_own(start):
    rater = start(slice="index=0")
    newer = rater.other_tab()
    newer.keys("ArrowRight 1 s 1 Enter s 2 Enter s 3")
    newer.saved()
    rater.keys("End 2")
    expect(rater.page.get_by_role("alert")).to_contain_text("changed in another tab")
    expect(rater.page.locator("#segments-rated")).to_have_text("3 of 3 rated")
    rater.page.get_by_role("button", name="Add my changes").click()
    rater.keys("Control+Enter")
    rater.finished()
    assert rater.exported("text") == [("Die",), (".",)]
    assert [score for _, score in scores(rater)] == [1, 2, 3]


@pytest.mark.exhaustive
@pytest.mark.provokes("status of 409")
def test_a_stale_segment_brings_its_document_back_and_the_others_are_submitted(start):
    rater = start(options={"spans": False})
    rater.keys("1 Enter 2 Enter 3")
    rater.saved()
    newer = rater.other_tab()
    newer.keys("PageDown 9")
    newer.saved()
    rater.keys("Control+Enter")
    expect(rater.page.get_by_role("alert")).to_contain_text("changed in another tab")
    expect(segment(rater, 2).get_by_role("spinbutton")).to_have_value("9")
    assert [score for _, score in scores(rater)] == [1, 3]
    rater.keys("Control+Enter")
    expect(segment(rater, 1)).to_contain_text("Keine Hunde.")
    assert [score for _, score in scores(rater)] == [1, 9, 3]


@pytest.mark.exhaustive
def test_time_goes_to_the_segment_that_was_being_read(start):
    rater = start(protocol="mqm", slice="index=0")
    rater.page.evaluate("() => { window.now = performance.now(); performance.now = () => window.now; }")
    for number, seconds in enumerate([0, 20, 40], start=1):
        rater.page.evaluate("seconds => window.now += seconds * 1000", seconds)
        segment(rater, number).get_by_role("button", name="No errors").click()
    rater.keys("Control+Enter")
    rater.finished()
    document = rater.page.request.get(f"/api/v1/sessions/{rater.session}/documents/0/").json()
    assert [each["seconds"] for each in document["segments"][1:]] == pytest.approx([20, 40])
