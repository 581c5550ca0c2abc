from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from evalhub.benchmarks.models.runs import Run
from evalhub.benchmarks.models.sets import EvalSet
from evalhub.benchmarks.models.tasks import Task


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> "JobQuerySet":
        return self.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])

    def failed(self) -> "JobQuerySet":
        return self.filter(state=Job.State.FAILED)


class Job(models.Model):
    """A piece of background work. This row is the truth; the queue only carries its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    title = models.TextField()
    action = models.CharField(max_length=50)
    params = models.JSONField(default=dict)
    # Jobs with one key do the same work, so only one of them is unfinished or failed at a time.
    key = models.CharField(max_length=64, db_index=True)
    queue = models.CharField(max_length=50, default="default")
    task = models.ForeignKey(Task, models.CASCADE, related_name="jobs")
    eval_set = models.ForeignKey(EvalSet, models.CASCADE, null=True, blank=True, related_name="jobs")
    run = models.ForeignKey(Run, models.CASCADE, null=True, blank=True, related_name="jobs")
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")

    state = models.CharField(max_length=10, choices=State.choices, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    reason = models.TextField(blank=True)
    # A dismissed failure asks for no more attention, but still explains why its result is missing.
    dismissed = models.BooleanField(default=False)
    result = models.JSONField(null=True, blank=True)
    # Rises with every claim. Only the holder of the present number may finish the job.
    attempt = models.PositiveIntegerField(default=0)
    # How often its worker has died under it.
    losses = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)

    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(default=timezone.now)
    heartbeat = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["key"], condition=models.Q(state__in=["queued", "running"]), name="one_unfinished_job_per_key"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def finished(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)

    @property
    def standing(self) -> str:
        return "dismissed" if self.dismissed else self.state


class ShardManager(models.Manager["Shard"]):
    def get_queryset(self) -> models.QuerySet["Shard"]:
        return super().get_queryset().defer("matrix")


class Shard(models.Model):
    """The rows that a job has computed of a large run's matrix, until they are joined with the others."""

    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    matrix = models.BinaryField()

    objects = ShardManager()

    class Meta:
        base_manager_name = "objects"

    def __str__(self) -> str:
        return str(self.job)


class Worker(models.Model):
    """A cluster of worker processes, as its supervisor last reported it."""

    name = models.CharField(max_length=300, unique=True)
    queue = models.CharField(max_length=50)
    processes = models.PositiveIntegerField()
    version = models.CharField(max_length=50)
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Installation(models.Model):
    """One row of facts that every process on this database must agree on."""

    # A cluster with another secret key would delete each message that it fetches.
    key_fingerprint = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "this installation"
