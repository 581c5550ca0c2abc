"""A job that mostly waits for the judge gives its worker up now and then, and goes on later from the cache."""

import time

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from evalhub.benchmarks.models import Job
from evalhub.jobs import queue
from scoring.judge.asking import Stopped

SHORTEST_SECONDS = 10
_LOOK_EVERY_SECONDS = 0.25
# Each turn reads its texts and the cache again, which should stay a small part of it.
_TIMES_THE_START = 5


class Turn:
    def __init__(self, lease: queue.Lease) -> None:
        self._lease = lease
        self._began = self._looked = time.monotonic()
        self._least: float | None = None
        self.is_over = False

    def check(self) -> None:
        """Call it before each request. The first one always goes, so that every turn gets on."""
        now = time.monotonic()
        if self._least is None:
            self._least = max(SHORTEST_SECONDS, _TIMES_THE_START * (now - self._began))
        elif not self.is_over and now - self._looked >= _LOOK_EVERY_SECONDS:
            self._looked, lasted = now, now - self._began
            others = Job.objects.filter(state=Job.State.QUEUED, queue=self._lease.job.queue)
            self.is_over = (
                not self._held().exists()
                or lasted > settings.JOB_SECONDS / 2
                or (lasted > self._least and others.exists())
            )
        if self.is_over:
            raise Stopped("The judge goes on after other jobs.")

    @transaction.atomic
    def queue_again(self) -> None:
        """A job that was cancelled, or given to another worker, is left alone."""
        if queue.requeue(self._held(), losses=0):
            Job.objects.filter(pk=self._lease.job.pk).update(progress=self._lease.progress)

    def _held(self) -> QuerySet[Job]:
        job = self._lease.job
        return Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)
