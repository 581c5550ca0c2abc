from uuid import uuid4

import numpy as np
import pytest

from evalhub.benchmarks import tasks
from evalhub.benchmarks.models import Job, Score
from evalhub.importing.services import import_datasets
from evalhub.jobs import queue
from evalhub.scores import matrices, scheduling
from scoring.formats.inputs import ReadOptions
from scoring.oie.metrics.strategies import Exact
from tests.fixtures.files import REFERENCES, flat_set, tree
from tests.fixtures.oie import GOLD, LEFT, SOLD, news
from tests.fixtures.reading import read_tree

LOUD = {"example": 1, "predicate": "is", "arguments": [{"spans": [[12, 21]]}, "loud"]}


def recall(call, system="keen"):
    return call("get", "scores/")["systems"][system]["exact_r"]["score"]


def predicates(call):
    return [each["predicate"]["text"] for each in call("get", "relations/")["results"]]


def stored(eval_set):
    arrays = {}
    for score in Score.objects.filter(run__eval_set=eval_set).defer(None):
        each = matrices.unpack(bytes(score.matrix))
        columns = [score.value, score.low, score.high, score.revision, score.signature, score.warnings]
        arrays[score.run_id, score.name] = [*columns, each.rows, each.covered, each.detail]
    return arrays


def assert_equal_to_a_full_rescore(eval_set, run_jobs):
    eval_set.refresh_from_db()
    spliced = stored(eval_set)
    Score.objects.all().delete()
    scheduling.start_scoring(eval_set=eval_set)
    run_jobs()
    assert spliced
    np.testing.assert_equal(spliced, stored(eval_set))


@pytest.fixture
def scored_sizes(monkeypatch, eval_set):
    """How many sentences each run of the exact metric was given."""
    sizes, count = [], Exact.count
    monkeypatch.setattr(
        Exact, "count", lambda self, gold, outputs: sizes.append(len(gold)) or count(self, gold, outputs)
    )
    return sizes


def test_an_added_relation_changes_recall_by_rescoring_its_sentence_alone(call, run_jobs, scored_sizes):
    added = call("post", "relations/", LOUD, status=201)
    assert (added["arguments"][0]["text"], added["author"]) == ("the radio", "manager")
    assert call("get", "scores/")["pending"] == 10
    run_jobs()

    assert (recall(call), call("get", "scores/")["revision"]) == (80, 2)
    assert scored_sizes == [1, 1]


@pytest.mark.database(exhaustive=True)
def test_edits_that_outrun_the_workers_end_equal_to_a_full_rescore(call, relation, eval_set, run_jobs):
    call("post", "relations/", LOUD)
    for job in Job.objects.unfinished().order_by("pk")[:3]:
        queue.execute(job.pk)
    call("delete", f"relations/{relation('left')['key']}/")
    call("patch", f"relations/{relation('is')['key']}/", {"version": 1, "predicate": "was"})
    run_jobs()

    assert recall(call) == 75
    assert_equal_to_a_full_rescore(eval_set, run_jobs)


@pytest.mark.database
def test_an_edit_during_scoring_is_not_lost(call, relation, eval_set, run_jobs, monkeypatch):
    call("post", "relations/", LOUD)
    columns, edits = scheduling.score_columns, [f"relations/{relation('left')['key']}/"]
    monkeypatch.setattr(
        scheduling, "score_columns", lambda *given: (edits and call("delete", edits.pop()), columns(*given))[1]
    )
    run_jobs()

    assert recall(call) == 100
    assert_equal_to_a_full_rescore(eval_set, run_jobs)


def test_a_changed_reference_of_a_text_set_ends_equal_to_a_full_rescore(store, run_jobs):
    task = tasks.create_task(name="mt", kind="generation", creator=None)
    store(flat_set(), into=task)
    changed = flat_set(ref_A=["Das Boot geht.", *REFERENCES[1:]])
    assert_equal_to_a_full_rescore(store(changed, into=task, replace_references=True), run_jobs)


@pytest.mark.database
def test_a_stale_edit_is_told_who_changed_what(call, relation):
    path = f"relations/{relation('left')['key']}/"
    call("patch", path, {"version": 1, "predicate": "quit"}, who="admin")

    refusal = call("patch", path, {"version": 1, "predicate": "fled"}, status=409)

    assert refusal["detail"].startswith("admin changed this relation to (Cy; quit; town)")
    call("delete", f"{path}?version=1", status=409)
    assert call("get", path)["predicate"]["text"] == "quit"


def test_history_keeps_every_change_and_each_can_be_undone(call, relation):
    path = f"relations/{relation('left')['key']}/"
    call("patch", path, {"version": 1, "predicate": "quit"})
    call("delete", path, who="admin")
    assert "quit" not in predicates(call)
    call("post", f"{path}restore/", {})
    call("post", f"{path}restore/", {"to_version": 1})

    history = call("get", "relations/?index=2&history=true")["results"]
    assert [(each["action"], each["author"], each["predicate"]["text"]) for each in reversed(history)] == [
        ("imported", None, "left"),
        ("edited", "manager", "quit"),
        ("deleted", "admin", "quit"),
        ("restored", "manager", "quit"),
        ("restored", "manager", "left"),
    ]


