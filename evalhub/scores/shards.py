"""Cuts the scoring of one large run into parts, so that several clusters can share it.

The job that queues the parts also scores them, so it finishes even if no other cluster helps.
"""

import json
import time
from dataclasses import replace

import numpy as np
from django.conf import settings
from django.db.models import QuerySet

from evalhub.benchmarks.models import Job, Run, Shard
from evalhub.jobs import health, queue, recovery
from evalhub.scores import matrices
from evalhub.scores.scored_texts import run_form
from scoring.errors import InputError
from scoring.evaluation.remarks import error_as_json, error_from_json
from scoring.evaluation.unicode_forms import OneForm
from scoring.execution.threads import available_threads
from scoring.metric import Gold, Metric, Remark, Statistics

ACTION = "score-shard"
# The array of a part's `detail` in which its remarks travel, as JSON.
_REMARKS = "remarks.json"


def are_worthwhile(metric: Metric, gold: Gold) -> bool:
    """A single cluster uses threads instead. A neural metric is never cut, since that would change its last digits."""
    can_split = metric.scores_examples_alone and not metric.neural and len(gold) > settings.SHARD_EXAMPLES
    return can_split and health.living_workers().filter(queue=queue.DEFAULT).count() > 1


def evaluate(lease: queue.Lease, metric: Metric, gold: Gold) -> Statistics | None:
    """The matrix of the whole run, or `None` if the gold or the options have changed meanwhile."""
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
    _finish_parts(lease, len(starts))
    blobs = list(Shard.objects.filter(job__in=_parts_of(job)).order_by("job").values_list("matrix", flat=True))
    if len(blobs) < len(starts):
        return None
    joined = _unpack(bytes(blobs[0])).padded(len(gold))
    for start, blob in zip(starts[1:], blobs[1:], strict=True):
        part = _unpack(bytes(blob))
        joined = metric.splice(joined, np.arange(start, start + len(part.rows)), part)
    return joined


def score_part(lease: queue.Lease, run: Run, metric: Metric, scored: OneForm) -> None:
    start, stop = lease.job.params["range"]
    part = scored.gold.derive(_cut, start, stop)
    predictions = run.predictions.filter(position__gte=start, position__lt=start + len(part))
    outputs = {each.position - start: each.to_output() for each in predictions.defer("folded").iterator()}
    own = scored.outputs([outputs.get(at) for at in range(len(part))], run_form(run.eval_set, run))
    # The whole set settles the language, which a part must not do for itself.
    blob = _pack(metric.for_set(scored.gold).evaluate(part, own, available_threads()))
    with lease.finishing():
        Shard.objects.create(job=lease.job, matrix=blob)


def _pack(part: Statistics) -> bytes:
    remarks = [(int(row), each.reason, list(map(error_as_json, each.errors))) for row, each in part.remarks.items()]
    written = np.frombuffer(json.dumps(remarks).encode(), dtype=np.uint8)
    return matrices.pack(replace(part, detail={**part.detail, _REMARKS: written}))


def _unpack(blob: bytes) -> Statistics:
    part = matrices.unpack(blob)
    detail = dict(part.detail)
    written = json.loads(detail.pop(_REMARKS).tobytes())
    remarks = {row: Remark(reason, tuple(map(error_from_json, errors))) for row, reason, errors in written}
    return replace(part, detail=detail, remarks=remarks)


def discard(job: Job) -> None:
    """Delete the job's parts. Those that are running stop too, since they lose their leases."""
    _parts_of(job).delete()


def _parts_of(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(run=job.run_id, action=ACTION, params__whole=job.pk)


def _cut(gold: Gold, start: int, stop: int) -> Gold:
    return Gold(gold.examples[start:stop])


def _finish_parts(lease: queue.Lease, count: int) -> None:
    parts = _parts_of(lease.job)
    while left := parts.exclude(state=Job.State.DONE).count():
        lease.progress = 1 - left / count
        if failed := parts.filter(state=Job.State.FAILED).first():
            raise InputError(failed.reason)
        # Other clusters take the parts from the front, so this one takes the last.
        if waiting := parts.filter(state=Job.State.QUEUED).order_by("pk").last():
            queue.execute(waiting.pk)
        else:
            time.sleep(0.2)
            recovery.requeue_abandoned()
