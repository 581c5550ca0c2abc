"""Keeps every run scored under its set's metrics, with one job per run and metric."""

import dataclasses
import uuid
from collections.abc import Sequence
from typing import Any

from cachetools import LRUCache, cached
from django.db import transaction

from evalhub.benchmarks.loading import load_examples, load_groups, load_outputs
from evalhub.benchmarks.models import EvalSet, Job, Run, Score
from evalhub.jobs import queue
from evalhub.scores import matrices, shards, token_counts
from scoring import registry
from scoring.api import available_threads
from scoring.data import Settings
from scoring.errors import InputError
from scoring.execution import progress
from scoring.formats.reading import checked_settings
from scoring.metric import Gold, Metric, Statistics
from scoring.stats.bootstrap import Bootstrap


def is_current(score: Score, metric: Metric, eval_set: EvalSet) -> bool:
    return score.revision == eval_set.revision and score.get_metric() == metric


def job_key(run: Run, metric: Metric, eval_set: EvalSet) -> str:
    return queue.make_key("score", run.pk, metric.name, dataclasses.asdict(metric), eval_set.revision)


@transaction.atomic
def start_scoring(*, eval_set: EvalSet, runs: Sequence[Run] | None = None, again: bool = False) -> list[Job]:
    """Queue the scores that are missing or out of date; with `again`, all of them. Counting follows them."""
    if runs is None:
        runs = list(eval_set.runs.live().select_related("system").order_by("-version", "system__name"))
    stored = {(score.run_id, score.name): score for score in Score.objects.filter(run__eval_set=eval_set)}
    jobs = [
        queue.enqueue(
            action="score",
            title=f"{metric.label} for {run.system.name}" + f" (version {run.version})" * (run.version != 1),
            key=job_key(run, metric, eval_set),
            params={"metric": metric.name},
            queue=queue.NEURAL if metric.neural else queue.DEFAULT,
            task=eval_set.task,
            eval_set=eval_set,
            run=run,
        )
        for metric in eval_set.get_metrics()
        for run in runs
        if again or not ((score := stored.get((run.pk, metric.name))) and is_current(score, metric, eval_set))
    ]
    newest = {run.system_id: run for run in sorted(runs, key=lambda run: run.version or 0)}
    token_counts.start_counting(eval_set=eval_set, runs=newest.values())
    return jobs


@transaction.atomic
def configure_set(*, eval_set: EvalSet, metrics: Sequence[str], settings: Settings) -> None:
    """Change how a set is scored, and queue whatever that outdates."""
    kind = eval_set.task.kind
    names = registry.metric_names(metrics, kind)
    if not names and eval_set.metrics:
        raise InputError("A set needs at least one metric.")
    settings = checked_settings(settings, names, kind)
    EvalSet.objects.filter(pk=eval_set.pk).update(
        metrics=names, lang=settings.lang, tokenize=settings.tokenize, options=settings.options
    )
    eval_set.refresh_from_db()
    start_scoring(eval_set=eval_set)


@transaction.atomic
def save_set(*, eval_set: EvalSet, fields: Sequence[str]) -> None:
    """Store the `fields` that a form has set on `eval_set`, leaving alone what an import may be changing."""
    eval_set.save(update_fields=fields)
    configure_set(eval_set=eval_set, metrics=eval_set.metrics, settings=eval_set.settings)


def note_gold_change(*, eval_set: EvalSet, position: int) -> None:
    """Make a new revision of the gold and queue its scores. Call it in the transaction that locked and read the set."""
    eval_set.revision, eval_set.stamp = eval_set.revision + 1, uuid.uuid4()
    eval_set.save(update_fields=["revision", "stamp"])
    eval_set.examples.filter(position=position).update(revision=eval_set.revision)
    start_scoring(eval_set=eval_set)


