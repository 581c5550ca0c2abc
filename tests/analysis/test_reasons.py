"""The reasons of a score stay with its values, and reach only those who may read the gold."""

import csv
import io
import json

import pytest

from evalhub.benchmarks import tasks
from evalhub.benchmarks.models import EvalSet, Reason
from evalhub.importing.services import import_runs, restore_version
from scoring.data import Output, SystemOutputs
from scoring.formats.files import Tree
from tests.fixtures.files import POOR
from tests.fixtures.inspect_logs import as_eval, log, sample
from tests.fixtures.outside import HIGH, LOW, PAGES, SET, post

LONG = "It leaves out the harbour.\n" + "That changes the meaning. " * 20
REASONS = ["Quotes the <b>GOLD</b>.", None, LONG, "A NUL\0 in Straße"]
STORED = [{"COMET": reason.strip()} if reason else None for reason in REASONS]


def reasons_of(client, system="good", address=SET):
    rows = client.get(address + "examples/", {"systems": system}).json()["results"]
    return [row["predictions"][system].get("reasons") for row in rows]


def found(client, **params):
    return [row["index"] for row in client.get(SET + "examples/", params).json()["results"]]


@pytest.fixture
def manager(eval_set, api):
    client = api("manager")
    assert post(client, "good", [1, 0, None, 0], reasons=REASONS).status_code == 201
    return client


@pytest.mark.database
def test_reasons_are_in_the_examples_and_found_by_search(manager):
    assert reasons_of(manager) == STORED
    assert reasons_of(manager, "poor") == [None] * 4
    assert found(manager, q="in STRASSE") == found(manager, q="in STRASSE", **{"in": "reasons"}) == [3]
    assert found(manager, q="in STRASSE", **{"in": "outputs"}) == []

    post(manager, "good", [1, 0, None, 0], reasons=[None, "In Straße", None, None])

    assert found(manager, q="in STRASSE") == [1]


def test_the_csv_has_a_column_for_each_score_that_gives_reasons(manager):
    exported = b"".join(manager.get(SET + "examples/", {"format": "csv"}).streaming_content).decode("utf-8-sig")

    first = {row["system"]: row for row in csv.DictReader(io.StringIO(exported)) if row["index"] == "0"}
    assert [name for name in first["good"] if name.startswith("reason")] == ["reason_COMET"]
    assert (first["good"]["reason_COMET"], first["poor"]["reason_COMET"]) == (REASONS[0], "")


def test_the_page_shows_them_as_text_and_folds_a_long_one_unless_it_was_searched_for(manager, signed_in):
    post(manager, "good", [0, 1, None, 1], metric="other", reasons=REASONS)
    viewer = signed_in("viewer")

    page, searched = (viewer.get(PAGES + "examples/", {"q": q}).text for q in ("", "the meaning"))

    assert page.count("Quotes the &lt;b&gt;GOLD&lt;/b&gt;.") == 1
    assert "COMET, other" in page
    assert '<option value="reasons"' in page
    assert (page.count('class="preview"'), "<details open>" in page, "<details open>" in searched) == (1, False, True)


def test_they_are_replaced_restored_and_removed_with_their_values(manager):
    assert post(manager, "good", [1, 0, None, 0], reasons=REASONS).status_code == 200
    assert post(manager, "good", [1, 0, None, 0]).status_code == 200
    assert reasons_of(manager) == STORED

    post(manager, "good", LOW)
    assert reasons_of(manager) == [None] * 4

    (change,) = manager.get(SET + "replaced-scores/").json()["results"]
    manager.post(f"{SET}replaced-scores/{change['id']}/restore/")
    assert reasons_of(manager) == STORED

    manager.delete(SET + "outside-scores/?metric=COMET")
    assert not Reason.objects.exists()


def test_they_belong_to_a_version_and_come_back_with_it(manager, eval_set, people):
    import_runs(eval_set=eval_set, systems=[SystemOutputs("good", list(map(Output, POOR)))], user=None)
    assert (reasons_of(manager), found(manager, q="GOLD")) == ([None] * 4, [])

    restore_version(eval_set=eval_set, system="good", version=1, user=people["manager"])

    assert reasons_of(manager) == reasons_of(manager, "good@1") == STORED


def test_a_later_log_keeps_its_scores_and_reasons_even_where_the_values_are_the_same(store, api):
    for reply in ("Four.", "It is 4."):
        store({"a.eval": as_eval(log([sample(1, "C", reply=reply, explanation=f"{reply} is right.")]))}, reuse=False)

    assert reasons_of(api("viewer"), "mock/a", "/api/v1/tasks/mt/sets/sums/") == [{"match": "It is 4. is right."}]


def test_an_exported_task_keeps_them(manager, store, api):
    post(manager, "poor", HIGH, reasons=REASONS)
    exported = b"".join(manager.get("/api/v1/tasks/mt/export/").streaming_content)
    copy = tasks.create_task(name="copy", kind="generation", creator=None)

    store({str(path): file.content() for path, file in Tree.from_zip("mt.zip", exported).files.items()}, into=copy)

    for system in ("good", "poor"):
        assert reasons_of(api("admin"), system, "/api/v1/tasks/copy/sets/ferry/") == STORED


def test_with_hidden_references_only_managers_get_them(manager, api, signed_in):
    EvalSet.objects.update(hidden_references=True)

    assert reasons_of(manager) == STORED
    for client, start in ((api("submitter"), SET), (signed_in("viewer"), PAGES)):
        for address in ("examples/", "examples/?format=jsonl", "outside-scores/", "scores/", ""):
            assert b"GOLD" not in client.get(start + address).getvalue()
        assert client.get(start + "examples/", {"q": "GOLD", "in": "reasons"}).status_code == 403


def test_bad_reasons_are_refused_by_row(eval_set, api):
    client = api("manager")
    for reasons, said in [
        (["a"] * 3, "4 values, but 3 reasons"),
        *((["a", bad, "a", "a"], "Reason 2") for bad in (1, ["a"], "\ud800", "a" * 200_001)),
        ("abcd", "list"),
    ]:
        response = post(client, "good", HIGH, reasons=reasons)
        assert (response.status_code, said in json.dumps(response.json())) == (400, True), response.text
    assert not Reason.objects.exists()
