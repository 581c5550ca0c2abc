"""The package `sorting` beside this file becomes a kind of task, and no file of EvalHub knows of it."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.fixtures.files import write_folder
from tests.fixtures.server import Installation

FILES = {
    "lists.unsorted": "30 10 20\n7 100 5 60 8\n",
    "by-value.sorted": "10 20 30\n5 7 8 60 100\n",
    "by-spelling.sorted": "10 20 30\n100 5 60 7 8\n",
}
# Sorting by spelling gets all three numbers of the first line right, and none of the five in the second.
SCORES = {"by-value": 100.0, "by-spelling": 100 * 3 / 8}
SET = "tasks/toy/sets/lists"


def with_sorting(installation, **variables):
    installation.env |= {"PYTHONPATH": str(Path(__file__).parent), "EVALHUB_KINDS": "sorting", **variables}
    return installation


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_folder(tmp_path_factory.mktemp("lists"), FILES)


@pytest.fixture(scope="module")
def site(tmp_path_factory, folder):
    installation = with_sorting(Installation(tmp_path_factory.mktemp("home")))
    with installation.serve() as running:
        installation.run("import", folder, "--task", "toy")
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="module")
def token(site):
    return site.run("token", "admin").stdout.strip()


def test_the_command_scores_it_when_a_package_offers_it_as_an_entry_point(installation, folder, tmp_path):
    metadata = {"METADATA": "Name: sorting\nVersion: 1\n", "entry_points.txt": "[evalhub.kinds]\nsorting = sorting\n"}
    write_folder(tmp_path / "installed" / "sorting-1.dist-info", metadata)
    with_sorting(installation, EVALHUB_KINDS="", PYTHONPATH=f"{Path(__file__).parent}:{tmp_path / 'installed'}")

    (report,) = json.loads(installation.run("score", folder, "--json").stdout)

    assert report["kind"] == "sorting"
    assert {system: scores["in_place"] for system, scores in report["systems"].items()} == SCORES


def test_a_package_that_is_not_there_is_refused_by_name(installation):
    refusal = with_sorting(installation, EVALHUB_KINDS="sortnig").run("token", "admin", status=2).stderr
    assert "EVALHUB_KINDS names 'sortnig'" in refusal
    assert "Traceback" not in refusal


def test_workers_score_what_was_imported(site, token):
    systems = site.scores("toy", "lists", token)["systems"]
    assert {system: scores["in_place"]["score"] for system, scores in systems.items()} == SCORES


def test_pages_draw_it_with_its_own_template_style_and_tab(site, token, page):
    site.scores("toy", "lists", token)
    page.goto("/tasks/toy/lists/")
    expect(page.locator("#leaderboard [data-metric=in_place] .score")).to_have_text(["100.00", "37.50"])

    page.get_by_role("link", name="Examples", exact=True).click()
    misplaced = page.locator(".output .is-misplaced")
    expect(misplaced).to_have_text(["100", "5", "60", "7", "8"])
    expect(page.locator("#example-1 [data-system=by-spelling]")).to_contain_text("5 out of place")
    expect(misplaced.first).to_have_css("text-decoration-line", "line-through")

    page.get_by_role("link", name="Largest").click()
    expect(page.get_by_text("The largest number is 100.")).to_be_visible()


def test_an_output_is_labelled_in_the_browser_and_exported(site, token, page):
    page.goto("/tasks/toy/lists/examples/")
    page.locator("#example-1 [data-system=by-spelling] [data-prediction][tabindex]").dblclick(
        position={"x": 8, "y": 12}
    )
    page.keyboard.press("m")
    page.keyboard.press("Enter")
    expect(page.get_by_text("✓ Saved")).to_be_visible()

    (label,) = map(json.loads, site.request(f"/api/v1/{SET}/labels/?format=jsonl", token)[1].splitlines())
    assert (label["system"], label["example"], label["text"]) == ("by-spelling", 1, "100")
    assert label["classes"] == ["mistranslation"]


def test_a_session_hands_its_outputs_to_a_rater(site, token, page):
    setup = {"name": "Order", "task": "toy", "set": "lists", "systems": ["by-value"], "taxonomy": "mqm"}
    session = site.json("sessions/", token, data={**setup, "annotators": ["admin"]})["id"]
    text = site.json(f"sessions/{session}/next/", token, data={})["text"]
    assert text in FILES["by-value.sorted"].splitlines()

    page.goto(f"/sessions/{session}/label/")
    expect(page.get_by_text(text, exact=True).first).to_be_visible()
