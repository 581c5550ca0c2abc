"""Spreads the scoring of one large run over the clusters. The job that asks works along, so it never waits in vain."""

import time

import numpy as np
from django.conf import settings
from django.db.models import QuerySet

from evalhub.benchmarks.models import Job, Run, Shard
from evalhub.jobs import health, queue, recovery
from evalhub.scores import matrices
from scoring.api import available_threads
from scoring.errors import InputError
from scoring.metric import Gold, Metric, Statistics

ACTION = "score-shard"


def are_worthwhile(metric: Metric, gold: Gold) -> bool:
    """One cluster has threads for this. A neural metric's last digits would depend on where its batches are cut."""
    can_split = metric.scores_examples_alone and not metric.neural and len(gold) > settings.SHARD_EXAMPLES
    return can_split and health.living_workers().filter(queue=queue.DEFAULT).count() > 1


def evaluate(lease: queue.Lease, metric: Metric, gold: Gold) -> Statistics | None:
    """What `metric.evaluate` would give; `None` if gold or options have changed meanwhile."""
    job = lease.job
    discard(job)
    starts = range(0, len(gold), settings.SHARD_EXAMPLES)
    for number, start in enumerate(starts, 1):
        queue.enqueue(
            action=ACTION,
            title=f"{job.title}, part {number} of {len(starts)}",
            key=queue.make_key(job.pk, start),
            params={"metric": metric.name, "whole": job.pk, "key": job.key, "range": [start, start + starts.step]},
            task_id=job.task_id,
            eval_set_id=job.eval_set_id,
            run_id=job.run_id,
        )
    _work_along(lease, len(starts))
    blobs = list(Shard.objects.filter(job__in=_parts_of(job)).order_by("job").values_list("matrix", flat=True))
    if len(blobs) < len(starts):
        return None
    joined = matrices.unpack(bytes(blobs[0])).padded(len(gold))
    for start, blob in zip(starts[1:], blobs[1:], strict=True):
        part = matrices.unpack(bytes(blob))
        joined = metric.splice(joined, np.arange(start, start + len(part.rows)), part)
    return joined


def score_part(lease: queue.Lease, run: Run, metric: Metric, gold: Gold) -> None:
    start, stop = lease.job.params["range"]
    part = gold.derive(_cut, start, stop)
    predictions = run.predictions.filter(position__gte=start, position__lt=start + len(part))
    outputs = {each.position - start: each.to_output() for each in predictions.defer("folded").iterator()}
    blob = matrices.pack(metric.evaluate(part, [outputs.get(at) for at in range(len(part))], available_threads()))
    with lease.finishing():
        Shard.objects.create(job=lease.job, matrix=blob)


def discard(job: Job) -> None:
    """Also stops those that are running, since their leases go with them."""
    _parts_of(job).delete()


def _parts_of(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(run=job.run_id, action=ACTION, params__whole=job.pk)


def _cut(gold: Gold, start: int, stop: int) -> Gold:
    return Gold(gold.examples[start:stop])


def _work_along(lease: queue.Lease, count: int) -> None:
    parts = _parts_of(lease.job)
    while left := parts.exclude(state=Job.State.DONE).count():
        lease.progress = 1 - left / count
        if failed := parts.filter(state=Job.State.FAILED).first():
            raise InputError(failed.reason)
        # The others take them from the front.
        if waiting := parts.filter(state=Job.State.QUEUED).order_by("pk").last():
            queue.execute(waiting.pk)
        else:
            time.sleep(0.2)
            recovery.requeue_abandoned()
