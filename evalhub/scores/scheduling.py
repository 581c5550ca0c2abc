"""Queues a job for each run and metric whose score is missing or out of date. `computing` does those jobs."""

import dataclasses
import uuid
from collections.abc import Sequence
from typing import Any

from django.db import transaction

from evalhub.benchmarks.loading import load_resampling, load_sample
from evalhub.benchmarks.metric_checks import check_added_metrics, check_trusted_options, has_logged_scores, set_lacks
from evalhub.benchmarks.models import EvalSet, Job, Run, Score
from evalhub.jobs import queue
from evalhub.scores import aligned_runs, joint_jobs, matrices, old_defaults, on_request, preparing, token_counts
from scoring import registry
from scoring.data import Settings
from scoring.errors import InputError
from scoring.formats.checks import checked_settings
from scoring.formats.scripts import reference_sample
from scoring.metric import Metric, Need, Statistics
from scoring.stats.bootstrap import Bootstrap, Estimate
from scoring.stats.units import EXAMPLE
from scoring.text.detection import with_detected_language
from scoring.text.token_metric import TokenMetric

ACTION = "score"


def is_current(score: Score, metric: Metric, eval_set: EvalSet) -> bool:
    return score.revision == eval_set.revision and score.is_by(metric)


def job_key(run: Run, metric: Metric, eval_set: EvalSet) -> str:
    return queue.make_key("score", run.pk, metric.name, dataclasses.asdict(metric), eval_set.revision)


def is_obsolete(job: Job) -> bool:
    """Whether the gold, the metrics or their options have changed since this scoring job was queued."""
    eval_set, run, name = job.eval_set, job.run, job.params["metric"]
    if not (eval_set and run and name in eval_set.metrics):
        return True
    # A metric that is not installed here may be installed on the workers.
    named = (metric for metric in eval_set.get_metrics() if metric.name == name)
    return any(not is_wanted(run, metric, eval_set, job.key) for metric in named)


def is_wanted(run: Run, metric: Metric, eval_set: EvalSet, key: str) -> bool:
    """Whether the job with this key would give the run a score that counts."""
    return job_key(run, metric, eval_set) == key and run.is_scored_by(metric, eval_set)


def _job_title(run: Run, metric: Metric) -> str:
    title = f"{metric.label} for {run.system.name}"
    return title if run.version == 1 else f"{title} (version {run.version})"


@transaction.atomic
def start_scoring(*, eval_set: EvalSet, runs: Sequence[Run] | None = None, again: bool = False) -> list[Job]:
    """Queue the scores that are missing, out of date or failed, or with `again` all of them, and what pages count."""
    if runs is None:
        runs = list(eval_set.runs.live().select_related("system").order_by("-version", "system__name"))
    stored = {(score.run_id, score.name): score for score in Score.objects.filter(run__eval_set=eval_set)}
    queue.forget_obsolete(eval_set.jobs.all())
    failed = set(eval_set.jobs.filter(state=Job.State.FAILED, dismissed=False).values_list("key", flat=True))

    def is_due(run: Run, metric: Metric) -> bool:
        score = stored.get((run.pk, metric.name))
        return not (score and is_current(score, metric, eval_set)) or job_key(run, metric, eval_set) in failed

    wanted = [
        Job(
            action=ACTION,
            title=_job_title(run, metric),
            key=job_key(run, metric, eval_set),
            params={"metric": metric.name},
            queue=queue.NEURAL if metric.neural else queue.DEFAULT,
            task=eval_set.task,
            eval_set=eval_set,
            run=run,
        )
        for metric in eval_set.get_metrics()
        # Such a metric may cost money, so it runs only when somebody asks for it.
        if not metric.sends_text and not joint_jobs.is_joint(metric)
        for run in runs
        if run.is_scored_by(metric, eval_set) and (again or is_due(run, metric))
    ]
    jobs = queue.enqueue_all(wanted)
    for metric in filter(joint_jobs.is_joint, eval_set.get_metrics()):
        if due := [run for run in runs if run.is_scored_by(metric, eval_set) and (again or is_due(run, metric))]:
            jobs.append(joint_jobs.enqueue(eval_set=eval_set, metric=metric, again=due if again else ()))
    newest = {run.system_id: run for run in sorted(runs, key=lambda run: run.version or 0)}
    aligned_runs.start_aligning(eval_set=eval_set, runs=newest.values())
    token_counts.start_counting(eval_set=eval_set, runs=newest.values())
    on_request.queue_allowed(eval_set)
    if not jobs:
        preparing.start_preparing(eval_set)
    return jobs


@transaction.atomic
def configure_set(*, eval_set: EvalSet, metrics: Sequence[str], settings: Settings) -> None:
    """Change how a set is scored, and queue whatever that outdates."""
    kind = eval_set.task.kind
    names = registry.metric_names(metrics, kind)
    if not names and eval_set.metrics and not (Need.REFERENCES in set_lacks(eval_set) or has_logged_scores(eval_set)):
        raise InputError("A set needs at least one metric.")
    settings = checked_settings(settings, names, kind)
    check_added_metrics(eval_set, names)
    check_trusted_options(eval_set, names, settings)
    in_force = old_defaults.still_in_force(eval_set.old_defaults, settings)
    if ended := [each for each in eval_set.old_defaults if each not in in_force]:
        settings = old_defaults.without(ended, settings)
    if not in_force:
        settings = _with_language(eval_set, settings)
    EvalSet.objects.filter(pk=eval_set.pk).update(
        metrics=names, lang=settings.lang, tokenize=settings.tokenize, options=settings.options, old_defaults=in_force
    )
    eval_set.refresh_from_db()
    start_scoring(eval_set=eval_set)


def _with_language(eval_set: EvalSet, settings: Settings) -> Settings:
    """What the script tells is stored, so that every worker and every later run splits words in the same way."""
    splits_words = any(issubclass(metric, TokenMetric) for metric in registry.metrics(eval_set.task.kind).values())
    if settings.lang or not splits_words:
        return settings
    return with_detected_language(settings, reference_sample(load_sample(eval_set)))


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
    bootstrap, measure = Bootstrap(statistics.covered), metric.measures[0]
    if load_resampling(eval_set).unit == EXAMPLE:
        estimate = bootstrap.estimate(measure, statistics)
    else:
        # The stored interval is by example, which this set's pages do not show unless asked.
        value = bootstrap.score(measure, statistics)
        estimate = None if value is None else Estimate(value)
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
