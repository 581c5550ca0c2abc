"""Tasks and sets at a glance, from the scores' own columns: no matrix is loaded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from evalhub.accounts.models import Visitor
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet, Run, Score, Task
from evalhub.presentation.tables import Cell
from evalhub.scores import scheduling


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


def summarise_sets(user: Visitor, tasks: Sequence[Task]) -> dict[Task, list[SetSummary]]:
    sets = list(EvalSet.objects.live().filter(task__in=tasks).select_related("task").defer("report"))
    runs = Run.objects.live().filter(access.seen_systems(user), eval_set__task__in=tasks)
    newest: dict[int, dict[int, Run]] = defaultdict(dict)
    for run in runs.select_related("system").defer("report").order_by("version"):
        newest[run.eval_set_id][run.system_id] = run
    first_metrics = {eval_set.metrics[0] for eval_set in sets if eval_set.metrics}
    stored = Score.objects.filter(run__eval_set__task__in=tasks, name__in=first_metrics)
    by_run = {(score.run_id, score.name): score for score in stored}

    summaries: dict[Task, list[SetSummary]] = {task: [] for task in tasks}
    for eval_set in sets:
        own = list(newest[eval_set.pk].values())
        summaries[eval_set.task].append(SetSummary(eval_set, len(own), _leader(eval_set, own, by_run)))
    return summaries


def _leader(eval_set: EvalSet, runs: Sequence[Run], by_run: dict[tuple[int, str], Score]) -> Leader | None:
    for metric in eval_set.get_metrics()[:1]:
        measure = metric.measures[0]
        values = {
            run.system.name: (score.covered, score.value if measure.higher_is_better else -score.value, score.value)
            for run in runs
            if (score := by_run.get((run.pk, metric.name)))
            and score.value is not None
            and scheduling.is_current(score, metric, eval_set)
        }
        if values:
            # The best of those that cover most of the set.
            system = max(values, key=values.__getitem__)
            return Leader(system, measure.label, Cell(values[system][-1], decimals=measure.decimals))
    return None
