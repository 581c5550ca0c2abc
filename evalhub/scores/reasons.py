"""Stores and loads the reasons of a score. They change only together with its stamp, which keys the searches."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from evalhub.benchmarks.models import Reason, Run, Score
from evalhub.benchmarks.raw_rows import insert_rows
from evalhub.benchmarks.search_text import fold, fold_all
from evalhub.scores.scored_texts import run_form, scored_set
from scoring.evaluation.remarks import error_as_json, located_in, quote_of
from scoring.metric import Remark, Statistics

# A model may write what no database takes: a NUL, or half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")

# The position, the text and its folded copy.
Rows = Sequence[tuple[int, str, str]]


def as_rows(reasons: Sequence[str]) -> Rows:
    """Call it before the transaction, since folding takes longer than writing."""
    return [(position, text, fold(text)) for position, text in enumerate(reasons) if text]


def store_reasons(score: Score, rows: Rows) -> None:
    """For a score that has none. `bulk_create` would hold SQLite's write lock several times as long."""
    if rows:
        columns = ("score_id", "position", "text", "folded")
        insert_rows(Reason._meta.db_table, columns, ((score.pk, *row) for row in rows))


def stored_rows(score: Score) -> Rows:
    return list(score.reasons.order_by("position").values_list("position", "text", "folded"))


def load_reasons(score: Score, examples: int) -> list[str]:
    """One for each example, or none at all."""
    texts = dict(score.reasons.values_list("position", "text"))
    return [texts.get(position, "") for position in range(examples)] if texts else []


class RemarkRow(NamedTuple):
    """The columns of a computed score's `Reason`."""

    position: int
    text: str
    folded: str
    is_cause: bool
    # JSON.
    errors: str | None


def remark_rows(run: Run, statistics: Statistics) -> Iterator[RemarkRow]:
    """Call it before the transaction. What a metric says of an output that the run lacks is left out."""
    if not statistics.remarks:
        return
    scored, form = scored_set(run.eval_set), run_form(run.eval_set, run)
    among = run.predictions.filter(position__range=(min(statistics.remarks), max(statistics.remarks)))
    for position, output in among.order_by("position").values_list("position", "text").iterator():
        remark = statistics.remarks.get(position)
        if remark and (remark != Remark() or not statistics.covered[position]):
            located = located_in(remark, output, scored.output(output, form))
            yield _remark_row(position, located, output, is_cause=not statistics.covered[position])


def _remark_row(position: int, remark: Remark, output: str, *, is_cause: bool) -> RemarkRow:
    text = _storable(remark.reason.strip())
    errors = _storable([error_as_json(error) for error in remark.errors])
    said = [text]
    for error in remark.errors:
        said += _storable([quote_of(error, (), output), *error.classes, error.comment])
    return RemarkRow(position, text, fold_all(filter(None, said)), is_cause, json.dumps(errors) if errors else None)


def _storable(value: Any) -> Any:
    if isinstance(value, str):
        return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", value)
    if isinstance(value, dict):
        return {_storable(key): _storable(each) for key, each in value.items()}
    return list(map(_storable, value)) if isinstance(value, list | tuple) else value


def kept_remarks(score: Score, changed: Collection[int]) -> list[RemarkRow] | None:
    """Those of the examples that did not change, or `None` if another job has replaced the score since it was read."""
    outdated = set(changed)
    rows = [
        RemarkRow(position, text, folded, is_cause, errors and json.dumps(errors))
        for position, text, folded, is_cause, errors in score.reasons.values_list(*RemarkRow._fields).iterator()
        if position not in outdated
    ]
    return rows if Score.objects.filter(pk=score.pk, stamp=score.stamp).exists() else None


def replace_remarks(score: Score, rows: Sequence[RemarkRow]) -> None:
    score.reasons.all().delete()
    if rows:
        insert_rows(Reason._meta.db_table, ("score_id", *RemarkRow._fields), ((score.pk, *row) for row in rows))
