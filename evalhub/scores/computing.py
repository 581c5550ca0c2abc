"""The worker's side of scoring: it computes the score of one run under one metric, and stores it."""

from django.conf import settings

from evalhub.benchmarks.models import EvalSet, Job, Run
from evalhub.jobs import queue
from evalhub.scores import matrices, preparing, reasons, scheduling, shards, storing
from evalhub.scores.scored_texts import run_form, scored_outputs, scored_set
from scoring import registry
from scoring.evaluation.evaluate import evaluate_set
from scoring.evaluation.unicode_forms import OneForm
from scoring.metric import Gold, Metric, Statistics

FIRST_REVISION = EvalSet._meta.get_field("revision").default


def _score(lease: queue.Lease) -> None:
    job = lease.job
    may_have_shards = job.attempt > 1
    try:
        if wanted := _still_wanted(job, job.key):
            may_have_shards |= wanted[0].eval_set.size > settings.SHARD_EXAMPLES
            _compute_and_store(lease, *wanted)
    finally:
        # A later attempt of this job may be using the shards.
        if may_have_shards and not Job.objects.filter(pk=job.pk, attempt__gt=job.attempt).exists():
            shards.discard(job)


def _score_shard(lease: queue.Lease) -> None:
    if wanted := _still_wanted(lease.job, lease.job.params["key"]):
        run, metric = wanted
        shards.score_part(lease, run, metric, scored_set(run.eval_set))


def _still_wanted(job: Job, key: str) -> tuple[Run, Metric] | None:
    """The job's run and metric, or `None` if the gold or the options have changed. That change queued its own job."""
    run = Run.objects.select_related("eval_set", "system").get(jobs=job)
    metric = registry.create_metric(job.params["metric"], run.eval_set.settings)
    return (run, metric) if scheduling.is_wanted(run, metric, run.eval_set, key) else None


def _compute_and_store(lease: queue.Lease, run: Run, named: Metric) -> None:
    scored, prepared = scored_set(run.eval_set), _update_earlier_score(run, named)
    if prepared is None:
        statistics = _score_all_examples(lease, run, named.for_set(scored.gold), scored)
        if statistics is None:
            return
        prepared = storing.prepare(run, named, statistics)
    with lease.finishing():
        storing.store(prepared)
        lease.sequel = preparing.start_preparing(run.eval_set)


def _score_all_examples(lease: queue.Lease, run: Run, metric: Metric, scored: OneForm) -> Statistics | None:
    if shards.are_worthwhile(metric, scored.gold):
        return shards.evaluate(lease, metric, scored.gold)

    def note_progress(_metric: Metric, _system: str, share: float) -> None:
        lease.progress = share

    outputs = scored_outputs(scored, run)
    (result,) = evaluate_set(scored.gold, [metric], {"run": outputs}, unicode_form="", on_progress=note_progress)
    return result.systems["run"]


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
    queue.JobHandler(scheduling.ACTION, _score, scheduling.is_obsolete),
    queue.JobHandler("queue-scores", _queue_missing),
]
