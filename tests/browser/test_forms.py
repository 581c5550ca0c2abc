import pytest
from playwright.sync_api import expect


def test_a_double_click_and_a_reload_make_one_token_and_revoke_one(page):
    page.goto("/accounts/")
    rows = page.locator("tbody tr")
    for count in (1, 2):
        page.get_by_role("button", name="Make a token").dblclick()
        expect(rows).to_have_count(count)
        expect(page.locator("#secret")).to_be_visible()
        page.reload()
        expect(page.locator("#secret")).to_have_count(0)
        expect(rows).to_have_count(count)

    # The next page arrives between the two clicks, with another token's button under the pointer.
    revoke = page.get_by_role("button", name="Revoke").first
    revoke.click()
    page.get_by_role("alertdialog").get_by_role("button", name="Revoke").click()
    expect(rows).to_have_count(1)
    page.wait_for_load_state()
    page.evaluate("addEventListener('submit', (event) => { window.wasSent = true; event.preventDefault(); }, true)")
    revoke.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.evaluate("window.wasSent") is None
    revoke.click()
    assert page.evaluate("window.wasSent") is True


def test_a_tab_from_before_the_last_sign_in_still_sends_its_form(open_page, site):
    site.run("user", "reader", "--password-stdin", stdin="a long password")
    old = open_page("reader", "a long password")
    old.goto("/accounts/")
    old.get_by_label("What is it for?").fill("typed earlier")

    new = old.context.new_page()
    new.goto("/accounts/login/")
    new.get_by_label("Username").fill("reader")
    new.get_by_label("Password").fill("a long password")
    new.get_by_role("button", name="Sign in").click()
    expect(new).to_have_url(f"{site.url}/")

    old.get_by_role("button", name="Make a token").click()
    expect(old.locator("tbody tr")).to_contain_text("typed earlier")


@pytest.mark.intercepts
@pytest.mark.provokes("503")
def test_a_page_that_polls_outlasts_an_error_of_the_server(page):
    page.clock.install()
    page.goto("/jobs/")
    page.route("**/jobs/", lambda route: route.fulfill(status=503, body="Restarting"))
    page.clock.run_for(10_000)
    expect(page.locator("#offline")).to_be_visible()
    page.unroute("**/jobs/")
    page.clock.run_for(10_000)
    expect(page.locator("#offline")).to_be_hidden()
    expect(page.locator("#jobs")).to_be_visible()


def test_a_button_that_destroys_something_asks_first(page):
    page.goto("/accounts/")
    page.get_by_label("What is it for?").fill("<b>CI</b>")
    page.get_by_role("button", name="Make a token").click()
    row, question = page.get_by_role("row", name="<b>CI</b>"), page.get_by_role("alertdialog")
    expect(row).to_be_visible()
    page.wait_for_load_state()

    for key in ("Enter", "Escape"):
        row.get_by_role("button").press("Enter")
        expect(question).to_contain_text("for “<b>CI</b>”?")
        page.keyboard.press(key)
        expect(question).to_have_count(0)
        expect(row.get_by_role("button")).to_be_focused()

    row.get_by_role("button").click()
    question.get_by_role("button", name="Revoke").click()
    expect(row).to_have_count(0)
