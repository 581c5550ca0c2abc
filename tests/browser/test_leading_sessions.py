"""A lead rates in their own blind session, finds the way back, and decides about an excluded rater's work."""

import pytest
from playwright.sync_api import expect

from tests.browser.raters import RatingPage, Team
from tests.fixtures.files import flat_set, write_folder


# test_lead_as_rater.py and test_excluded_work.py test these rules without a browser.
@pytest.mark.exhaustive
def test_a_lead_rates_too_stops_and_excludes_a_rater_whose_work_they_accepted(site, page, open_page, tmp_path):
    site.run("import", write_folder(tmp_path, flat_set()), "--task", "mt")
    rater = Team(site).start_session(open_page, "mt", "ferry", systems=["poor"], slice="index=0", overlap=2)
    rater.read_item()
    rater.keys("- o 2 Enter")
    rater.finished()

    def score():
        return rater.lead_reads("report/")["systems"]["poor"]["mqm"]

    page.goto(f"/sessions/{rater.session}/")
    page.get_by_role("link", name="Rate too").click()
    expect(page.get_by_text("you cannot see its report")).to_be_visible()
    page.get_by_role("button", name="Start rating").click()
    lead = RatingPage(page, rater.team, rater.session)
    lead.no_errors()
    lead.finished()

    page.goto(f"/sessions/{rater.session}/report/")
    page.get_by_role("link", name="Stop rating").click()
    page.get_by_role("button", name="Stop rating").click()
    expect(page.get_by_text("2 ratings of 1 item by 2 raters")).to_be_visible()

    page.get_by_role("link", name="Adjudicate").click()
    page.get_by_role("region", name="rater1").get_by_role("button", name="Accept this rating").click()
    expect(page.get_by_text("Every disagreement is settled")).to_be_visible()
    page.get_by_role("link", name="Progress").click()
    row = page.get_by_role("row").filter(has=page.get_by_role("rowheader", name="rater1"))
    row.get_by_role("button", name="Exclude").click()
    page.get_by_label("Set aside").check()
    page.get_by_role("button", name="Exclude").click()
    expect(page.get_by_role("link", name="Review it")).to_be_visible()
    assert score() == 0

    row.get_by_role("button", name="Include").click()
    expect(page.get_by_text("rater1 is included again")).to_be_visible()
    assert score() == 5
