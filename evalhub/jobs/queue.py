"""Queues jobs and runs them. A message may arrive twice or never: only the claim on the row decides who works."""

import hashlib
import json
import logging
import os
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import DatabaseError, IntegrityError, OperationalError, connection, connections, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django_q.exceptions import TimeoutException
from django_q.tasks import async_task

from evalhub.benchmarks.models import Job
from evalhub.home import is_disk_full
from evalhub.jobs import waits
from evalhub.registration import registered
from scoring.errors import InputError

logger = logging.getLogger(__name__)

# Each queue has its own workers, so that neural metrics hold up nothing else.
DEFAULT, NEURAL = QUEUES = ("default", "neural")
# Set by a supervisor for its cluster, so that it can tell which jobs are its own.
WORKER_NAME_VARIABLE = "EVALHUB_WORKER_NAME"
_KEYS_AT_ONCE = 500


class LeaseLost(Exception):
    """The job was given to another worker, cancelled or deleted while this one ran it."""


class Lease:
    """The right to finish one attempt of a job. A handler sets `progress`, from 0 to 1, as it goes.

    Quick jobs may share a lease for their first attempt. They then finish together or not at all.
    """

    def __init__(self, *jobs: Job) -> None:
        self.job, self.jobs = jobs[0], jobs
        self._progress = 0.0
        self._is_lost = False
        self.is_finished = False
        # A job that this worker does next, so that it need not wait behind the whole queue.
        self.sequel: Job | None = None

    @property
    def progress(self) -> float:
        return self._progress

    @progress.setter
    def progress(self, share: float) -> None:
        """Also where a long job learns that it may stop."""
        if self._is_lost:
            raise LeaseLost
        self._progress = share

    def _held(self) -> QuerySet[Job]:
        own = Job.objects.filter(pk__in=[job.pk for job in self.jobs])
        return own.filter(attempt=self.job.attempt, state=Job.State.RUNNING)

    @contextmanager
    def finishing(self, result: Any = None) -> Iterator[None]:
        """A transaction that marks the job done. What is written inside counts only if the lease still holds."""
        with transaction.atomic():
            if not self.end(Job.State.DONE, result=result, progress=1):
                raise LeaseLost
            yield
        self.is_finished = True

    def end(self, state: str, **columns: Any) -> bool:
        return self._held().update(state=state, finished_at=timezone.now(), **columns) == len(self.jobs)

    def fail(self, reason: str) -> None:
        """Jobs that share a lease are handed back instead, and each then shows alone whether it is at fault."""
        if len(self.jobs) > 1:
            self.hand_back()
        else:
            self.end(Job.State.FAILED, reason=reason)
            forget_obsolete(Job.objects.filter(pk=self.job.pk))

    def hand_back(self) -> None:
        requeue(self._held())

    def renew(self) -> None:
        self._is_lost = not self._held().update(heartbeat=timezone.now(), progress=self.progress)

    @contextmanager
    def beating(self) -> Iterator[None]:
        stop = threading.Event()
        threading.Thread(target=self._beat, args=[stop], daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _beat(self, stop: threading.Event) -> None:
        while not stop.wait(waits.heartbeat_seconds()):
            try:
                self.renew()
            except DatabaseError as error:
                logger.warning("Missed a heartbeat of job %s: %s", self.job.pk, error)
                connection.close()
        connections.close_all()


@dataclass(frozen=True)
class JobHandler:
    """What the jobs with this `action` do. It must be safe to run twice, and must not run torch until it is called."""

    action: str
    run: Callable[[Lease], None]
    # Whether nobody needs the job's result any more, so that its failure can be forgotten.
    is_obsolete: Callable[[Job], bool] = lambda job: False
    # False where what the job needs is not kept after a failure.
    can_be_retried: bool = True
    # Whether it writes scores of several runs. The set's pages then say when it has failed.
    scores_whole_set: bool = False
    # How many jobs like this one, of its set, `run` takes under one lease. With more than one, it uses `finishing`.
    at_once: Callable[[Job], int] = lambda job: 1


def handlers() -> dict[str, JobHandler]:
    return {handler.action: handler for handler in registered(JobHandler)}


def unrepeatable_actions() -> list[str]:
    return [action for action, handler in handlers().items() if not handler.can_be_retried]


def make_key(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def enqueue(*, key: str, **columns: Any) -> Job:
    """The unfinished job with this key, made if there is none. A new one replaces a failed one.

    Its message commits or rolls back with it.
    """
    return enqueue_all([Job(key=key, **columns)])[0]


@transaction.atomic
def enqueue_all(jobs: Sequence[Job]) -> list[Job]:
    """As `enqueue`, for many unsaved jobs in few queries."""
    found: dict[str, Job] = {}
    for start in range(0, len(jobs), _KEYS_AT_ONCE):
        wanted = {job.key: job for job in jobs[start : start + _KEYS_AT_ONCE]}
        same_work = Job.objects.filter(key__in=wanted).exclude(state=Job.State.DONE)
        earlier = list(same_work)
        if any(job.finished for job in earlier):
            forget_failed(same_work)
            earlier = list(same_work.all())
        found |= {job.key: job for job in earlier if not job.finished}
        found |= {job.key: job for job in _create([job for key, job in wanted.items() if key not in found])}
    return [found[job.key] for job in jobs]


def _create(jobs: Sequence[Job]) -> list[Job]:
    try:
        with transaction.atomic():
            Job.objects.bulk_create(jobs)
    except IntegrityError:
        # On PostgreSQL, somebody else may have queued some of them since we looked.
        taken = list(Job.objects.unfinished().filter(key__in=[job.key for job in jobs]))
        if not taken:
            raise
        keys = {job.key for job in taken}
        return [*taken, *_create([job for job in jobs if job.key not in keys])]
    for job in jobs:
        send(job)
    return list(jobs)


def send(job: Job) -> None:
    async_task(f"{__name__}.execute", job.pk, cluster=job.queue)


@transaction.atomic
def requeue(jobs: QuerySet[Job], **columns: Any) -> int:
    """Put back those of `jobs` that still match, and say how many they were."""
    count = 0
    for job in jobs.all():
        if jobs.filter(pk=job.pk).update(state=Job.State.QUEUED, sent_at=timezone.now(), progress=0, **columns):
            send(job)
            count += 1
    return count


def retry(*, job: Job) -> bool:
    """Run a failed job again, as if it had been queued now, unless the same work is already under way."""
    failed = Job.objects.failed().filter(pk=job.pk).exclude(action__in=unrepeatable_actions())
    failed = failed.exclude(key__in=Job.objects.unfinished().values("key"))
    return bool(requeue(failed, reason="", dismissed=False, losses=0, created_at=timezone.now(), finished_at=None))


def cancel(*, job: Job, by: str) -> bool:
    """It counts as failed, so that pages say why its result is missing and offer to retry it."""
    unfinished = Job.objects.unfinished().filter(pk=job.pk)
    cancelled = unfinished.update(state=Job.State.FAILED, reason=f"Cancelled by {by}.", finished_at=timezone.now())
    forget_obsolete(Job.objects.filter(pk=job.pk))
    return bool(cancelled)


def dismiss(*, job: Job) -> bool:
    return bool(Job.objects.failed().filter(pk=job.pk, dismissed=False).update(dismissed=True))


def forget_failed(jobs: QuerySet[Job]) -> None:
    """Delete those of `jobs` that have failed, because newer work takes their place."""
    with transaction.atomic(savepoint=False):
        # The lock keeps a job from being deleted while somebody retries it.
        if failed := list(jobs.filter(state=Job.State.FAILED).select_for_update().values_list("pk", flat=True)):
            Job.objects.filter(pk__in=failed).delete()


def forget_obsolete(jobs: QuerySet[Job]) -> None:
    """Delete those of `jobs` that have failed at something which nobody needs any more."""
    known = handlers()
    failed = jobs.filter(state=Job.State.FAILED, action__in=known).select_related("eval_set__task", "run")
    if obsolete := [job.pk for job in failed if known[job.action].is_obsolete(job)]:
        forget_failed(Job.objects.filter(pk__in=obsolete))


def worker_name(pid: int | None = None) -> str:
    return os.environ.get(WORKER_NAME_VARIABLE) or f"{socket.gethostname()}:{pid or os.getpid()}"


def claim(*job_ids: int) -> Lease | None:
    """Of several jobs, it takes only those that nobody has tried yet."""
    waiting = Job.objects.filter(pk__in=job_ids, state=Job.State.QUEUED)
    if len(job_ids) > 1:
        waiting = waiting.filter(attempt=0)
    with transaction.atomic():
        if not (locked := list(waiting.select_for_update().order_by("pk").values_list("pk", flat=True))):
            return None
        claimed = Job.objects.filter(pk__in=locked)
        claimed.update(
            state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat=timezone.now(), worker=worker_name()
        )
        return Lease(*claimed.order_by("pk"))


def execute(job_id: int, *sharing: int) -> bool:
    """What a worker does with a message. It returns whether the job, or one `sharing` its lease, was still waiting."""
    lease = claim(job_id, *sharing)
    if lease is None:
        return False
    try:
        with lease.beating():
            handlers()[lease.job.action].run(lease)
    except LeaseLost:
        logger.warning("Job %s was taken away before it finished; its result is dropped.", job_id)
        lease.hand_back()
    except InputError as error:
        lease.fail(str(error))
    except TimeoutException:
        limit = f"{settings.JOB_SECONDS:,} seconds (EVALHUB_JOB_SECONDS)"
        lease.fail(f"It was stopped after {limit}.")
        # django-q2 then replaces this worker.
        raise
    except OperationalError as error:
        # No fault of the job's. Without its heartbeat it is queued again, a limited number of times.
        logger.error("Job %s lost the database: %s", job_id, error)
        connection.close()
    except Exception as error:
        logger.exception("Job %s crashed.", job_id)
        reason = f"Unexpected {type(error).__name__}. The server's log has the details."
        lease.fail("The disk is full. Make room, and retry." if is_disk_full(error) else reason)
    else:
        if not lease.is_finished:
            lease.end(Job.State.DONE, progress=1)
        if lease.sequel and lease.sequel.queue == lease.job.queue:
            execute(lease.sequel.pk)
    return True
