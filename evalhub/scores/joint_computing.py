"""The worker's side of `joint_jobs`: it scores several runs in one go, so that a model is loaded only once."""

from collections.abc import Sequence

from evalhub.benchmarks.loading import load_outputs
from evalhub.benchmarks.models import EvalSet, Job, Run, Score
from evalhub.jobs import queue
from evalhub.scores import joint_jobs, preparing, scheduling, storing
from evalhub.scores.scored_texts import run_form, scored_set
from scoring import registry
from scoring.evaluation.evaluate import evaluate_set
from scoring.metric import Metric


def _score(lease: queue.Lease) -> None:
    job = lease.job
    eval_set = EvalSet.objects.get(jobs=job)
    # On a worker that lacks the metric, this fails and says so.
    registry.metric_names([job.params["metric"]])
    if not (metric := _wanted_metric(job, eval_set)):
        return
    prepared = _compute(lease, eval_set, metric, _runs_for(job, eval_set, metric))
    with lease.finishing():
        # An upload holds this lock too. So either its run is seen here, or it sees that this job has ended.
        now = EvalSet.objects.select_for_update().get(pk=eval_set.pk)
        if not _wanted_metric(job, now):
            return
        remaining = set(now.runs.live().values_list("pk", flat=True))
        storing.store(*(each for each in prepared if each.run.pk in remaining))
        if not job.params["again"] and _runs_for(job, now, metric):
            joint_jobs.enqueue(eval_set=now, metric=metric)
        queue.forget_obsolete(now.jobs.filter(action=joint_jobs.ACTION))
        lease.sequel = preparing.start_preparing(now)


def _wanted_metric(job: Job, eval_set: EvalSet) -> Metric | None:
    """`None` if the gold, the metrics or their options have changed. That change queued its own job."""
    return next((each for each in eval_set.get_metrics() if joint_jobs.jobs_under(each, eval_set, [job])), None)


def _runs_for(job: Job, eval_set: EvalSet, metric: Metric) -> list[Run]:
    stored = Score.objects.filter(run__eval_set=eval_set, name=metric.name)
    scored = {score.run_id for score in stored if scheduling.is_current(score, metric, eval_set)}
    return [
        run
        for run in eval_set.runs.live().select_related("system").order_by("pk")
        if run.is_scored_by(metric, eval_set) and joint_jobs.takes(job, run, has_score=run.pk in scored)
    ]


def _compute(lease: queue.Lease, eval_set: EvalSet, metric: Metric, runs: Sequence[Run]) -> list[storing.Prepared]:
    if not runs:
        return []
    metric.check_trusted()

    def note_progress(_metric: Metric, _system: str, share: float) -> None:
        lease.progress = share

    scored = scored_set(eval_set)
    systems = {str(run.pk): scored.outputs(load_outputs(run), run_form(eval_set, run)) for run in runs}
    (result,) = evaluate_set(scored.gold, [metric], systems, unicode_form="", on_progress=note_progress)
    remaining = set(eval_set.runs.live().values_list("pk", flat=True))
    return [storing.prepare(run, metric, result.systems[str(run.pk)]) for run in runs if run.pk in remaining]


def _is_obsolete(job: Job) -> bool:
    eval_set, name = job.eval_set, job.params["metric"]
    if not (eval_set and name in eval_set.metrics):
        return True
    # A metric that is not installed here may be installed on the workers.
    if name not in registry.metrics():
        return False
    metric = _wanted_metric(job, eval_set)
    return not (metric and _runs_for(job, eval_set, metric))


JOB_HANDLERS = [queue.JobHandler(joint_jobs.ACTION, _score, _is_obsolete)]
