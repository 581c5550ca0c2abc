"""What a metric remarks on an output stays with that output, however its score is computed."""

import unicodedata
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from evalhub.benchmarks.models import Reason, Worker
from evalhub.importing.services import import_runs
from evalhub.jobs import health
from evalhub.scores import scheduling, shards
from scoring.data import Output, SystemOutputs
from scoring.evaluation.remarks import located_in
from scoring.human.ratings import ErrorSpan
from scoring.metric import Remark
from tests.fixtures.files import POOR, REFERENCES, flat_set
from tests.fixtures.remarks import Picky, picky  # noqa: F401

pytestmark = pytest.mark.usefixtures("picky")


def stored(eval_set):
    """For each example its text, whether that is a cause, and the words that its errors mark."""
    run = eval_set.runs.get(system__name="poor")
    outputs = dict(run.predictions.values_list("position", "text"))
    return [
        (each.text, each.is_cause, [outputs[each.position][e["start"] : e["end"]] for e in each.errors or ()])
        for each in Reason.objects.filter(score__run=run).order_by("position")
    ]


def expected(references=REFERENCES):
    return [
        (f"Unlike {references[0]}", False, ["neun."]),
        (f"Unlike {references[1]}", False, ["mit!"]),
        ("It is empty.", True, []),
        (f"Unlike {references[3]}", False, ["verkauft."]),
    ]


@pytest.mark.database
def test_changed_gold_replaces_the_remarks_of_its_examples_and_keeps_the_others(store, run_jobs, monkeypatch):
    eval_set = store(flat_set(pred_good=None), metrics=("picky",))
    assert stored(eval_set) == expected()
    sizes, statistics = [], Picky.statistics
    monkeypatch.setattr(
        Picky, "statistics", lambda self, gold, *rest: sizes.append(len(gold)) or statistics(self, gold, *rest)
    )

    eval_set.examples.filter(position=3).update(references=["Karten an Bord."])
    scheduling.note_gold_change(eval_set=eval_set, position=3)
    run_jobs()

    assert (sizes, stored(eval_set)) == ([1], expected([*REFERENCES[:3], "Karten an Bord."]))


def test_shards_keep_their_remarks(store, settings, monkeypatch):
    settings.SHARD_EXAMPLES = 3
    for name in ("one", "two"):
        health.report_alive(name=name, queue="default")
    Worker.objects.update(seen_at=timezone.now() + timedelta(hours=1))
    parts, score_part = [], shards.score_part
    monkeypatch.setattr(shards, "score_part", lambda *given: parts.append(score_part(*given)))

    assert (stored(store(flat_set(pred_good=None), metrics=("picky",))), len(parts)) == (expected(), 2)


def test_offsets_are_those_of_the_stored_output_when_it_is_scored_in_another_form(store):
    outputs = [
        unicodedata.normalize("NFD", text) for text in ("Die Fähre fährt spät", "Schöne Grüße", "Öl", "Für zwölf")
    ]

    eval_set = store(flat_set(pred_good=None, pred_poor=outputs), metrics=("picky",))

    assert "normalised to NFC" in eval_set.runs.get().scores.get().warnings[0]
    assert [marked for _, _, marked in stored(eval_set)] == [text.split()[-1:] for text in outputs]


@pytest.mark.database
def test_a_missing_output_has_no_remark_and_unstorable_characters_are_replaced(store, run_jobs, monkeypatch):
    remark = Remark("a\0b\ud800", (ErrorSpan(("\0",), details={"quote": "\udc00"}),))
    monkeypatch.setattr("tests.fixtures.remarks.Remark", lambda *ignored: remark)
    eval_set = store(flat_set(pred_good=None, pred_poor=None), metrics=("picky",))

    import_runs(eval_set=eval_set, systems=[SystemOutputs("poor", [Output(POOR[0]), None, None, None])], user=None)
    run_jobs()

    assert list(Reason.objects.values_list("position", "text", "errors")) == [
        (0, "a�b�", [{"classes": ["�"], "details": {"quote": "�"}}])
    ]


@given(st.text("ae \u0301\u0323é한\u1112\u1161😀", max_size=8), st.sampled_from(["NFC", "NFD"]), st.data())
def test_a_relocated_error_marks_the_same_words_or_nothing(text, form, data):
    scored = unicodedata.normalize(form, text)
    start, end = sorted(data.draw(st.integers(0, len(scored) + 1)) for _ in range(2))

    (error,) = located_in(Remark(errors=(ErrorSpan(start=start, end=end),)), text, scored).errors

    if error.start is not None:
        assert unicodedata.normalize(form, text[error.start : error.end]) == scored[start:end]
        assert unicodedata.normalize(form, text[: error.start]) == scored[:start]
    else:
        assert (start, end) != (0, len(scored))
