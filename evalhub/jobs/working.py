"""Does jobs in a command that waits for them, so that it needs no server. Workers may take some of them first."""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby

from django.conf import settings
from django.db import OperationalError, connection, connections
from django.db.models import Case, QuerySet, When

from evalhub.benchmarks.models import Job
from evalhub.jobs import health, queue, recovery
from scoring.execution.threads import available_threads

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.01, 0.2
# A helper has to load the kernels and the references, which fewer jobs do not repay.
_JOBS_PER_PROCESS = 8


def work_through(jobs: QuerySet[Job], report: Callable[[int], None]) -> None:
    """Return when all of `jobs` have ended, running here each one that nobody else takes first."""
    pause = _SHORTEST_PAUSE
    try:
        while remaining := jobs.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING]).count():
            report(remaining)
            waiting = _waiting(jobs)
            for job_ids in waiting:
                if not queue.execute(*job_ids):
                    break
                report(remaining := max(remaining - len(job_ids), 0))
            if not waiting:
                time.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
                recovery.requeue_abandoned()
    finally:
        recovery.release(queue.worker_name())


def _waiting(jobs: QuerySet[Job]) -> list[list[int]]:
    """The ids for each lease. Quick jobs share one, since claiming and finishing one takes longer than its work."""
    handlers, leases = queue.handlers(), []
    neural_last = Case(When(queue=queue.NEURAL, then=1), default=0)
    queued = jobs.filter(state=Job.State.QUEUED).order_by(neural_last, "pk").prefetch_related("eval_set")

    def likeness(job: Job) -> tuple[int, str, int | None]:
        is_new = job.attempt == 0 and job.action in handlers
        return handlers[job.action].at_once(job) if is_new else 1, job.action, job.eval_set_id

    for (at_once, *_), alike in groupby(queued, likeness):
        # A run's jobs stay together, so that its outputs are loaded once.
        ids = [job.pk for job in (sorted(alike, key=lambda job: job.run_id or 0) if at_once > 1 else alike)]
        leases += [ids[start : start + at_once] for start in range(0, len(ids), at_once)]
    return leases


@contextmanager
def helped_with(jobs: QuerySet[Job]) -> Iterator[None]:
    """Meanwhile, forked processes work on `jobs` too. Enter it before any thread is started or any model is loaded.

    Much of a small job is Python, which threads cannot share out.
    """
    jobs = jobs.filter(queue=queue.DEFAULT)
    processes = _processes_for(jobs)
    context = multiprocessing.get_context("fork")
    helpers = [context.Process(target=_help, args=[jobs, at / processes, os.getpid()]) for at in range(1, processes)]
    if helpers:
        connections.close_all()
    try:
        for helper in helpers:
            # Without room for another process, the command does the work alone.
            with suppress(OSError):
                helper.start()
        yield
    finally:
        started = [helper for helper in helpers if helper.pid]
        for helper in started:
            helper.kill()
            helper.join()
        for helper in started:
            recovery.release(queue.worker_name(helper.pid))


def _processes_for(jobs: QuerySet[Job]) -> int:
    """Forking is safe only on Linux, and running workers already use the cores."""
    if sys.platform != "linux" or connection.in_atomic_block or health.living_workers().exists():
        return 1
    worthwhile = jobs.filter(state=Job.State.QUEUED).count() // _JOBS_PER_PROCESS
    return min(worthwhile, available_threads(), settings.Q_CLUSTER["workers"])  # type: ignore[call-overload]


def _help(jobs: QuerySet[Job], start: float, parent: int) -> None:
    """Each process begins at its own share of the queue, so that few sets are loaded twice."""
    # The command ends its helpers, and hands their jobs back.
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # The command meets the same failure, and reports it.
    with suppress(OperationalError):
        while os.getppid() == parent and (waiting := _waiting(jobs)):
            for job_ids in waiting[int(start * len(waiting)) :]:
                if os.getppid() != parent or not queue.execute(*job_ids):
                    break
