"""The tours see the Judge page of a site without a judge. These are its other states."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.test_every_page import PHONE, faults_in_both_looks
from tests.fixtures.files import flat_set, write_folder
from tests.fixtures.judge import material, running
from tests.fixtures.server import Installation

pytestmark = pytest.mark.exhaustive


@pytest.fixture(scope="module")
def stand_in():
    with running() as server:
        yield server


@pytest.fixture(scope="module")
def site(stand_in, tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("home"))
    installation.env |= stand_in.environment
    with installation.serve() as serving:
        serving.run("import", write_folder(tmp_path_factory.mktemp("files"), flat_set()) / "ferry", "--task", "mt")
        yield serving


def test_each_state_is_accessible_and_fits_the_screen(site, stand_in, open_page):
    page, may_answer, usual = open_page("admin", site.password, viewport=PHONE), threading.Event(), stand_in.answer
    stand_in.answer = lambda request: (
        usual(request) if may_answer.wait(120) and material(request)["output"] else "No verdict."
    )

    def press(button, *, then):
        page.get_by_role("button", name=button).click()
        expect(page.locator("main")).to_contain_text(then)
        page.wait_for_load_state()
        assert faults_in_both_looks(page) == [], then

    page.goto("/tasks/mt/ferry/judge/")
    press("Try on ten examples", then="Before anything is sent")
    press("Send to", then="Trying the rubric.")
    may_answer.set()
    expect(page.locator("#trial")).to_be_visible()
    press("Judge the set", then="Before anything is sent")
    page.get_by_label("Budget in requests").fill("2")
    page.get_by_label("Also judge new runs").check()
    press("Send to", then="The budget of 2 requests is spent.")
    expect(page.get_by_role("button", name="Go on")).to_be_in_viewport()
    press("Go on", then="about 2 requests")
    press("Send to", then="Check this judge")

    page.get_by_role("row", name="poor partial").get_by_role("link").click()
    expect(page.locator("article.example")).to_have_count(1)
    page.wait_for_load_state()
    assert faults_in_both_looks(page) == []