def score_columns(eval_set: EvalSet, metric: Metric, statistics: Statistics) -> dict[str, Any]:
    """The columns of a `Score` that follow from its matrix. This takes time: call it outside a transaction."""
    estimate = Bootstrap(statistics.covered, load_groups(eval_set)).estimate(metric.measures[0], statistics)
    return {
        "metric": metric.name,
        "options": dataclasses.asdict(metric),
        "value": estimate and estimate.score,
        "low": estimate and estimate.low,
        "high": estimate and estimate.high,
        "covered": int(statistics.covered.sum()),
        "matrix": matrices.pack(statistics),
        "stamp": uuid.uuid4(),
    }


@cached(LRUCache(maxsize=1), key=lambda eval_set: eval_set.stamp)
def _gold(eval_set: EvalSet) -> Gold:
    """A worker keeps the last set, so that its references are tokenised once for all systems and metrics."""
    return Gold(list(load_examples(eval_set).values()))


def _updated(run: Run, metric: Metric, gold: Gold) -> Statistics | None:
    """A score of earlier gold, with the examples that have changed since scored again. `None` if that will not do."""
    # The matrix is read with its revision, since another job may replace both.
    earlier = run.scores.defer(None).filter(name=metric.name, revision__lt=run.eval_set.revision).first()
    if not (earlier and metric.scores_examples_alone and earlier.get_metric() == metric):
        return None
    stored = matrices.unpack(bytes(earlier.matrix))
    if earlier.signature != metric.signature(gold) or len(stored.rows) > len(gold):
        return None
    since = run.eval_set.examples.filter(revision__gt=earlier.revision, position__lt=len(gold))
    changed = since.values_list("position", flat=True)
    positions = sorted(changed)
    if not 0 < len(positions) < len(gold):
        return None
    outputs = {each.position: each.to_output() for each in run.predictions.filter(position__in=changed)}
    examples = Gold([gold.examples[position] for position in positions])
    return metric.rescore(
        stored.padded(len(gold)), positions, examples, [outputs.get(position) for position in positions]
    )


def _wanted(job: Job, key: str) -> tuple[Run, Metric] | None:
    """`None` once gold or options have changed. That change queued its own job."""
    run = Run.objects.select_related("eval_set").get(jobs=job)
    metric = registry.create_metric(job.params["metric"], run.eval_set.settings)
    return (run, metric) if job_key(run, metric, run.eval_set) == key else None


def _evaluate(lease: queue.Lease, run: Run, metric: Metric, gold: Gold) -> Statistics | None:
    if shards.are_worthwhile(metric, gold):
        return shards.evaluate(lease, metric, gold)
    with progress.listening(lambda share: setattr(lease, "progress", share)):
        return metric.evaluate(gold, load_outputs(run), available_threads())


def _score_shard(lease: queue.Lease) -> None:
    if wanted := _wanted(lease.job, lease.job.params["key"]):
        run, metric = wanted
        shards.score_part(lease, run, metric, _gold(run.eval_set))


def _score(lease: queue.Lease) -> None:
    try:
        if wanted := _wanted(lease.job, lease.job.key):
            _store_score(lease, *wanted)
    finally:
        # A later attempt of this job may be using them.
        if not Job.objects.filter(pk=lease.job.pk, attempt__gt=lease.job.attempt).exists():
            shards.discard(lease.job)


def _store_score(lease: queue.Lease, run: Run, metric: Metric) -> None:
    eval_set = run.eval_set
    gold = _gold(eval_set)
    statistics = _updated(run, metric, gold) or _evaluate(lease, run, metric, gold)
    if statistics is None:
        return
    columns = score_columns(eval_set, metric, statistics)
    columns.update(signature=metric.signature(gold), warnings=metric.warnings(gold), revision=eval_set.revision)
    with lease.finishing():
        now = EvalSet.objects.select_for_update().get(pk=eval_set.pk)
        if now.revision == eval_set.revision and registry.create_metric(metric.name, now.settings) == metric:
            Score.objects.update_or_create(run=run, name=metric.name, defaults=columns)


JOB_HANDLERS = [queue.JobHandler(shards.ACTION, _score_shard), queue.JobHandler("score", _score)]