def test_a_promoted_tuple_gets_its_spans_and_only_once(call):
    tuple_ = {"example": 1, "system": "keen", "tuple_index": 1}
    assert call("post", "relations/", tuple_)["arguments"][0] == {"text": "the radio", "spans": [[12, 21]]}
    assert "already" in call("post", "relations/", tuple_, status=400)["detail"]


@pytest.mark.database
def test_a_request_sent_twice_adds_one_relation(call):
    body = {**LOUD, "key": str(uuid4())}
    assert call("post", "relations/", body, status=201) == call("post", "relations/", body, status=200)
    assert predicates(call).count("is") == 1


@pytest.mark.parametrize(
    "change",
    [
        {"example": 3},
        {"predicate": "?"},
        {"predicate": {"spans": [[20, 99]]}},
        {"predicate": {"spans": [[3]]}},
        {"predicate": 7},
        {"arguments": ["Bo", ""]},
        {"arguments": ["x"] * 51},
        {"system": "keen"},
    ],
)
@pytest.mark.database
def test_a_bad_relation_is_refused_and_changes_nothing(call, change):
    call("post", "relations/", {**LOUD, **change}, status=400)
    assert call("get", "scores/")["revision"] == 1


@pytest.mark.parametrize(
    ("who", "status"), [("viewer", 403), ("submitter", 403), ("annotator", 404), ("outsider", 404), ("anonymous", 401)]
)
def test_only_managers_change_the_gold(call, relation, who, status):
    path = f"relations/{relation('left')['key']}/"
    call("post", "relations/", LOUD, who, status)
    call("patch", path, {"version": 1, "predicate": "quit"}, who, status)
    call("delete", path, None, who, status)
    call("post", f"{path}restore/", {}, who, status)


def test_the_public_reads_the_gold_but_not_who_wrote_it(call, task):
    call("post", "relations/", LOUD)
    task.public = True
    task.save()
    assert [each["author"] for each in call("get", "relations/?index=1", who="anonymous")["results"]] == [None, None]


def test_a_set_is_built_from_bare_sentences(call, store, signed_in, task):
    store({"bare/sentences.txt": f"{LEFT}\n"})
    assert b"No gold relation yet" in signed_in("manager").get("/tasks/ie/bare/examples/").content
    parts = {"predicate": {"spans": [[3, 7]]}, "arguments": [{"spans": [[0, 2]]}, {"spans": [[8, 12]]}]}
    call("post", "/bare/relations/", {"example": 0, **parts})

    assert b"Cy,left,town" in call("get", "/bare/relations/?format=csv")
    assert "carb" in task.sets.get(slug="bare").metrics


@pytest.fixture
def import_again(task):
    def run(files):
        datasets = read_tree(tree(files), ReadOptions())
        return import_datasets(task=task, datasets=datasets, user=None, replace_references=True)[0]

    return run


@pytest.fixture
def edited(call, relation):
    call("patch", f"relations/{relation('left')['key']}/", {"version": 1, "predicate": "quit"})
    call("delete", f"relations/{relation('turned off')['key']}/")
    call("post", "relations/", LOUD)


def test_the_same_gold_again_leaves_edits_alone(call, edited, import_again):
    assert import_again(news()).changes == []
    assert predicates(call) == ["sold", "bought", "is", "quit"]


def test_changed_gold_keeps_edits_and_keys_and_says_so(call, relation, edited, import_again, eval_set, run_jobs):
    key = relation("sold")["key"]
    run_jobs()

    changes = import_again(news([(SOLD, "owned", "Ann", "the car"), GOLD[0], *GOLD[2:]])).changes
    run_jobs()

    assert predicates(call) == ["owned", "sold", "is", "quit"]
    assert relation("sold")["key"] == key
    assert [change[:24] for change in changes] == [
        "the gold has changed in ",
        "1 relation that the file",
        "3 relations that people ",
    ]
    assert_equal_to_a_full_rescore(eval_set, run_jobs)


@pytest.mark.database
def test_a_relation_that_returns_in_a_later_file_has_its_old_key(relation, import_again):
    key = relation("bought")["key"]
    import_again(news([GOLD[0], *GOLD[2:]]))
    import_again(news())
    assert relation("bought")["key"] == key


def test_an_export_changed_in_an_editor_updates_just_that_relation(call, relation, edited, import_again):
    exported, key = call("get", "relations/?format=jsonl"), relation("quit")["key"]
    assert import_again({"news/gold.jsonl": exported}).changes == []

    changes = import_again({"news/gold.jsonl": exported.replace(b'"quit"', b'"fled"')}).changes

    assert relation("fled")["key"] == key
    assert "now follow the files" in changes[1]


@pytest.mark.parametrize("route", ["sets/news/scores", "sets/news/dashboard", "dashboard"])
def test_a_table_for_a_paper_says_that_the_gold_was_changed(api, call, run_jobs, route):
    url = f"/api/v1/tasks/ie/{route}/?format=latex"
    assert "revision" not in api("manager").get(url).text

    call("post", "relations/", LOUD)
    run_jobs()

    assert "gold revision 2" in api("manager").get(url).text
