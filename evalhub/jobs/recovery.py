"""Gets lost work moving again. Safe to call from any number of processes at once."""

from django.db.models import F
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
