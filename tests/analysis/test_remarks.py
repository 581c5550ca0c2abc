"""A judge's reasons, errors and failures on pages, over REST and in exports, and who may see them."""

import csv
import io

import pytest

from evalhub.benchmarks import tasks
from evalhub.benchmarks.models import EvalSet, Score, System
from scoring.formats.files import Tree
from tests.fixtures.files import GOOD, POOR
from tests.fixtures.outside import PAGES, SET
from tests.fixtures.remarks import judge_set

ERRORS = [
    {"text": "geht", "class": "Secretclass", "severity": "major"},
    {"text": "<i>SECRET quote", "class": "Style", "severity": "minor"},
]
VERDICTS = {
    POOR[0]: {"score": 20, "reason": "A SECRET is lost.", "errors": ERRORS},
    POOR[3]: {"score": 700, "reason": "Too good."},
    GOOD[1]: {"score": 60, "reason": "Thick is not warm."},
}


@pytest.fixture
def judged(eval_set, judge):
    judge_set(eval_set, judge, VERDICTS)
    return eval_set


def predictions(client, address=SET, **params):
    rows = client.get(address + "examples/", params).json()["results"]
    return {row["index"]: row["predictions"]["poor"] for row in rows}


def test_rest_gives_reasons_errors_and_causes_and_search_finds_them(judged, api):
    viewer = api("viewer")
    found = predictions(viewer)

    assert found[0]["reasons"] == {"judge": "A SECRET is lost."}
    # The emoji before it is one code point.
    assert [(e["text"], e["start"], e["end"], e["model_labelled"]) for e in found[0]["errors"]["judge"]] == [
        ("geht", 11, 15, True),
        ("<i>SECRET quote", None, None, True),
    ]
    assert (found[3]["unscored"], "judge" in found[3]["scores"]) == (["judge"], False)
    for query, index in (("is lost", 0), ("secretclass", 0), ("secret quote", 0), (found[3]["reasons"]["judge"], 3)):
        assert list(predictions(viewer, q=query, **{"in": "reasons"})) == [index]


def test_an_unscored_output_sorts_last_is_counted_and_can_be_filtered(judged, api):
    viewer = api("viewer")

    assert [list(predictions(viewer, sort=sort))[-1] for sort in ("judge:poor", "-judge:poor")] == [3, 3]
    assert [list(predictions(viewer, unscored=value)) for value in ("judge", "judge:poor", "judge:good")] == [
        [3],
        [3],
        [],
    ]
    scores = viewer.get(SET + "scores/").json()
    assert scores["unscored"] == {"judge": {"poor": 1}}
    assert [viewer.get(SET + "scores/", {"sort": sort}).json()["partial"] for sort in ("-judge", "-bleu")] == [
        ["poor"],
        [],
    ]
    assert scores["systems"]["poor"]["judge"]["score"] == pytest.approx((20 + 90 + 90) / 3)
    assert viewer.get(SET + "scores/", {"tag": "advice"}).json()["unscored"] == {}
    assert [viewer.get(SET + "examples/", {"unscored": bad}).status_code for bad in ("x", "judge:x")] == [400, 400]


def test_pages_say_what_is_not_scored_and_mark_errors_as_model_labelled(judged, signed_in):
    viewer = signed_in("viewer")

    board, examples = viewer.get(PAGES).text, viewer.get(PAGES + "examples/", {"unscored": "judge:poor"}).text
    assert 'unscored=judge%3Apoor">1 not scored' in board
    assert (examples.count("<article"), examples.count("Not scored.")) == (1, 1)
    for address in ("examples/", "compare/?a=good&b=poor&metric=judge"):
        page = viewer.get(PAGES + address).text
        assert all(part in page for part in (">model-labelled<", ">geht</q>", "&lt;i&gt;SECRET quote", "not located"))


def test_versions_say_that_a_partial_run_may_lack_only_scores(judged, signed_in):
    page = signed_in("viewer").get("/tasks/mt/ferry/versions/?metric=judge").text
    assert "They have no output, or no Judge score, for some" in page


def test_the_csv_has_reasons_and_errors_and_no_zero_for_a_failure(judged, api):
    exported = api("viewer").get(SET + "examples/", {"format": "csv", "systems": "poor"}).getvalue()

    rows = list(csv.DictReader(io.StringIO(exported.decode("utf-8-sig"))))
    assert (
        rows[0]["errors_judge"] == "Model-labelled errors: “geht”, Secretclass, major; “<i>SECRET quote”, Style, minor"
    )
    assert (rows[3]["judge"], "100" in rows[3]["reason_judge"]) == ("", True)


def test_an_exported_task_keeps_what_the_judge_was_paid_for(judged, judge, api, store):
    admin, asked = api("admin"), len(judge.requests)
    exported = admin.get("/api/v1/tasks/mt/export/").getvalue()
    files = {str(path): file.content() for path, file in Tree.from_zip("mt.zip", exported).files.items()}
    address = "/api/v1/tasks/copy/sets/ferry/"

    store(files, into=tasks.create_task(name="copy", kind="generation", creator=None))
    store(files)

    before, after = predictions(admin), predictions(admin, address)
    assert [each["scores"].get("judge") for each in after.values()] == [20, 90, 90, None]
    assert after[0]["reasons"]["judge"].startswith("A SECRET is lost.\nModel-labelled errors: “geht”")
    assert (after[3]["reasons"], after[3]["unscored"]) == (before[3]["reasons"], ["judge"])
    notes = Score.objects.filter(origin=Score.Origin.OUTSIDE).values_list("run__eval_set__task__slug", "note")
    assert [(slug, "model:stand-in" in note) for slug, note in notes] == [("copy", True)] * 2
    assert len(judge.requests) == asked


def test_with_hidden_references_no_door_gives_them_to_others_not_even_the_owner_of_the_run(
    judged, people, api, signed_in
):
    EvalSet.objects.update(hidden_references=True)
    System.objects.update(owner=people["submitter"])
    assert predictions(api("manager"))[0]["errors"]

    for client, start in ((api("submitter"), SET), (signed_in("submitter"), PAGES)):
        for address in ("", "scores/", "runs/", "examples/", "examples/?format=csv", "examples/?format=jsonl"):
            said = client.get(start + address).getvalue().decode().lower()
            assert not any(word in said for word in ("secret", "not scored", "unscored=", "too good")), address
        for query in ("q=secret", "q=secret&in=reasons", "unscored=judge", "sort=judge:poor"):
            assert client.get(f"{start}examples/?{query}").status_code == 403
        for address in ("compare/?a=good&b=poor", "documents/"):
            assert client.get(start + address).status_code == 403
    assert api("submitter").get(SET + "scores/?unscored=judge").status_code == 403
    # The score of the examples that happened to be scored is that of a slice.
    scores = api("submitter").get(SET + "scores/", {"sort": "-judge"}).json()
    assert [name for name, own in scores["systems"].items() if "judge" in own] == ["good"]
    assert (scores["unscored"], scores["partial"], scores["pending"]) == ({}, ["poor"], 0)
    assert api("submitter").get("/api/v1/tasks/mt/export/").status_code == 403
