import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from django.template.loader import render_to_string

from annotations.models import ErrorClass, Taxonomy
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet, Prediction
from evalhub.cli import database
from evalhub.cli.export import export
from evalhub.scores.scheduling import configure_set
from scoring.data import Settings
from tests.fixtures.files import uploaded, zipped
from tests.fixtures.oie import GOLD, KEEN, LEFT, news, tabbed

LOUD = {"system": "keen", "example": 1, "tuple_index": 1}


def confirmed(call, **options):
    table = call("get", "dashboard/?classes=confirmed", **options)["tables"]["errors"]
    return {name: cell["score"] for name, cell in table["keen"].items() if cell["score"]}


@pytest.fixture
def labelled(call, relation):
    """A tuple, an argument and a missed relation of `keen`."""
    call("post", "tuples/classify/", LOUD)
    part = {"target": "part", "part_index": 2, "classes": ["wrong", "uninformative"], "comment": "=not said"}
    call("post", "labels/", {**LOUD, **part}, who="viewer")
    call("post", "tuples/classify/", {"system": "keen", "example": 2, "relation_key": relation("left")["key"]})


def test_one_request_confirms_a_suggestion_and_another_changes_it(call):
    first = call("post", "tuples/classify/", LOUD, who="viewer")
    second = call("post", "tuples/classify/", {**LOUD, "error_class": "redundant"}, who="viewer")

    assert (first["classes"], first["origin"]) == (["wrong"], "suggestion")
    assert (second["classes"], second["key"]) == (["redundant"], first["key"])
    assert "No class is suggested" in call("post", "tuples/classify/", {**LOUD, "tuple_index": 0}, status=400)["detail"]


def test_confirmed_counts_take_each_error_once_and_leave_the_suggested_alone(call, request):
    suggested = call("get", "dashboard/")["tables"]
    assert confirmed(call) == {}
    request.getfixturevalue("labelled")

    assert confirmed(call) == {"false.wrong": 1, "false.uninformative": 1, "missed.missing": 1}
    assert call("get", "dashboard/")["tables"] == suggested
    assert [each["index"] for each in call("get", "examples/?confirmed=missed.missing")["results"]] == [2]


def test_a_class_added_in_the_admin_is_counted(call):
    ErrorClass.objects.create(taxonomy=Taxonomy.objects.get(slug="oie"), slug="negation", name="Negation")
    call("post", "tuples/classify/", {**LOUD, "error_class": "negation"})
    assert confirmed(call) == {"false.negation": 1}


def test_labels_survive_gold_edits_and_count_only_while_they_are_on_errors(
    call, relation, labelled, run_jobs, signed_in
):
    path = f"relations/{relation('left')['key']}/"
    call("patch", path, {"version": 1, "predicate": "quit"})
    call("post", "relations/", LOUD)
    run_jobs()
    assert confirmed(call) == {"missed.missing": 1}

    call("delete", path)
    assert call("get", "labels/")["count"] == 3
    assert b"(Cy; left; town)" in signed_in("viewer").get("/tasks/ie/news/examples/").content
    assert json.loads(call("get", "tuples/?of=keen&format=jsonl").splitlines()[2])["missed"][0]["predicate"] == "quit"


def test_the_public_gets_no_label_in_any_form(call, labelled, task, signed_in):
    task.public = True
    task.save()

    for query in ("of=keen&format=jsonl", "format=csv"):
        assert b"not said" in call("get", f"tuples/?{query}", who="viewer")
        assert b"not said" not in call("get", f"tuples/?{query}", who="outsider")
    assert b"not said" not in signed_in("outsider").get("/tasks/ie/news/examples/").content
    for path in ("dashboard/?classes=confirmed", "examples/?confirmed=wrong", "files/left-out/"):
        call("get", path, who="outsider", status=403)
    call("post", "tuples/classify/", LOUD, who="outsider", status=403)
    call("post", "files/labels/", {"system": "keen"}, who="viewer", status=403)


def label_facts(call, slug, system):
    rows = [row for row in call("get", f"/{slug}/labels/")["results"] if row["system"] == system]
    return sorted((row["example"], row["target"], row["text"], row["classes"], row["comment"]) for row in rows)


