"""Stores a computed score with its remarks: `prepare` takes time, so only `store` belongs in a transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from evalhub.benchmarks.models import EvalSet, Run, Score
from evalhub.scores import reasons, scheduling
from evalhub.scores.scored_texts import run_form, scored_set
from scoring import registry
from scoring.metric import Metric, Statistics


@dataclass(frozen=True)
class Prepared:
    run: Run
    name: str
    # It stands for the gold and the options that the score was computed with.
    key: str
    columns: dict[str, Any]
    remarks: Sequence[reasons.RemarkRow]


def warnings_for(run: Run, named: Metric) -> list[str]:
    scored = scored_set(run.eval_set)
    notes = scored.notes({run.system.name: run_form(run.eval_set, run)})
    return [*notes, *named.for_set(scored.gold).warnings(scored.gold)]


def prepare(
    run: Run,
    named: Metric,
    statistics: Statistics,
    *,
    warnings: list[str] | None = None,
    kept: Sequence[reasons.RemarkRow] = (),
) -> Prepared:
    """`named` is the metric as the set's settings make it, and `run.eval_set` is the set as it was scored.

    The remarks are on the outputs as `scored_set` converts them. `kept` are those of examples not scored again.
    """
    eval_set, gold = run.eval_set, scored_set(run.eval_set).gold
    columns = scheduling.score_columns(eval_set, named, statistics) | {
        "signature": named.for_set(gold).signature_of(gold, [statistics]),
        "warnings": warnings_for(run, named) if warnings is None else warnings,
        "revision": eval_set.revision,
    }
    remarks = [*kept, *reasons.remark_rows(run, statistics)]
    return Prepared(run, named.name, scheduling.job_key(run, named, eval_set), columns, remarks)


@transaction.atomic
def store(*prepared: Prepared) -> list[Score]:
    """For scores of one set, inside `lease.finishing()`. One whose run, gold or options have changed is left out."""
    if not prepared:
        return []
    now = EvalSet.objects.select_for_update().get(pk=prepared[0].run.eval_set_id)
    runs = now.runs.only("eval_set", "reference").in_bulk({each.run.pk for each in prepared})
    earlier = set(Score.objects.filter(run__in=runs).values_list("run", "name"))
    replaced, new = [], []
    for each in prepared:
        run = runs.get(each.run.pk)
        if not (run and scheduling.is_wanted(run, registry.create_metric(each.name, now.settings), now, each.key)):
            continue
        if (run.pk, each.name) in earlier:
            score, _ = Score.objects.update_or_create(run=run, name=each.name, defaults=each.columns)
            reasons.replace_remarks(score, each.remarks)
            replaced.append(score)
        else:
            new.append((Score(run=run, name=each.name, **each.columns), each.remarks))
    created = Score.objects.bulk_create(score for score, _ in new)
    for score, remarks in new:
        if remarks:
            reasons.replace_remarks(score, remarks)
    return [*replaced, *created]
