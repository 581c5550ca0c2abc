"""A reference that people rate like a system, on pages and in files."""

import csv
import zipfile
from io import BytesIO

import pytest

from tests.annotations.sessions.helpers import Rater
from tests.fixtures.files import write_folder
from tests.fixtures.wmt import LAYOUT, REFERENCE, block

PAGE, REST = "/tasks/mt/en-de/", "/api/v1/tasks/mt/"
RATED = LAYOUT | {
    "system-outputs/en-de/refA.txt": REFERENCE,
    "human-scores/en-de.da.seg.score": block("Claude-3.5", None, 60, 70, 80) + block("refA", None, 80, 90, 100),
}


@pytest.fixture
def manager(store, signed_in):
    store(RATED)
    return signed_in("manager")


@pytest.fixture
def start(manager, api):
    def make(**changes):
        setup = {"name": "Study", "task": "mt", "set": "en-de", "systems": ["refA", "Claude-3.5"], "protocol": "esa"}
        answer = api("manager").post("/api/v1/sessions/", {**setup, "annotators": ["annotator"], **changes}, "json")
        assert answer.status_code == 201, answer.content
        return f"/sessions/{answer.json()['id']}/"

    return make


def marks(client, address):
    """By system: whether CSV calls it a reference."""
    rows = csv.DictReader(client.get(f"{address}&format=csv").text.splitlines())
    return {row["system"]: row["reference"] for row in rows}


def test_every_ranking_marks_it(manager):
    tables = [
        f"{page}?metric=da" for page in (PAGE, f"{PAGE}versions/", "/tasks/mt/-/standings/", "/tasks/mt/-/scores/")
    ]
    for address in (*tables, f"{PAGE}head-to-head/?metric=da", "/tasks/mt/-/head-to-head/?metric=da"):
        assert manager.get(address).text.count(">reference</span>") == 1, address
        latex = manager.get(f"{address}&format=latex").text
        assert "refA (reference) &" in latex and "Claude-3.5 &" in latex, address
    for address in tables:
        assert marks(manager, address) == {"refA": "True", "Claude-3.5": "False"}, address
    for route in ("sets/en-de/scores/", "standings/", "head-to-head/"):
        assert manager.get(f"{REST}{route}?metric=da").json()["references"] == ["refA"], route


def test_a_table_without_it_has_no_column_for_it(manager):
    assert "reference" not in manager.get(f"{PAGE}?systems=Claude-3.5&format=csv").text


def test_the_heading_says_once_how_many_examples_people_rated(manager):
    assert manager.get(PAGE).text.count("on 3 examples") == 1
    latex = manager.get(f"{PAGE}?format=latex").text
    assert latex.count("$n=3$") == 1 and r"da {\scriptsize $n=3$}" in latex


def test_a_session_warns_if_it_also_shows_the_reference(manager, start):
    shown, hidden = (manager.get(start(options={"reference": each})).text for each in (True, False))
    assert "they will recognise refA" in shown and "recognise" not in hidden


def test_the_command_marks_it_and_holds_its_score_against_the_others(installation, tmp_path):
    printed = installation.run("score", write_folder(tmp_path, RATED), "--format", "latex").stdout
    assert r"refA (reference) & -- & -- & \textbf{90.00} \\" in printed


def test_a_blind_session_is_on_no_page_and_in_no_export_until_it_is_closed(manager, start, api, run_jobs):
    def found():
        run_jobs()
        viewer = api("viewer")
        with zipfile.ZipFile(BytesIO(viewer.get(f"{REST}export/").getvalue())) as archive:
            exported = any(".score.seg." in name for name in archive.namelist())
        routes = ("standings/?metric=score", "head-to-head/?metric=score", "sets/en-de/agreement/?a=score&b=chrf")
        routes += ("sets/en-de/documents/?metric=score",)
        document = manager.get(f"{PAGE}documents/read/?name=paper.1&systems=refA").text
        return [exported, "my remark" in document, *(viewer.get(REST + route).status_code == 200 for route in routes)]

    session = start(blind=True, annotators=["annotator", "manager"], overlap=1)
    rater = Rater(api("annotator"), f"/api/v1{session}")
    while item := rater.next():
        remark = {"start": 0, "end": min(1, len(item["text"])), "severity": "major", "comment": "my remark"}
        rater.client.post(f"/api/v1/assignments/{item['id']}/labels/", remark, "json")
        assert rater.submit(item, response={"score": 70}).status_code == 200
    assert found() == [False] * 6

    assert api("manager").patch(f"/api/v1{session}", {"state": "closed"}, "json").status_code == 200

    assert found() == [True] * 6
    assert marks(manager, f"{session}report/?table=systems") == {"refA": "True", "Claude-3.5": "False"}
