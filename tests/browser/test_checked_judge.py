"""From a set without references, through a judged leaderboard and a checking session, to corrected scores."""

import re
from statistics import fmean, variance

import pytest
from playwright.sync_api import expect

from tests.browser.raters import RatingPage
from tests.fixtures.files import lines
from tests.fixtures.judge import material, running
from tests.fixtures.server import Installation

SIZE = 40
PADDING = ", and there is much more to say"


def worth(text):
    """To people, `plain` is worth 50 to 89, with the mean 69.5. `padded` is worth 30 less on every example."""
    return 50 + int(re.search(r"\d+", text)[0]) - 30 * (PADDING in text)


def verdict(request):
    """The judge adds 40 for padding, which puts the worse system first."""
    text = material(request)["output"]
    reason = "It is thorough." if PADDING in text else "It is terse."
    return {"score": worth(text) + 40 * (PADDING in text), "reason": reason, "errors": []}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, installation = tmp_path_factory.mktemp("help"), Installation(tmp_path_factory.mktemp("home"))
    answers = [f"The ferry leaves from pier {n}" for n in range(SIZE)]
    (folder / "src_en.txt").write_text(lines(f"Where does the ferry to island {n} leave?" for n in range(SIZE)))
    (folder / "pred_plain.txt").write_text(lines(answers))
    (folder / "pred_padded.txt").write_text(lines(answer + PADDING for answer in answers))
    with running() as judge:
        judge.answer = verdict
        installation.env |= judge.environment
        with installation.serve() as serving:
            serving.run("import", folder, "--task", "qa", "--set", "help")
            yield serving


def row(page, table, system):
    return page.locator(f"{table} tbody tr").filter(has=page.get_by_role("rowheader", name=system, exact=True))


def ppi(rated):
    """PPI++ for `plain`, where the judge equals people: their mean, moved by what the judge says of the rest."""
    everything = [50 + n for n in range(SIZE)]
    rest = [each for each in everything if each not in rated]
    covariance = variance(rated) * (len(rated) - 1) / len(rated)
    weight = covariance / ((1 + len(rated) / len(rest)) * variance(everything))
    return fmean(rated) + weight * (fmean(rest) - fmean(rated))


def test_a_judge_that_favours_one_system_is_found_out_and_corrected(page):
    page.goto("/tasks/qa/help/")
    page.get_by_role("navigation", name="This set").get_by_role("link", name="Judge").click()
    page.get_by_role("link", name="Answer", exact=True).click()
    expect(page.get_by_role("textbox", name="Rubric")).to_have_value(re.compile("meant to answer a question"))
    page.get_by_role("button", name="Judge the set").click()
    expect(page.locator("#terms")).to_contain_text("80 requests")
    page.get_by_role("button", name="Send to").click()
    expect(page.get_by_role("button", name="Check this judge")).to_be_visible()

    page.locator("#judge-state").get_by_role("link", name="Leaderboard").click()
    for system, score in (("padded", "79.50"), ("plain", "69.50")):
        expect(row(page, "#leaderboard", system).locator("[data-metric=judge] .score")).to_have_text(score)
    page.get_by_role("link", name="Check this judge").click()
    page.wait_for_url("**/judge-check/new/*")
    page.get_by_label("Wanted precision").fill("15")
    expect(page.locator("#estimate")).to_contain_text("20 items")
    page.get_by_role("button", name="Start rating").click()

    rating, seen = RatingPage(page, None, 0), []
    expect(page.locator("#guidelines")).to_contain_text("meant to answer a question")
    for _ in range(20):
        if seen:
            expect(rating.output).not_to_have_text(seen[-1])
        rating.read_item()
        seen.append(rating.output.text_content())
        assert not re.search("thorough|terse|plain|padded", page.locator("#work").inner_text())
        page.get_by_label("Score", exact=True).fill(str(worth(seen[-1])))
        page.keyboard.press("Enter")
    page.get_by_role("button", name="Finish and see the report").click()

    rated = [worth(text) for text in seen if PADDING not in text]
    for system, loss, raw in (("plain", 0, 69.5), ("padded", 30, 79.5)):
        cells = row(page, "#corrected", system).locator("td")
        shown = [float(text.split()[0]) for text in cells.all_inner_texts()]
        assert shown == pytest.approx([ppi(rated) - loss, raw, fmean(rated) - loss, 10, SIZE], abs=0.051)
        expect(cells.first.locator(".interval")).to_be_visible()
    expect(page.locator(".findings")).to_contain_text("Favours padded")
    expect(page.locator(".findings")).to_contain_text("The judge alone puts padded first.")
    expect(page.locator("article.example").first).to_contain_text("It is thorough.")

    page.get_by_role("link", name="Leaderboard").click()
    page.get_by_role("link", name="Its check and corrected scores").click()
    expect(page.locator("#corrected")).to_be_visible()