@pytest.mark.parametrize(
    ("route", "name"),
    [
        ("tuples/?of=keen&format=jsonl", "copy.jsonl"),
        ("tuples/?of=keen&format=brat", "copy.zip"),
        ("labels/?format=brat", "copy.zip"),
    ],
)
def test_a_system_and_its_labels_round_trip(call, labelled, api, run_jobs, route, name):
    exported = call("get", route)
    answer = api("manager").post("/api/v1/tasks/ie/sets/news/runs/", {"file": uploaded(name, exported)}).json()
    assert "3 labels to add" in answer["report"]["summary"]
    added = [call("post", "files/labels/", {"system": "copy"})["added"] for _ in range(2)]
    run_jobs()

    scores = call("get", "scores/")["systems"]
    assert (scores["copy"], added) == (scores["keen"], [3, 0])
    assert label_facts(call, "news", "copy") == label_facts(call, "news", "keen")


def test_the_whole_set_round_trips_as_one_zip(call, labelled, api, run_jobs):
    configure_set(eval_set=EvalSet.objects.get(slug="news"), metrics=["containment"], settings=Settings("en"))
    api("manager").post(
        "/api/v1/tasks/ie/sets/", {"file": uploaded("a.zip", call("get", "tuples/?format=zip")), "name": "again"}
    )
    call("post", "/again/files/labels/", {"system": "keen"})
    run_jobs()

    assert call("get", "/again/scores/")["systems"] == call("get", "scores/")["systems"]
    assert label_facts(call, "again", "keen") == label_facts(call, "news", "keen")


def test_the_command_exports_the_same_brat_files_as_the_route(call, labelled, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "open_database", lambda: None)
    arguments = ["--task", "ie", "--set", "news", "--format", "brat", "-o", str(tmp_path / "labels.zip")]
    assert CliRunner().invoke(export, arguments).exit_code == 0

    written, sent = ZipFile(tmp_path / "labels.zip"), ZipFile(BytesIO(call("get", "labels/?format=brat")))
    assert {name: written.read(name) for name in written.namelist()} == {
        name: sent.read(name) for name in sent.namelist()
    }


def test_the_gold_round_trips_through_brat(call, api, run_jobs):
    files = {
        "gold": uploaded("gold.zip", call("get", "relations/?format=brat")),
        "pred": uploaded("keen.txt", tabbed(KEEN)),
    }
    api("manager").post("/api/v1/tasks/ie/sets/", {**files, "name": "again"})
    run_jobs()
    assert call("get", "/again/scores/")["systems"]["keen"] == call("get", "scores/")["systems"]["keen"]


def test_csv_has_a_row_per_label_and_no_formula(call, labelled):
    assert b",object,loud,wrong; uninformative,'=not said," in call("get", "tuples/?format=csv")
    assert "one system" in call("get", "tuples/?format=jsonl", status=400)["detail"]


def test_an_import_counts_its_tuples_and_a_page_lists_those_left_out(api, signed_in):
    files = news([*GOLD, (LEFT, "", "Cy", "town")], keen=[*KEEN, ("Di sang <i>.", "1", "sang", "Di")])
    imported = (
        api("manager").post("/api/v1/tasks/ie/sets/", {"file": uploaded("news.zip", zipped(files))}).json()["sets"][0]
    )

    assert "gold: 5 tuples read, 1 skipped, 0 outside the set" in imported["summary"]
    assert [imported["runs"][0]["report"][name] for name in ("read", "kept", "skipped", "outside")] == [5, 4, 0, 1]
    page = "/tasks/ie/news/files/left-out/?system=keen&list=outside"
    assert b"Di sang &lt;i&gt;." in signed_in("submitter").get(page).content
    assert signed_in("viewer").get(page).status_code == 403
    assert api("submitter").get("/api/v1/tasks/ie/sets/news/files/left-out/").json()["results"][0]["line"] == 5


def test_tuples_drawn_blind_tell_nothing_of_system_or_gold(eval_set):
    prediction = Prediction.objects.get(run__system__name="keen", position=1)
    example = load_examples(eval_set, [1])[1]
    html = render_to_string("kinds/oie/rated_output.html", {"example": example, "prediction": prediction})
    assert html.count('<li class="tuple"') == 2
    assert not [word for word in ("keen", "correct", "false", "gold", "suggest") if word in html]
