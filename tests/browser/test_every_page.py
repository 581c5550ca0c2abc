"""No page has a serious finding of axe-core, or scrolls sideways: dark on a phone, and light on a laptop."""

import re
from collections import defaultdict
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.template.loader import render_to_string
from django.urls import resolve
from playwright.sync_api import expect

from evalhub.demo.loading import demos
from scoring.registry import kinds
from tests.benchmarks.public.routes import served
from tests.browser.raters import PASSWORD
from tests.browser.showcase import furnish, watched_files
from tests.browser.tours import NOT_OUR_PAGES, TOURS
from tests.fixtures.files import write_folder
from tests.fixtures.server import Installation

PHONE, LAPTOP = {"width": 360, "height": 740}, {"width": 1366, "height": 768}
# Every default rule. Only an experimental one reads the style sheets, whose imports axe would seek at wrong addresses.
_AXE_OPTIONS = {"resultTypes": ["violations"], "reporter": "no-passes", "preload": {"assets": ["media"]}}
_OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("home"))
    installation.env["EVALHUB_SIGN_UP"] = "true"
    root = write_folder(tmp_path_factory.mktemp("runs"), watched_files())
    with installation.serve("--demo", "--data-root", root, "--public") as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="module")
def values(site, tmp_path_factory):
    return furnish(site, tmp_path_factory.mktemp("files"))


def settle(page):
    """What is pending fills in by itself, and each chart is drawn."""
    expect(page.locator("#scoring, #counting, eh-chart:not([data-drawn])")).to_have_count(0)


def faults(page):
    found = [f"scrolls sideways by {pixels} px"] if (pixels := page.evaluate(_OVERFLOW)) else []
    return found + [
        f"{rule['id']} at {node['target']}: {rule['help']}"
        for rule in Axe().run(page, options=_AXE_OPTIONS).response["violations"]
        for node in rule["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


def faults_in_both_looks(page):
    """Of a page that is open on a phone. That comes first, since a chart takes a moment to shrink with the window."""
    page.emulate_media(color_scheme="dark", reduced_motion="reduce")
    found = [f"phone, dark: {fault}" for fault in faults(page)]
    page.set_viewport_size(LAPTOP)
    page.emulate_media(color_scheme="light")
    found += [f"laptop, light: {fault}" for fault in faults(page)]
    page.set_viewport_size(PHONE)
    return found


REFUSALS = pytest.mark.provokes("status of 400", "status of 403", "status of 404")


@pytest.mark.parametrize("tour", [pytest.param(name, marks=REFUSALS) if name == "errors" else name for name in TOURS])
@pytest.mark.exhaustive
def test_each_page_is_accessible_and_fits_the_screen(tour, values, site, open_page):
    user, stops = TOURS[tour]
    page, found = open_page(user, site.password if user == "admin" else PASSWORD, viewport=PHONE), []
    for stop in stops:
        path = stop.path.format(**values)
        answer = page.goto(path)
        assert (answer.url, answer.status) == (site.url + path, stop.status)
        settle(page)
        stop.then(page)
        found += [f"{path}, {fault}" for fault in faults_in_both_looks(page)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize("template", ["500.html", "403_csrf.html", "accounts/locked.html"])
@pytest.mark.exhaustive
def test_so_are_the_pages_that_no_address_leads_to(template, open_page):
    page = open_page(viewport=PHONE)
    page.route("/error/", lambda route: route.fulfill(body=render_to_string(template), content_type="text/html"))
    page.goto("/error/")
    assert faults_in_both_looks(page) == []


@pytest.mark.exhaustive
def test_the_wide_tables_of_a_taxonomy_scroll_within_the_admin_page(page):
    page.goto("/admin/annotations/taxonomy/")
    page.locator("#result_list").get_by_role("link", name="MQM").click()
    expect(page.get_by_role("heading", name="Error classes")).to_be_visible()
    for size in (LAPTOP, PHONE):
        page.set_viewport_size(size)
        assert page.evaluate(_OVERFLOW) == 0
        assert page.locator("#main").evaluate("main => main.scrollWidth - main.clientWidth") == 0


def test_the_checks_find_what_they_look_for(browser):
    page = browser.new_page(viewport=PHONE)
    style = "<style>@media (prefers-color-scheme: dark) { p { color: #ccc } }</style>"
    page.set_content(
        f'<!doctype html><html lang="en"><title>Faulty</title>{style}<p style="width: 392px">Pale and wide'
    )
    found = [fault.partition(" at ")[0] for fault in faults_in_both_looks(page)]
    assert found == ["phone, dark: scrolls sideways by 40 px", "phone, dark: color-contrast"]


def test_the_tours_reach_every_page_route():
    values = defaultdict(lambda: 1, dict.fromkeys(demos(), "/tasks/task/set/"), invitation="/join/token/")
    visited = set()
    for _, stops in TOURS.values():
        paths = (urlsplit(stop.path.format_map(values)).path for stop in stops if stop.status == 200)
        visited |= {re.sub(r"<\w+:", "<", resolve(path).route) for path in paths}
    assert sorted([*visited, *NOT_OUR_PAGES]) == sorted(route for route in served() if not route.startswith("api/"))


@pytest.mark.exhaustive
def test_the_demos_that_they_visit_have_every_kind_of_task(site):
    tasks = site.json("tasks/")["results"]
    assert {task["kind"] for task in tasks if task["slug"].startswith("demo-")} == set(kinds())
