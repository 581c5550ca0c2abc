"""Two people carry a blind session from its invitation to adjudication and export."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.raters import PASSWORD, RatingPage
from tests.fixtures.files import flat_set, write_folder

pytestmark = pytest.mark.exhaustive

# By output: the keys of the first rater, and of the second. They differ on the boat, and on a minor error in the last.
WORK = {
    "Die Fähre legt um neun Uhr ab.": ("", ""),
    "Das Boot 😀 geht um neun.": ("ArrowRight ArrowRight m 2 . s h i p Enter", ""),
    "Fahrkarten gibt es an Bord.": ("", ""),
    "Karten werden verkauft.": ("- o 2", "- o 2 Shift+Tab Home t"),
}


def join(page, link, name, received):
    page.on("requestfinished", lambda request: "/static/" in request.url or keep(request.response(), received))
    page.goto(link)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").first.fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Join and start").click()
    expect(page.locator("#item")).to_be_visible()


def keep(response, received):
    if response.request.resource_type == "fetch":
        received.append(response.text())


def test_from_invitation_to_adjudication_and_export(site, page, open_page, tmp_path):
    files = {path.replace("good", "Quokka").replace("poor", "Narwhal"): text for path, text in flat_set().items()}
    site.run("import", write_folder(tmp_path, files), "--task", "mt", "--wait")
    page.goto("/tasks/mt/ferry/examples/?tag=travel")
    page.get_by_role("link", name="Label these").click()
    page.get_by_label("Guidelines").fill("A ferry is no boat.")
    expect(page.locator("#estimate")).to_contain_text("8 ratings")
    page.get_by_role("button", name="Start the session").click()
    link = page.get_by_label("Invitation link").input_value()

    raters, received = [RatingPage(open_page(), None, 0) for _ in range(2)], ([], [])
    for number, rater in enumerate(raters):
        join(rater.page, link, f"rater{number + 1}", received[number])
        expect(rater.page.get_by_text("A ferry is no boat.")).to_be_visible()
    for done in range(len(WORK)):
        for number, rater in enumerate(raters):
            expect(rater.page.locator("#progress-text")).to_have_text(f"{done} of 4")
            expect(rater.output).to_be_visible()
            expect(rater.rows).to_have_count(0)
            received[number].append(rater.page.content())
            keys = WORK[rater.output.text_content()][number]
            rater.keys(f"{keys} Enter") if keys else rater.no_errors()
            rater.saved()
    for rater in raters:
        rater.finished()
    first, second = ("".join(texts) for texts in received)
    assert '"html"' in first
    assert [word for word in ("Quokka", "Narwhal", "rater2") if word in first] == []
    assert [word for word in ("Quokka", "Narwhal", "rater1", '"ship"') if word in second] == []

    page.reload()
    expect(page.get_by_text("Every item has its ratings.")).to_be_visible()
    report = page.url.replace("/sessions/", "/api/v1/sessions/") + "report/"
    before = page.request.get(report).json()
    assert before["systems"]["Narwhal"]["mqm"] == pytest.approx((2.5 + 5.5) / 2)

    page.get_by_role("link", name="Adjudicate").click()
    expect(page.get_by_role("navigation", name="Disagreements").get_by_role("link")).to_contain_text(
        ["5 apart", "1 apart"]
    )
    expect(page.get_by_role("region", name="rater1").locator("mark")).to_have_text("Boot")
    for key, sentence in (("]", "Tickets"), ("[", "The ferry")):
        page.keyboard.press(key)
        expect(page.locator("#item .item-focus").first).to_contain_text(sentence)
        page.wait_for_load_state()
    page.get_by_role("region", name="rater1").get_by_role("button", name="Accept this rating").click()
    first, second = (page.get_by_role("region", name=name).get_by_label("Omission") for name in ("rater1", "rater2"))
    expect(first).to_be_checked()
    second.check()
    expect(first).not_to_be_checked()
    expect(page.get_by_role("button", name="Settle with 1 ticked label")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Every disagreement is settled")).to_be_visible()
    after = page.request.get(report).json()
    assert {name: each["mqm"] for name, each in after["systems"].items()} == {"Quokka": 0, "Narwhal": 5}
    assert after["agreement"] == before["agreement"]

    page.get_by_role("link", name="Progress").click()
    page.get_by_role("button", name="Close").click()
    page.get_by_role("alertdialog").get_by_role("button", name="Close").click()
    page.get_by_role("link", name="Report", exact=True).click()
    with page.expect_download() as download:
        page.locator("a[href$='labels/?format=jsonl']").click()
    rows = [json.loads(line) for line in download.value.path().read_text().splitlines()]
    assert {row["system"] for row in rows} == {"Narwhal"}
    assert sorted((row["annotator"], row["purpose"], row["text"], row["comment"]) for row in rows) == [
        ("admin", "adjudication", "", ""),
        ("admin", "adjudication", "Boot", "ship"),
        ("rater1", "rating", "", ""),
        ("rater1", "rating", "Boot", "ship"),
        ("rater2", "rating", "", ""),
        ("rater2", "rating", "Karten", ""),
    ]
