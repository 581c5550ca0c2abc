"""The worker's side of judging: a set's runs one after another, and trials of a rubric."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from django.db import transaction

from evalhub.benchmarks.loading import load_outputs
from evalhub.benchmarks.models import EvalSet, Job, Run
from evalhub.importing.service_cache import SetCache
from evalhub.jobs import queue, recovery
from evalhub.judging import backlog, plans
from evalhub.judging.models import Consent
from evalhub.judging.spending import asking, estimator
from evalhub.scores import storing
from evalhub.scores.scored_texts import run_form, scored_set
from scoring.data import Output
from scoring.errors import InputError
from scoring.execution.progress import listening
from scoring.judge.asking import Asker, Stopped
from scoring.judge.metrics.judge import Judge
from scoring.metric import Gold, Statistics

# The questions of a large run are never all in memory.
_BATCH = 2000


def _score_runs(lease: queue.Lease) -> None:
    assert lease.job.eval_set
    _await_trial(lease.job.eval_set)
    while consent := backlog.next_or_end(lease):
        is_done = False
        try:
            with asking(consent, lease, partial(_why_outdated, consent)) as asker:
                _work_off(consent, asker, lease)
                is_done = True
        except InputError as error:
            Consent.objects.filter(pk=consent.pk, withdrawn=False).update(stopped=str(error))
            continue
        if not is_done:
            return


def _why_outdated(consent: Consent) -> str:
    eval_set = EvalSet.objects.filter(pk=consent.eval_set_id).first()
    return plans.why_outdated(consent, eval_set) if eval_set else "The set was deleted."


def _await_trial(eval_set: EvalSet) -> None:
    """Its questions are among the runs'. No trial can start from now on."""
    while trial := eval_set.jobs.unfinished().filter(action=backlog.TRIAL).first():
        if trial.state == Job.State.QUEUED:
            queue.execute(trial.pk)
        else:
            time.sleep(0.2)
            recovery.requeue_abandoned()


def _work_off(consent: Consent, asker: Asker, lease: queue.Lease) -> None:
    # Once a request is sent, a cached failure may be the new one.
    if consent.retries_failures and not consent.spent_requests:
        _forget_failures(consent)
    while waiting := Consent.objects.filter(pk=consent.pk).values_list("waiting", flat=True).first():
        run = Run.objects.live().select_related("eval_set", "system").filter(pk=waiting[0]).first()
        prepared = _judged(run, consent, _reporter(lease, consent, len(waiting))) if run else None
        with transaction.atomic():
            backlog.lock(consent.eval_set_id)
            # If the gold has changed meanwhile, the run stays, and only the changed examples are asked for.
            if prepared is None or storing.store(prepared):
                backlog.take_off(consent, waiting[0])


def _forget_failures(consent: Consent) -> None:
    """A reply that has come since, for another system or before a stop, is kept."""
    eval_set = EvalSet.objects.get(pk=consent.eval_set_id)
    judge, retrying = plans.stored_judge(eval_set), estimator(eval_set, retry_failed=True)
    for run, positions in plans.failed_positions(eval_set, eval_set.runs.filter(pk__in=consent.waiting)).items():
        for start in range(0, len(positions), _BATCH):
            questions = plans.questions_for(eval_set, judge, {run: positions[start : start + _BATCH]})
            SetCache(eval_set).forget(list(retrying.due(questions)))


def _reporter(lease: queue.Lease, consent: Consent, waiting: int) -> Callable[[float], None]:
    """Takes the share of the next run that is done. The runs of an allowance have no total."""
    total = waiting if consent.covers_new_runs else max(waiting, len(consent.runs))

    def report(share: float) -> None:
        # The turn ends such a job, after the replies in flight are stored.
        with suppress(queue.LeaseLost):
            lease.progress = (total - waiting + share) / total

    return report


def _judged(run: Run, consent: Consent, report: Callable[[float], None]) -> storing.Prepared | None:
    eval_set = run.eval_set
    if reason := plans.why_outdated(consent, eval_set):
        raise Stopped(reason)
    judge = plans.stored_judge(eval_set)
    if not run.is_scored_by(judge, eval_set):
        return None
    scored = scored_set(eval_set)
    outputs = scored.outputs(load_outputs(run), run_form(eval_set, run))
    return storing.prepare(run, judge, _in_batches(judge, scored.gold, outputs, report))


def _in_batches(
    judge: Judge, gold: Gold, outputs: Sequence[Output | None], report: Callable[[float], None]
) -> Statistics:
    parts: dict[int, Statistics] = {}

    def report_batch(share: float) -> None:
        done = len(parts) * _BATCH
        report((done + share * min(_BATCH, len(gold) - done)) / len(gold))

    with listening(report_batch):
        for start in range(0, len(gold), _BATCH):
            parts[start] = judge.evaluate(Gold(gold.examples[start : start + _BATCH]), outputs[start : start + _BATCH])
    return Statistics(
        np.concatenate([part.rows for part in parts.values()]),
        np.concatenate([part.covered for part in parts.values()]),
        remarks={start + at: remark for start, part in parts.items() for at, remark in part.remarks.items()},
    )


def _try_rubric(lease: queue.Lease) -> None:
    consent = Consent.objects.select_related("eval_set").get(pk=lease.job.params["consent"])
    eval_set, row = consent.eval_set, Consent.objects.filter(pk=consent.pk)
    judge = Judge(**{**consent.subject["options"], "references": consent.sends_references})
    runs = eval_set.runs.select_related("system").in_bulk(consent.runs)
    picks = plans.trial_positions(eval_set, [runs[pk] for pk in consent.runs if pk in runs]) if runs else {}
    texts = plans.load_texts(eval_set, picks)
    tried = [(run, *each) for run, _, outputs in texts for each in zip(picks[run], outputs, strict=True)]
    try:
        with asking(consent, lease) as asker:
            replies = asker.ask([each for _, gold, outputs in texts for each in judge.questions(gold, {"": outputs})])
            verdicts = []
            for (run, position, output), reply in zip(tried, replies, strict=True):
                verdict = judge.verdict(reply, output or Output())
                verdicts.append(
                    {"run": run.pk, "position": position, "score": verdict.score, "reason": verdict.remark.reason}
                )
            row.update(verdicts=sorted(verdicts, key=lambda each: each["position"]))
    except InputError as error:
        if row.filter(withdrawn=False).update(stopped=str(error)):
            raise


JOB_HANDLERS = [
    # A retry would spend without anybody having seen the cost. The Judge page goes on instead.
    queue.JobHandler(backlog.SCORING, _score_runs, can_be_retried=False),
    queue.JobHandler(backlog.TRIAL, _try_rubric, can_be_retried=False),
]
