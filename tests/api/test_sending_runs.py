"""Outputs that are sent as JSON, and the notes of runs."""

import json

import pytest

from evalhub.benchmarks import submissions, tasks
from evalhub.benchmarks.loading import load_outputs
from evalhub.benchmarks.models import Task
from evalhub.importing.versions import newest_run
from tests.fixtures import correction, oie, ranking
from tests.fixtures.files import GOOD, POOR, lines, uploaded

SET = "/api/v1/tasks/mt/sets/ferry/"


def push(client, outputs=GOOD, notes=None, to=SET, **more):
    body = json.dumps({"system": "ours", "outputs": outputs, "notes": notes, **more})
    return client.post(to + "runs/", body, content_type="application/json")


def notes_of(client, of=SET):
    return [run["notes"] for run in client.get(of + "runs/").json()["results"] if run["system"] == "ours"]


def test_texts_are_stored_as_they_are_and_null_is_a_missing_output(eval_set, api):
    texts = ["def f():\n    return 1\n", None, "", "sub@@ word\r\n😀"]
    assert push(api("submitter"), texts).status_code == 202
    assert [output and output.text for output in load_outputs(newest_run(eval_set, "ours"))] == texts


@pytest.mark.database
def test_a_version_is_its_outputs_with_its_notes(eval_set, api):
    client = api("submitter")
    first = {"step": 1, "flops": 1e23}
    sent = [(GOOD, first), (GOOD, first), (GOOD, {"step": 2}), (POOR, {"step": 3}), (GOOD, {"step": 4})]
    sent += [(GOOD, None), (GOOD, {"step": 2})]

    answers = [push(client, outputs, notes).json() for outputs, notes in sent]

    assert [each["name"] for each in answers] == [f"ours@{version}" for version in (1, 1, 2, 3, 4, 4, 2)]
    assert [each["created"] for each in answers] == [True, False, True, True, True, False, False]
    assert answers[-1]["warnings"] == ["ours is version 2 again; version 4 stays the newest."]
    assert [notes["step"] for notes in notes_of(client)] == [1, 2, 3, 4]


def test_a_file_takes_notes_too_and_going_back_brings_them_back(eval_set, api):
    client = api("submitter")
    form = {"system": "ours", "file": uploaded("out.txt", lines(GOOD)), "notes": '{"step": 1, "loss": NaN}'}
    client.post(SET + "runs/", form, format="multipart")
    push(client, GOOD, {"step": 2})
    client.post(SET + "versions/restore/", {"system": "ours", "version": 1})
    assert notes_of(client) == [{"step": 1}, {"step": 2}, {"step": 1}]


def test_bad_outputs_and_notes_are_refused_with_their_cause(eval_set, api):
    client = api("submitter")
    for outputs, notes, cause in [
        (GOOD[:3], None, "ours has 3 outputs, but the set has 4 examples"),
        ("text", None, "Give a list"),
        ([None] * 4, None, "no output for any example"),
        ([*GOOD[:3], 1], None, "Output 4 must be a text or null, not 1"),
        (["\ud83d", *GOOD[1:]], None, "Output 1 holds half of a surrogate pair"),
        (GOOD, [1], "must be an object"),
        (GOOD, {"betas": [0.9, 0.99]}, "'betas' must be a text, a number"),
        (GOOD, {"loss": float("inf")}, "'loss' is infinite"),
        (GOOD, {"log": "x" * 1001}, "longer than 1,000 characters"),
        (GOOD, {"log": "\0"}, "control character"),
        (GOOD, {" ": 1}, "A note needs a name"),
        (GOOD, {f"n{at}": at for at in range(51)}, "may have 50 notes"),
    ]:
        response = push(client, outputs, notes)
        assert (response.status_code, cause in response.text) == (400, True), response.text
    assert push(client, dry_run=True).status_code == 200
    assert notes_of(client) == []


def test_json_has_a_limit_of_its_own(eval_set, api, settings):
    client, long = api("submitter"), ["word " * 10_000] * 4
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    assert push(client, long).status_code == 202
    scores = {"system": "ours", "metric": "COMET", "values": [1, 2, 3, 4]}
    assert client.post(SET + "scores/", scores, format="json").status_code == 201
    settings.MAX_JSON_UPLOAD_BYTES = 100_000
    assert push(client, long).status_code == 413


def test_roles_hidden_references_and_the_daily_limit_hold_as_for_a_file(eval_set, api):
    submissions.set_hidden(eval_set=eval_set, hidden=True, user=None)
    Task.objects.update(daily_limit=1)
    client = api("submitter")
    assert [push(api(name)).status_code for name in ("viewer", "outsider", "anonymous")] == [403, 404, 401]
    assert "takes only whole runs" in push(client, [*GOOD[:3], None]).text
    assert [push(client, GOOD, {"step": step}).status_code for step in (1, 1, 2)] == [202, 202, 429]
    assert (notes_of(client), notes_of(api("viewer"))) == ([{"step": 1}], [])


def test_notes_come_back_from_an_exported_task(eval_set, api):
    client, notes = api("admin"), {"step": 400, "commit": "0012345", "ema": True}
    push(client, GOOD, notes)
    exported = b"".join(client.get("/api/v1/tasks/mt/export/").streaming_content)
    client.post("/api/v1/imports/", {"task": "copy", "file": uploaded("mt.zip", exported)}, format="multipart")
    assert json.dumps(notes_of(client, "/api/v1/tasks/copy/sets/ferry/"), sort_keys=True) == json.dumps(
        [notes], sort_keys=True
    )


def tuples_of(sentence):
    return [{"predicate": row[1], "arguments": list(row[2:])} for row in oie.GOLD[:3] if row[0] == sentence] or None


QRELS = {"set/qrels.txt": "q1 0 a 1\nq2 0 b 1\n"}
SPACES = correction.benchmark("set", ["Th is one", "isit so"], ["This one", "is it so"])


@pytest.mark.parametrize(
    ("kind", "files", "outputs", "metric", "expected", "bad"),
    [
        ("oie", oie.news(), [*map(tuples_of, (oie.SOLD, oie.TURNED, oie.LEFT))], "exact_r", 75, "text"),
        ("ranking", QRELS, [["x", "a"], {"b": 0.9, "x": 0.1}], "mrr", 75, ["a", "a"]),
        ("ranking", ranking.folder(), [{"ranks": each} for each in ranking.OTHER.values()], "mean_rank", 3, [1, 2]),
        ("wsc", SPACES, ["This one", "isit so"], "sequence_accuracy", 50, "This\none"),
    ],
)
def test_other_kinds_take_their_own_values(kind, files, outputs, metric, expected, bad, store, api, run_jobs):
    eval_set = store(files, into=tasks.create_task(name="other", kind=kind, creator=None), kind=kind, score=False)
    client, to = api("admin"), f"/api/v1/tasks/other/sets/{eval_set.slug}/"
    assert push(client, [bad, *outputs[1:]], to=to).status_code == 400
    assert (response := push(client, outputs, to=to, system="sent")).status_code == 202, response.text
    run_jobs()
    assert client.get(to + "scores/").json()["systems"]["sent"][metric]["score"] == pytest.approx(expected)
