import csv

import pytest

from evalhub.benchmarks.models import Task
from tests.fixtures.correction import benchmark, mixed_tree
from tests.fixtures.files import uploaded, zipped

NOTES = "/api/v1/tasks/t-wsc/sets/dev-notes"


def send(client, files):
    return client.post("/api/v1/imports/", {"task": "t", "file": uploaded("tree.zip", zipped(files))})


def stored():
    tasks = Task.objects.filter(slug__startswith="t-")
    return {task.slug: sorted(each.slug for each in task.sets.live()) for task in tasks}


@pytest.fixture
def client(api, run_jobs):
    client = api("admin")
    assert send(client, mixed_tree()).status_code == 202
    run_jobs()
    return client


@pytest.mark.parametrize("rows_in_request", [0, 1000])
def test_a_tree_makes_a_task_for_each_kind_at_once_or_by_workers(api, run_jobs, settings, rows_in_request):
    settings.MAX_ROWS_STORED_IN_REQUEST = rows_in_request
    for _ in range(2):
        assert send(api("admin"), mixed_tree()).status_code == 202
        run_jobs()
    assert stored() == {
        "t-wsc": ["dev-notes", "dev-signs"],
        **{f"t-{k}": ["dev-notes"] for k in ("sec", "sedw", "seds")},
    }


def test_a_tree_that_one_task_refuses_stores_nothing(api):
    first = benchmark("dev/wsc/notes", ["other"], ["other"])
    send(api("admin"), first)
    assert send(api("admin"), mixed_tree()).status_code == 400
    assert stored() == {"t-wsc": ["dev-notes"]}


def test_a_partial_system_is_marked_and_compared_on_its_lines_alone(client, signed_in):
    assert client.get(f"{NOTES}/scores/").json()["systems"]["short"]["micro_f1"]["score"] == 100
    assert client.get(f"{NOTES}/compare/?a=short&b=ours&metric=micro_f1").json()["delta"] == 0
    pages = signed_in("admin")
    board = pages.get("/tasks/t-wsc/dev-notes/")
    assert [row.system for row in board.context["board"].rows if row.cells["micro_f1"].best] == ["ours"]
    assert "on 1 example" in board.text
    assert "on the 1 of 4 examples" in pages.get("/tasks/t-wsc/dev-notes/compare/?a=short&b=ours").text
    assert pages.get("/tasks/t-wsc/").context["sets"][0].leader.system == "ours"


def test_one_metric_across_all_sets(client, api, signed_in):
    answer = client.get("/api/v1/tasks/t-wsc/scores/?metric=sequence_accuracy").json()
    scores = {slug: {name: each["score"] for name, each in own.items()} for slug, own in answer["sets"].items()}
    assert scores == {"dev-notes": {"ours": 50, "idle": 50, "short": 100}, "dev-signs": {"ours": 100}}
    assert answer["covered"] == {"dev-notes": {"short": 1}}
    rows = csv.DictReader(signed_in("admin").get("/tasks/t-wsc/-/scores/?format=csv").text.splitlines())
    assert [(row["system"], row["dev-notes"], row["dev-notes_n"]) for row in rows] == [
        ("idle", "0.0", ""),
        ("ours", "50.0", ""),
        ("short", "100.0", "1"),
    ]
    assert client.get("/api/v1/tasks/t-wsc/scores/?metric=bleu").status_code == 400
    assert api("outsider").get("/api/v1/tasks/t-wsc/scores/").status_code == 404


def test_every_page_of_every_kind_opens(client, signed_in):
    pages = signed_in("admin")
    for kind in ("wsc", "sec", "sedw", "seds"):
        for tab in ("", "examples/", "compare/", "agreement/", "stats/", "runs/"):
            assert pages.get(f"/tasks/t-{kind}/dev-notes/{tab}").status_code == 200


def test_the_compare_page_marks_edits_too(client, signed_in):
    assert "edit is-introduced" in signed_in("admin").get("/tasks/t-wsc/dev-notes/compare/?a=ours&b=idle").text


def test_marked_text_stays_text(api, signed_in):
    send(api("admin"), benchmark("dev/sec/x", ['<b>"x'], ["y"], ours=["<i>"]))
    page = signed_in("admin").get("/tasks/t-sec/dev-x/examples/").text
    assert 'title="Wrongly introduced. The input has “&lt;b&gt;&quot;x”.">&lt;i&gt;</span>' in page


def test_a_baseline_runs_on_a_set_with_an_uploaded_file(client, signed_in, run_jobs):
    corrected = uploaded("mine.txt", "a test here\nall is fine\nthe 😀 boat\n")
    form = {"baseline": "sedw_from_sec", "sedw_from_sec.predictions": corrected}
    assert signed_in("admin").post("/tasks/t-sedw/dev-notes/runs/baseline/", form).status_code == 302
    assert client.post("/api/v1/tasks/t-sedw/sets/dev-notes/baselines/", {"name": "sedw_ood"}).status_code == 202
    run_jobs()
    systems = client.get("/api/v1/tasks/t-sedw/sets/dev-notes/scores/").json()["systems"]
    # The built-in dictionary lacks both typos, and the emoji.
    assert [systems[name]["binary_f1"]["score"] for name in ("sedw_from_mine", "sedw_ood")] == [100, 80]


@pytest.mark.parametrize("fields", [{"name": "sec_ctd", "dictionary": "words"}, {"name": "sec_jamspell", "model": "m"}])
def test_a_request_cannot_name_a_path_on_the_server(client, fields):
    assert client.post("/api/v1/tasks/t-sec/sets/dev-notes/baselines/", fields).status_code == 400
