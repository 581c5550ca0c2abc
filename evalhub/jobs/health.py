"""Which workers are alive. Each supervisor keeps a row, since django-q2's own figures stay in one machine's memory."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, QuerySet
from django.utils import timezone

from evalhub.benchmarks.models import Job, Worker
from scoring.version import __version__

REPORT_SECONDS = 10
SILENT_AFTER = timedelta(seconds=4 * REPORT_SECONDS)
_FORGOTTEN_AFTER = timedelta(days=1)


@dataclass(frozen=True)
class WorkerHealth:
    worker: Worker
    is_alive: bool
    running: int


def report_alive(*, name: str, queue: str) -> None:
    if not Worker.objects.filter(name=name).update(seen_at=timezone.now()):
        Worker.objects.filter(seen_at__lt=timezone.now() - _FORGOTTEN_AFTER).delete()
        cluster = {**settings.Q_CLUSTER, **settings.Q_CLUSTER["ALT_CLUSTERS"].get(queue, {})}  # type: ignore[attr-defined]
        Worker.objects.create(name=name, queue=queue, processes=cluster["workers"], version=__version__)


def report_stopped(*, name: str) -> None:
    """One that is killed cannot say so, and stays listed as silent."""
    Worker.objects.filter(name=name).delete()


def living_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - SILENT_AFTER)


def all_workers() -> list[WorkerHealth]:
    running = dict(Job.objects.filter(state=Job.State.RUNNING).values_list("worker").annotate(Count("pk")))
    return [
        WorkerHealth(worker, timezone.now() - worker.seen_at < SILENT_AFTER, running.get(worker.name, 0))
        for worker in Worker.objects.order_by("queue", "-started_at")
    ]


def unserved_queues(jobs: QuerySet[Job]) -> list[str]:
    """Those on which some of `jobs` wait, and from which no living worker takes any."""
    served = living_workers().values("queue")
    return sorted(
        jobs.filter(state=Job.State.QUEUED).exclude(queue__in=served).values_list("queue", flat=True).distinct()
    )
