"""Keeps the errors behind a set's WER or CER, with one job for each run."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.loading import load_outputs
from evalhub.benchmarks.models import AlignedRun, EvalSet, Job, Run
from evalhub.jobs import queue
from evalhub.scores.matrices import pack_arrays, unpack_arrays
from evalhub.scores.scored_texts import run_form, scored_set
from scoring.formats.tokenizer_names import is_unspaced
from scoring.text.metrics.error_rates import Cer, ErrorRate
from scoring.text.word_errors import Alignment, RunErrors, RunWords, align, collect

ACTION = "align"
# No word holds one, and CER reads it as a space.
_SEPARATOR = "\n"


def aligning_metric(eval_set: EvalSet) -> ErrorRate | None:
    """The metric whose errors are shown: WER, or CER where the set has no WER or its language has no spaces."""
    if not eval_set.reference_names:
        return None
    rates = [metric for metric in eval_set.get_metrics() if isinstance(metric, ErrorRate)]
    by_character = is_unspaced(eval_set.lang)
    return min(rates, key=lambda each: (isinstance(each, Cer) != by_character, bool(each.edit)), default=None)


def job_key(eval_set: EvalSet, metric: ErrorRate, run: Run) -> str:
    gold = (eval_set.revision, eval_set.size)
    return queue.make_key(ACTION, run.pk, run.digest, gold, metric.unit, asdict(metric))


@transaction.atomic
def start_aligning(*, eval_set: EvalSet, runs: Iterable[Run]) -> list[Job]:
    """Queue what is missing or out of date."""
    if not (metric := aligning_metric(eval_set)):
        return []
    stored = set(AlignedRun.objects.filter(run__eval_set=eval_set).values_list("basis", flat=True))
    return [
        queue.enqueue(
            action=ACTION,
            title=f"Finding the errors of {run.system.name}",
            key=key,
            task=eval_set.task,
            eval_set=eval_set,
            run=run,
        )
        for run in runs
        if run.is_scored_by(metric, eval_set) and (key := job_key(eval_set, metric, run)) not in stored
    ]


def _wanted_metric(job: Job, eval_set: EvalSet | None) -> ErrorRate | None:
    """`None` if the gold or the options have changed since the job was queued. That change queued its own."""
    if eval_set and job.run and (metric := aligning_metric(eval_set)):
        return metric if job_key(eval_set, metric, job.run) == job.key else None
    return None


def _align(lease: queue.Lease) -> None:
    run = Run.objects.select_related("eval_set").get(jobs=lease.job)
    eval_set = run.eval_set
    if not (metric := _wanted_metric(lease.job, eval_set)):
        return
    scored = scored_set(eval_set)
    outputs = scored.outputs(load_outputs(run), run_form(eval_set, run))

    def alignments() -> Iterator[Alignment]:
        for done, alignment in enumerate(align(metric.for_set(scored.gold), scored.gold, outputs)):
            lease.progress = done / len(outputs)
            yield alignment

    errors, words = collect(alignments())
    vocabulary = np.frombuffer(_SEPARATOR.join(errors.vocabulary).encode(), np.uint8)
    columns = {"errors": pack_arrays({**vars(errors), "vocabulary": vocabulary}), "words": pack_arrays(vars(words))}
    with lease.finishing():
        if _wanted_metric(lease.job, EvalSet.objects.select_for_update().get(pk=eval_set.pk)):
            AlignedRun.objects.filter(run=run).delete()
            AlignedRun.objects.create(run=run, basis=lease.job.key, **columns)


def _read(aligned: AlignedRun, column: str) -> dict[str, NDArray[Any]]:
    return unpack_arrays(bytes(AlignedRun.objects.filter(pk=aligned.pk).values_list(column, flat=True).get()))


def load_errors(aligned: AlignedRun) -> RunErrors:
    def read() -> RunErrors:
        arrays = _read(aligned, "errors")
        return RunErrors(arrays.pop("vocabulary").tobytes().decode().split(_SEPARATOR), **arrays)

    return cached(("errors", aligned.stamp), read)


def load_words(aligned: AlignedRun) -> RunWords:
    return cached(("words", aligned.stamp), lambda: RunWords(**_read(aligned, "words")))


JOB_HANDLERS = [queue.JobHandler(ACTION, _align, lambda job: not _wanted_metric(job, job.eval_set))]
