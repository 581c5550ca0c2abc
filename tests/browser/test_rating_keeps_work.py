"""Work that is late, refused, changed again or half made is never dropped, and the page tells how it stands."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import WOULD_ASK_BEFORE_LEAVING, drag, point
from tests.browser.raters import PASSWORD, RATER, Team
from tests.fixtures.browser import sign_in
from tests.fixtures.files import GOOD, flat_set, write_folder

OFFLINE = pytest.mark.provokes("ERR_INTERNET_DISCONNECTED")
FILL_THE_STORAGE = "Storage.prototype.setItem = () => { throw new DOMException('Full', 'QuotaExceededError'); }"


@pytest.fixture(scope="module")
def team(site, tmp_path_factory):
    site.run("import", write_folder(tmp_path_factory.mktemp("files"), flat_set()), "--task", "mt")
    return Team(site)


@pytest.fixture
def start(team, open_page):
    return lambda **setup: team.start_session(open_page, "mt", "ferry", systems=["good"], **setup)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page):
    with page.expect_download() as started:
        click(page, "Download")
    rows = json.loads(started.value.path().read_text())
    return [([label["text"] for label in row["labels"]], row["submit"]) for row in rows]


@OFFLINE
def test_offline_work_is_kept_after_its_claims_have_gone_to_another_rater(start, site, team):
    rater = start(annotators=[RATER, "admin"], blind=False, slice="index=0&index=1")
    rater.page.context.set_offline(True)
    rater.keys("ArrowRight g Enter ArrowRight m")
    expect(rater.page.locator("#unsaved")).to_contain_text(f"Not saved: Example 1 ({GOOD[0][:20]}")
    site.installation.shell("Assignment.objects.filter(state='open').update(expires_at='2020-01-01T00:00Z')")
    for _ in range(2):
        site.json(f"assignments/{rater.lead_sends('next/')['id']}/submit/", team.token, data={})

    rater.page.context.set_offline(False)
    rater.saved()
    rater.load()
    expect(rater.rows).to_contain_text(["Bring"])
    rater.no_errors()

    rater.finished()
    assert rater.exported("annotator", "text") == [(RATER, "Die"), (RATER, "Bring")]
    assert rater.lead_reads()["ratings"] == {"wanted": 2, "done": 2, "claimed": 0}


@OFFLINE
@pytest.mark.provokes("status of 409")
def test_offline_work_reaches_a_session_that_was_closed_and_counts_once_it_is_reopened(start):
    rater = start()
    context = rater.page.context
    context.set_offline(True)
    rater.keys("ArrowRight g Enter")
    rater.unsaved()
    rater.page.close()
    rater.lead_sends(method="PATCH", state="closed")
    context.set_offline(False)

    rater.page = context.new_page()
    rater.page.goto("/sessions/")
    expect(rater.page.get_by_role("alert")).to_contain_text("“Study” is only in this browser: Example 1")
    assert downloaded(rater.page) == [(["Die"], True)]
    click(rater.page, "Open and send")
    expect(rater.page.get_by_role("heading", name="This session is closed")).to_be_visible()
    assert rater.exported("text") == []
    rater.page.close()
    rater.lead_sends(method="PATCH", state="open")
    assert rater.team.site.json(f"sessions/{rater.session}/", rater.team.token)["ratings"]["done"] == 1


@pytest.mark.provokes("status of 404")
def test_refused_work_is_named_and_can_be_downloaded_and_sent_again(start, site):
    rater = start(slice="index=0")
    site.installation.shell(f"Membership.objects.filter(user__username='{RATER}').delete()")
    rater.keys("ArrowRight g Enter")
    expect(rater.page.locator("#work")).to_be_hidden()
    expect(rater.page.locator("#waiting-reason")).to_have_text("There is no such session.")
    expect(rater.page.get_by_role("alert")).to_contain_text("Not saved: Example 1")
    rater.unsaved()
    assert downloaded(rater.page) == [(["Die"], True)]

    rater.lead_sends("extend/", annotators=[RATER])
    click(rater.page, "Try again")

    rater.finished()
    assert rater.exported("text") == [("Die",)]


@pytest.mark.provokes("status of 401")
def test_with_full_storage_and_an_expired_login_the_page_holds_the_work(start):
    rater = start()
    rater.page.evaluate(f"() => {{ {FILL_THE_STORAGE} }}")
    rater.page.context.clear_cookies()
    rater.keys("ArrowRight g Enter")
    expect(rater.page.get_by_role("alert")).to_contain_text("Sign in again in another tab. Keep this page open")
    assert rater.page.evaluate(WOULD_ASK_BEFORE_LEAVING)
    assert downloaded(rater.page) == [(["Die"], True)]
    sign_in(rater.page.context, RATER, PASSWORD)
    assert rater.exported("text") == [("Die",)]


@OFFLINE
@pytest.mark.provokes("status of 409")
def test_two_tabs_that_changed_one_item_offline_overwrite_nothing(start):
    rater = start(slice="index=0")
    other, later = rater.other_tab(), rater.other_tab()
    rater.page.context.set_offline(True)
    for tab, keys in ((rater, "ArrowRight g"), (other, "End p")):
        tab.keys(keys)
        expect(tab.page.locator("#unsaved")).to_be_visible()
        tab.page.close()
    rater.page.context.set_offline(False)

    expect(later.page.get_by_text("Some of your work in another tab is not saved.")).to_be_visible()
    later.unsaved()
    for _ in range(2):
        expect(later.load().page.get_by_role("alert")).to_contain_text("Not saved: Example 1")
    click(later.page, "Add my changes")
    later.no_errors()

    assert sorted(later.exported("text")) == [(".",), ("Die",)]


def test_a_submitted_rating_stands_while_it_is_changed_and_the_changes_can_be_discarded(start):
    rater = start()
    changes = rater.page.get_by_text("Your changes are not submitted yet.")
    rater.keys("ArrowRight g Enter <")
    expect(rater.rows).to_have_count(1)
    expect(changes).to_be_hidden()
    rater.keys("] 2")
    expect(changes).to_be_visible()
    assert rater.exported("severity") == [("minor",)]
    assert rater.lead_reads()["ratings"]["done"] == 1

    rater.load()
    expect(rater.rows).to_contain_text(["Major"])
    click(rater.page, "Discard changes")
    expect(rater.rows).to_contain_text(["Minor"])
    expect(changes).to_be_hidden()

    rater.keys("] Delete End p Enter")
    assert rater.exported("text") == [(".",)]


def test_an_esa_span_without_a_severity_is_saved_and_holds_the_submission_back(start):
    rater = start(protocol="esa", slice="index=0")
    for first, last in (("Die", "ähre"), ("ähre", "ie"), ("neun", "un ")):
        drag(rater.page, point(rater.output, first), point(rater.output, last))
    rater.saved()
    rater.load()
    expect(rater.rows).to_contain_text(["Needs a severity"] * 2)

    for keys in ("s 4 0 Enter", "2 Enter"):
        rater.keys(keys)
        expect(rater.page.locator("#hint")).to_have_text("This label needs a severity.")
    rater.keys("1 Enter")

    assert rater.exported("text", "severity") == [("Die Fähre", "major"), ("neun", "minor")]


def test_a_selection_is_not_dropped_by_submitting_going_back_or_leaving(start):
    rater = start()
    rater.no_errors()
    for keys in ("ArrowRight Shift+Enter", "<"):
        rater.read_item()
        rater.keys(keys)
        expect(rater.page.locator("#hint")).to_have_text("Give the selection a class, or press Esc to drop it.")
    assert rater.page.evaluate(WOULD_ASK_BEFORE_LEAVING)
    rater.keys("g ArrowRight Escape Enter")
    assert rater.exported("example", "text") == [(1, "Bring")]


def test_leaving_an_adjudication_asks_first_once_a_tick_was_changed(start, site, team, page):
    rater = start(annotators=[RATER, "admin"], blind=False, slice="index=0", overlap=2)
    rater.keys("ArrowRight g Enter")
    rater.saved()
    site.json(f"assignments/{rater.lead_sends('next/')['id']}/submit/", team.token, data={})
    page.goto(f"/sessions/{rater.session}/adjudicate/")
    assert not page.evaluate(WOULD_ASK_BEFORE_LEAVING)
    page.get_by_role("checkbox").check()
    assert page.evaluate(WOULD_ASK_BEFORE_LEAVING)
