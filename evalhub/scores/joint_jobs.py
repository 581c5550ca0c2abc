"""The one job of a set for a metric that `scores_systems_together`. `joint_computing` does it.

It has no list of runs. It takes those that lack the score when it starts, so uploads that come while it waits join it.
Only a job that was asked to score runs again names them.
"""

import dataclasses
from collections.abc import Iterable, Sequence

from evalhub.benchmarks.models import EvalSet, Job, Run
from evalhub.jobs import queue
from scoring.metric import Metric

ACTION = "score-together"


def is_joint(metric: Metric) -> bool:
    """A metric that sends text has jobs of its own, with a budget."""
    return metric.scores_systems_together and not metric.sends_text


def scoring_key(eval_set: EvalSet, metric: Metric) -> str:
    """It stands for the gold and the options."""
    return queue.make_key(ACTION, eval_set.pk, metric.name, dataclasses.asdict(metric), eval_set.revision)


def enqueue(*, eval_set: EvalSet, metric: Metric, again: Sequence[Run] = ()) -> Job:
    key, run_ids = scoring_key(eval_set, metric), sorted(run.pk for run in again)
    failed = jobs_under(metric, eval_set, eval_set.jobs.filter(action=ACTION, state=Job.State.FAILED))
    replaced = [job.pk for job in failed if job.params["again"] and set(job.params["again"]) <= set(run_ids)]
    queue.forget_failed(Job.objects.filter(pk__in=replaced))
    return queue.enqueue(
        action=ACTION,
        title=metric.label,
        key=queue.make_key(key, run_ids),
        params={"metric": metric.name, "key": key, "again": run_ids},
        queue=queue.NEURAL if metric.neural else queue.DEFAULT,
        task=eval_set.task,
        eval_set=eval_set,
    )


def jobs_under(metric: Metric, eval_set: EvalSet, jobs: Iterable[Job]) -> list[Job]:
    """Those of `jobs` that score the set as it is now with this metric."""
    return [job for job in jobs if job.action == ACTION and job.params["key"] == scoring_key(eval_set, metric)]


def takes(job: Job, run: Run, *, has_score: bool) -> bool:
    return run.pk in job.params["again"] if job.params["again"] else not has_score


def newest_for(run: Run, jobs: Sequence[Job], *, has_score: bool) -> Job | None:
    return next((job for job in reversed(jobs) if takes(job, run, has_score=has_score)), None)
