"""Gets lost work moving again. Safe to call from any number of processes at once."""

import time
from collections.abc import Callable

from django.db.models import Case, F, QuerySet, When
from django.utils import timezone
from django_q.models import OrmQ

from evalhub.benchmarks.models import Job
from evalhub.jobs import queue, waits

MAX_LOSSES = 3


def recover() -> None:
    requeue_abandoned()
    _resend_undelivered()


def release(worker: str) -> None:
    """Hand back the jobs of a worker that was stopped on purpose. That is no fault of theirs."""
    queue.requeue(Job.objects.filter(state=Job.State.RUNNING, worker=worker))


def work_through(jobs: QuerySet[Job], report: Callable[[int], None]) -> None:
    """Return when all of `jobs` have ended, running here each one that no worker takes first."""
    neural_last = Case(When(queue=queue.NEURAL, then=1), default=0)
    try:
        while remaining := jobs.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING]).count():
            report(remaining)
            waiting = jobs.filter(state=Job.State.QUEUED).order_by(neural_last, "pk").first()
            if waiting:
                queue.execute(waiting.pk)
            else:
                time.sleep(0.2)
                requeue_abandoned()
    finally:
        release(queue.worker_name())


def requeue_abandoned() -> None:
    abandoned = Job.objects.filter(state=Job.State.RUNNING, heartbeat__lt=timezone.now() - waits.lease())
    if not abandoned.exists():
        return
    abandoned.filter(losses__gte=MAX_LOSSES - 1).update(
        state=Job.State.FAILED,
        losses=F("losses") + 1,
        finished_at=timezone.now(),
        reason=f"Its worker died {MAX_LOSSES} times, or lost the database. Memory or disk may be full.",
    )
    queue.requeue(abandoned, losses=F("losses") + 1)


def _resend_undelivered() -> None:
    """A cluster that dies takes the messages it had fetched with it. That shows once its queue has run dry."""
    now = timezone.now()
    busy_queues = set(OrmQ.objects.filter(lock__lte=now).values_list("key", flat=True).distinct())
    forgotten = Job.objects.filter(state=Job.State.QUEUED, sent_at__lt=now - waits.resend_after()).exclude(
        queue__in=busy_queues
    )
    if forgotten.exists():
        queue.requeue(forgotten)
