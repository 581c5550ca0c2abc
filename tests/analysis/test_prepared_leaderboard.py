"""A leaderboard that a worker has prepared is the one that a page would compute, whatever has happened since."""

import pytest

from evalhub.analysis import prepared
from evalhub.benchmarks import caching, tagging
from evalhub.benchmarks.models import EvalSet, Job, PreparedView, System
from evalhub.jobs import queue
from evalhub.scores import matrices, preparing, scheduling
from scoring.data import Settings
from tests.fixtures.files import flat_set

PAGE, SCORES = "/tasks/mt/ferry/", "/api/v1/tasks/mt/sets/ferry/scores/"
REFERENCES = [f"the ferry number {at} leaves the old harbour at {at % 7} today" for at in range(40)]


def outputs(every):
    return [line if at % every else line.replace("old harbour", "port") for at, line in enumerate(REFERENCES)]


def files(**changes):
    columns = {"ref_A": REFERENCES, "pred_good": outputs(9), "pred_poor": outputs(2), "tag_topic": ["a", "b"] * 20}
    return flat_set(**{"src_en": None, **columns, **changes})


@pytest.fixture
def eval_set(store, monkeypatch):
    monkeypatch.setattr(preparing, "MIN_OUTPUTS", 1)
    monkeypatch.setattr("scoring.text.machine_tags.machine_tags", lambda *texts: {"long-sentence": list(range(25))})
    return store(files())


@pytest.fixture
def first_view(signed_in, monkeypatch):
    """What a new process shows to somebody, and how many matrices it has read for that."""

    def look(name="viewer"):
        client, unpack, read = signed_in(name), matrices.unpack, []
        caching._entries.clear()
        with monkeypatch.context() as patch:
            patch.setattr(matrices, "unpack", lambda blob: read.append(1) or unpack(blob))
            page = client.get(PAGE).context
            by_tag = [(row.tag, row.examples, row.cells) for row in page["by_tag"].rows]
            rows = [(row.system, row.rank, row.cells) for row in page["board"].rows]
            return (rows, by_tag, list(map(str, page["disagreements"])), client.get(SCORES).json()), len(read)

    return look


@pytest.fixture
def computed(first_view, monkeypatch):
    def look(name="viewer"):
        with monkeypatch.context() as patch:
            patch.setattr(preparing, "MIN_OUTPUTS", 10**9)
            shown, read = first_view(name)
        assert read
        return shown

    return look


@pytest.mark.database
def test_the_first_view_reads_no_matrix(eval_set, first_view, computed):
    assert first_view() == (computed(), 0)


def add_outside_score(api):
    values = {"system": "good", "metric": "COMET", "values": [at / 40 for at in range(40)]}
    assert api("manager").post(SCORES, values, format="json").status_code < 300


CHANGES = {
    "new version": lambda eval_set, store, api: store(files(pred_poor=outputs(3)), score=False),
    "new gold": lambda eval_set, store, api: store(files(ref_A=outputs(4)), replace_references=True, score=False),
    "new tags": lambda eval_set, store, api: store(files(tag_topic=["c"] * 20 + ["d"] * 20), score=False),
    "other options": lambda eval_set, store, api: scheduling.configure_set(
        eval_set=eval_set, metrics=["bleu", "chrf"], settings=Settings(tokenize="char")
    ),
    "saved tag": lambda eval_set, store, api: tagging.create_tag(
        eval_set=eval_set, name="mine", positions=[1, 2], user=eval_set.task.memberships.get(role="manager").user
    ),
    "archived": lambda eval_set, store, api: System.objects.filter(name="good").update(archived=True),
    "withdrawn": lambda eval_set, store, api: System.objects.filter(name="good").update(published=False),
    "hidden": lambda eval_set, store, api: EvalSet.objects.update(hidden_references=True),
    "outside score": lambda eval_set, store, api: add_outside_score(api),
}
QUICK = ("new gold", "new tags", "withdrawn", "outside score")


@pytest.mark.parametrize(
    "change", [pytest.param(name, marks=() if name in QUICK else pytest.mark.exhaustive) for name in CHANGES]
)
def test_a_change_shows_at_once_and_is_prepared_anew(eval_set, store, api, run_jobs, first_view, computed, change):
    before, _ = first_view()
    CHANGES[change](eval_set, store, api)
    assert first_view()[0] != before
    run_jobs()
    assert first_view() == (computed(), 0)
    assert PreparedView.objects.count() <= 2


def test_managers_and_visitors_each_get_their_own(eval_set, run_jobs, first_view, computed):
    System.objects.filter(name="good").update(published=False)
    EvalSet.objects.update(hidden_references=True)
    preparing.start_preparing(eval_set)
    run_jobs()
    assert [system for system, *_ in computed()[0]] == ["poor"]
    assert first_view() == (computed(), 0)
    assert first_view("manager") == (computed("manager"), 0)


@pytest.mark.parametrize("loss", ["stored earlier", "other code", "other key"])
def test_a_set_without_a_usable_preparation_opens(eval_set, first_view, computed, monkeypatch, settings, loss):
    if loss == "stored earlier":
        PreparedView.objects.all().delete()
    elif loss == "other code":
        monkeypatch.setattr(prepared, "code_digest", lambda: "changed")
    else:
        settings.SECRET_KEY = "another"
    shown, read = first_view()
    assert (shown, read > 0) == (computed(), True)


def test_the_job_that_stores_the_last_score_prepares_before_the_rest_of_the_queue(eval_set, store):
    store(files(pred_new=outputs(5)), score=False)
    earlier = PreparedView.objects.get().basis
    for job in Job.objects.unfinished().filter(action="score"):
        assert PreparedView.objects.get().basis == earlier
        queue.execute(job.pk)
    assert PreparedView.objects.get().basis != earlier
    assert [job.action for job in Job.objects.unfinished()] == ["count"]


def test_a_small_set_is_not_prepared(store):
    store(flat_set())
    assert not Job.objects.filter(action=preparing.ACTION).exists()
