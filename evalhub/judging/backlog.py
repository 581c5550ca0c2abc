"""The runs that wait for the judge. A set's one job works them off, and they change only under the set's lock."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from evalhub.accounts.models import User
from evalhub.benchmarks.models import EvalSet, Job
from evalhub.jobs import queue
from evalhub.judging.models import Consent
from scoring.errors import Unavailable
from scoring.judge.endpoint import configured_endpoint

SCORING, TRIAL = ACTIONS = ("judge", "judge-trial")


def lock(eval_set_id: int) -> EvalSet:
    return EvalSet.objects.select_for_update().get(pk=eval_set_id)


def open_job(eval_set: EvalSet, action: str) -> Job | None:
    """A set has one job for each action, so two jobs never ask for one text. It may have failed."""
    return eval_set.jobs.filter(action=action).exclude(state=Job.State.DONE).order_by("pk").last()


def enqueue(eval_set: EvalSet, action: str, user: User | None, **params: int) -> None:
    queue.enqueue(
        action=action,
        title=f"Trying the judge on {eval_set.name}" if action == TRIAL else f"Judging {eval_set.name}",
        key=queue.make_key(action, eval_set.pk),
        params=params,
        task=eval_set.task,
        eval_set=eval_set,
        created_by=user,
    )


def jobs_for_others() -> Q:
    """The jobs that a command should leave to the workers, since its environment names no judge."""
    try:
        configured_endpoint()
    except Unavailable:
        return Q(action__in=ACTIONS)
    return Q()


def unfinished(eval_set: EvalSet) -> QuerySet[Consent]:
    """The consents that have runs waiting, oldest first."""
    return eval_set.consents.exclude(waiting=[]).order_by("pk")


def awaited(eval_set: EvalSet) -> dict[int, Job]:
    if (job := open_job(eval_set, SCORING)) is None:
        return {}
    return {run: job for waiting in unfinished(eval_set).values_list("waiting", flat=True) for run in waiting}


def add(consent: Consent, runs: Sequence[int], user: User | None) -> None:
    if runs:
        consent.waiting = [*consent.waiting, *runs]
        consent.save(update_fields=["waiting"])
        enqueue(consent.eval_set, SCORING, user)


def take_off(consent: Consent, run: int) -> None:
    consent.refresh_from_db(fields=["waiting"])
    consent.waiting = [each for each in consent.waiting if each != run]
    consent.save(update_fields=["waiting"])


def drop_stopped(eval_set: EvalSet) -> None:
    """What was stopped or cancelled goes on only as far as it is asked for again."""
    job, left = open_job(eval_set, SCORING), unfinished(eval_set)
    (left.exclude(stopped="") if job and not job.finished else left).update(waiting=[])
    queue.forget_failed(eval_set.jobs.filter(action__in=ACTIONS))


@transaction.atomic
def next_or_end(lease: queue.Lease) -> Consent | None:
    """The job ends under the lock, so whoever adds a run finds it either still looking, or ended."""
    assert lease.job.eval_set_id
    left = unfinished(lock(lease.job.eval_set_id))
    if consent := left.filter(stopped="").first():
        return consent
    if stopped := left.last():
        lease.fail(stopped.stopped)
    else:
        lease.end(Job.State.DONE, progress=1)
    return None
