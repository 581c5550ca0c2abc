"""The worker's side of scoring: it computes the score of one run under one metric, and stores it."""

from cachetools import LRUCache, cached

from evalhub.benchmarks.loading import load_examples, load_outputs
from evalhub.benchmarks.models import EvalSet, Job, Run, Score
from evalhub.jobs import queue
from evalhub.scores import matrices, scheduling, shards
from scoring import registry
from scoring.evaluation.evaluate import evaluate_set
from scoring.metric import Gold, Metric, Statistics


def _score(lease: queue.Lease) -> None:
    try:
        if wanted := _still_wanted(lease.job, lease.job.key):
            _compute_and_store(lease, *wanted)
    finally:
        # A later attempt of this job may be using the shards.
        if not Job.objects.filter(pk=lease.job.pk, attempt__gt=lease.job.attempt).exists():
            shards.discard(lease.job)


def _score_shard(lease: queue.Lease) -> None:
    if wanted := _still_wanted(lease.job, lease.job.params["key"]):
        run, metric = wanted
        shards.score_part(lease, run, metric, _gold(run.eval_set))


def _still_wanted(job: Job, key: str) -> tuple[Run, Metric] | None:
    """The job's run and metric, or `None` if the gold or the options have changed. That change queued its own job."""
    run = Run.objects.select_related("eval_set").get(jobs=job)
    metric = registry.create_metric(job.params["metric"], run.eval_set.settings)
    return (run, metric) if scheduling.job_key(run, metric, run.eval_set) == key else None


@cached(LRUCache(maxsize=1), key=lambda eval_set: eval_set.stamp)
def _gold(eval_set: EvalSet) -> Gold:
    """A worker keeps the last set, so that its references are tokenised once for all systems and metrics."""
    return Gold(list(load_examples(eval_set).values()))


def _compute_and_store(lease: queue.Lease, run: Run, metric: Metric) -> None:
    eval_set = run.eval_set
    gold = _gold(eval_set)
    statistics = _update_earlier_score(run, metric, gold) or _score_all_examples(lease, run, metric, gold)
    if statistics is None:
        return
    columns = scheduling.score_columns(eval_set, metric, statistics)
    columns.update(signature=metric.signature(gold), warnings=metric.warnings(gold), revision=eval_set.revision)
    with lease.finishing():
        now = EvalSet.objects.select_for_update().get(pk=eval_set.pk)
        if now.revision == eval_set.revision and registry.create_metric(metric.name, now.settings) == metric:
            Score.objects.update_or_create(run=run, name=metric.name, defaults=columns)


def _score_all_examples(lease: queue.Lease, run: Run, metric: Metric, gold: Gold) -> Statistics | None:
    if shards.are_worthwhile(metric, gold):
        return shards.evaluate(lease, metric, gold)

    def note_progress(_metric: Metric, _system: str, share: float) -> None:
        lease.progress = share

    (result,) = evaluate_set(gold, [metric], {"run": load_outputs(run)}, on_progress=note_progress)
    return result.systems["run"]


def _update_earlier_score(run: Run, metric: Metric, gold: Gold) -> Statistics | None:
    """Score only the examples that changed since the stored score. Return `None` if all must be scored again."""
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


JOB_HANDLERS = [
    queue.JobHandler(shards.ACTION, _score_shard),
    queue.JobHandler(scheduling.ACTION, _score, scheduling.is_obsolete),
]
