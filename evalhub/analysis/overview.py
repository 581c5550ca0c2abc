"""Tasks and sets at a glance, from the scores' own columns: no matrix is loaded."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evalhub.accounts.models import Visitor
from evalhub.accounts.roles import Right
from evalhub.analysis.outside_columns import outside_columns
from evalhub.analysis.results import shown_metrics
from evalhub.benchmarks import access
from evalhub.benchmarks.loading import load_coverage
from evalhub.benchmarks.models import EvalSet, Run, Score, Task
from evalhub.presentation.tables import Cell
from evalhub.scores import outside, scheduling
from scoring.evaluation.coverage import are_too_few
from scoring.human.metrics.human import Human
from scoring.metric import Measure, Metric
from scoring.natural_order import sorted_by_name


@dataclass(frozen=True)
class Leader:
    system: str
    measure: str
    cell: Cell


@dataclass(frozen=True)
class SetSummary:
    eval_set: EvalSet
    systems: int
    leader: Leader | None
    only_partial: bool


def summarise_sets(user: Visitor, tasks: Sequence[Task]) -> dict[Task, list[SetSummary]]:
    sets = sorted_by_name(EvalSet.objects.live().filter(task__in=tasks).select_related("task").defer("report"))
    runs = Run.objects.live().filter(access.seen_systems(user), eval_set__task__in=tasks)
    newest: dict[int, dict[int, Run]] = defaultdict(dict)
    for run in runs.select_related("system").defer("report").order_by("version"):
        newest[run.eval_set_id][run.system_id] = run
    managed = set(access.tasks_for(user, Right.MANAGE).values_list("pk", flat=True))
    hidden = {eval_set for eval_set in sets if eval_set.hidden_references and eval_set.task_id not in managed}
    headlines = {each: next(iter(shown_metrics(each, hides_gold=each in hidden)), None) for each in sets}
    first_metrics = {metric.name for metric in headlines.values() if metric}
    stored = Score.objects.filter(run__eval_set__task__in=tasks, name__in=first_metrics)
    by_run = {(score.run_id, score.name): score for score in stored}

    summaries: dict[Task, list[SetSummary]] = {task: [] for task in sorted_by_name(tasks)}
    for eval_set in sets:
        own = {run.system.name: run for run in newest[eval_set.pk].values()}
        summary = _summary(eval_set, own, headlines[eval_set], by_run)
        if not headlines[eval_set] and eval_set not in hidden:
            summary = replace(summary, leader=_rated_leader(own) or _outside_leader(eval_set, own))
        summaries[eval_set.task].append(summary)
    return summaries


def _summary(
    eval_set: EvalSet, runs: Mapping[str, Run], metric: Metric | None, by_run: Mapping[tuple[int, str], Score]
) -> SetSummary:
    scores = {
        system: score
        for system, run in runs.items()
        if metric and (score := by_run.get((run.pk, metric.name))) and scheduling.is_current(score, metric, eval_set)
    }
    coverage = load_coverage(eval_set, {system: runs[system] for system in scores}, scores.values())
    partial = coverage.partial(np.ones(eval_set.size, dtype=bool))
    if metric and metric.may_leave_unscored:
        partial |= {system: each.covered for system, each in scores.items() if are_too_few(each.covered, eval_set.size)}
    ranked = {system: score for system, score in scores.items() if system not in partial}
    leader = _leader(metric.measures[0], ranked) if metric else None
    return SetSummary(eval_set, len(runs), leader, only_partial=0 < len(partial) == len(runs))


def _rated_leader(runs: Mapping[str, Run]) -> Leader | None:
    """For a set without metrics, by the first of its sessions' scores."""
    systems = {run.pk: system for system, run in runs.items()}
    scores = list(Score.objects.filter(run__in=systems, metric=Human.name).order_by("name"))
    first = {systems[score.run_id]: score for score in scores if score.name == scores[0].name}
    return _leader(scores[0].get_metric().measures[0], first) if scores else None


def _outside_leader(eval_set: EvalSet, runs: Mapping[str, Run]) -> Leader | None:
    """For a set without metrics, by the first of its outside scores that no submitter reported."""
    systems = {run.pk: system for system, run in runs.items()}
    columns = outside_columns(eval_set, outside.stored_in(eval_set).filter(run__in=systems), ())
    first = next((column for column in columns.values() if not column.metric.self_reported), None)
    if first is None:
        return None
    return _leader(first.metric.measures[0], {systems[score.run_id]: score for score in first.scores})


def _leader(measure: Measure, scores: Mapping[str, Score]) -> Leader | None:
    """The best of those whose score rests on most examples."""
    sign = 1 if measure.higher_is_better else -1
    merits = {system: (each.covered, sign * each.value) for system, each in scores.items() if each.value is not None}
    if not merits:
        return None
    system = max(merits, key=merits.__getitem__)
    return Leader(system, measure.label, Cell(scores[system].value, decimals=measure.decimals))
