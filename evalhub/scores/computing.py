"""The worker's side of scoring: it computes the score of one run under one metric, and stores it."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from django.conf import settings

from evalhub.benchmarks.models import EvalSet, Job, Run
from evalhub.jobs import queue
from evalhub.scores import matrices, preparing, reasons, scheduling, shards, storing
from evalhub.scores.scored_texts import run_form, scored_outputs, scored_set
from scoring import registry
from scoring.data import Output
from scoring.evaluation.evaluate import evaluate_set
from scoring.metric import Gold, Metric

FIRST_REVISION = EvalSet._meta.get_field("revision").default
# The most jobs and outputs under one lease. That is under a second's work, and leaves some for other processes.
_JOBS_AT_ONCE, _OUTPUTS_AT_ONCE = 32, 50_000


def _score(lease: queue.Lease) -> None:
    job = lease.job
    may_have_shards = job.attempt > 1
    try:
        wanted = _still_wanted(lease.jobs)
        may_have_shards |= any(run.eval_set.size > settings.SHARD_EXAMPLES for run, _ in wanted)
        _compute_and_store(lease, wanted)
    finally:
        # A later attempt of this job may be using the shards.
        if may_have_shards and not Job.objects.filter(pk=job.pk, attempt__gt=job.attempt).exists():
            shards.discard(job)


def _at_once(job: Job) -> int:
    """A metric that can do without its kernels, as BLEU and chrF can, takes milliseconds with them."""
    metric, size = registry.metrics().get(job.params["metric"]), job.eval_set.size if job.eval_set else 0
    if not (metric and metric.counts_small_jobs and 0 < size <= settings.SHARD_EXAMPLES):
        return 1
    return max(1, min(_JOBS_AT_ONCE, _OUTPUTS_AT_ONCE // size))


def _score_shard(lease: queue.Lease) -> None:
    for run, metric in _still_wanted(lease.jobs):
        shards.score_part(lease, run, metric, scored_set(run.eval_set))


def _still_wanted(jobs: Sequence[Job]) -> list[tuple[Run, Metric]]:
    """Each job's run and metric, run by run, unless the gold or the options have changed. That queued its own job."""
    eval_set = EvalSet.objects.get(jobs=jobs[0])
    wanted = []
    for run in eval_set.runs.filter(pk__in=[job.run_id for job in jobs]).select_related("system"):
        for job in (job for job in jobs if job.run_id == run.pk):
            metric = registry.create_metric(job.params["metric"], eval_set.settings)
            # A shard names the key of the whole.
            if scheduling.is_wanted(run, metric, eval_set, job.params.get("key", job.key)):
                wanted.append((run, metric))
    return wanted


def _compute_and_store(lease: queue.Lease, wanted: Sequence[tuple[Run, Metric]]) -> None:
    outputs_of = lru_cache(maxsize=1)(lambda run: scored_outputs(scored_set(run.eval_set), run))
    computed = (_compute(lease, run, named, partial(outputs_of, run)) for run, named in wanted)
    prepared = [each for each in computed if each]
    with lease.finishing():
        if prepared:
            storing.store(*prepared)
            lease.sequel = preparing.start_preparing(prepared[0].run.eval_set)


def _compute(
    lease: queue.Lease, run: Run, named: Metric, outputs: Callable[[], Sequence[Output | None]]
) -> storing.Prepared | None:
    """`None` if the gold or the options changed while its shards were scored."""
    if updated := _update_earlier_score(run, named):
        return updated
    gold = scored_set(run.eval_set).gold
    metric = named.for_set(gold)
    if shards.are_worthwhile(metric, gold):
        statistics = shards.evaluate(lease, metric, gold)
        return None if statistics is None else storing.prepare(run, named, statistics)

    def note_progress(_metric: Metric, _system: str, share: float) -> None:
        lease.progress = share

    (result,) = evaluate_set(gold, [metric], {"run": outputs()}, unicode_form="", on_progress=note_progress)
    return storing.prepare(run, named, result.systems["run"])


def _update_earlier_score(run: Run, named: Metric) -> storing.Prepared | None:
    """Score only the examples that changed since the stored score. Return `None` if all must be scored again."""
    if run.eval_set.revision == FIRST_REVISION:
        return None
    scored = scored_set(run.eval_set)
    gold, metric = scored.gold, named.for_set(scored.gold)
    # The matrix is read with its revision, since another job may replace both.
    earlier = run.scores.defer(None).filter(name=metric.name, revision__lt=run.eval_set.revision).first()
    if not (earlier and metric.scores_examples_alone and earlier.is_by(named)):
        return None
    stored, warnings = matrices.unpack(bytes(earlier.matrix)), storing.warnings_for(run, named)
    # The new gold may call for another tokeniser or another Unicode form.
    is_alike = (earlier.signature, earlier.warnings) == (metric.signature_of(gold, [stored]), warnings)
    if not is_alike or len(stored.rows) > len(gold):
        return None
    since = run.eval_set.examples.filter(revision__gt=earlier.revision, position__lt=len(gold))
    changed = since.values_list("position", flat=True)
    positions = sorted(changed)
    if not 0 < len(positions) < len(gold):
        return None
    outputs = {each.position: each.to_output() for each in run.predictions.filter(position__in=changed)}
    examples = Gold([gold.examples[position] for position in positions])
    own = scored.outputs([outputs.get(position) for position in positions], run_form(run.eval_set, run))
    kept = reasons.kept_remarks(earlier, positions)
    if kept is None:
        return None
    statistics = metric.rescore(stored.padded(len(gold)), positions, examples, own)
    return storing.prepare(run, named, statistics, warnings=warnings, kept=kept)


def _queue_missing(lease: queue.Lease) -> None:
    """An upgrade that gives a metric more options queues this, since the keys of waiting jobs then no longer fit."""
    with lease.finishing():
        scheduling.start_scoring(eval_set=EvalSet.objects.select_for_update().get(jobs=lease.job))


JOB_HANDLERS = [
    queue.JobHandler(shards.ACTION, _score_shard),
    queue.JobHandler(scheduling.ACTION, _score, scheduling.is_obsolete, at_once=_at_once),
    queue.JobHandler("queue-scores", _queue_missing),
]
