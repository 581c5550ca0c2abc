"""What imports leave beside sets and runs."""

from typing import Any

from django.db import models

from evalhub.benchmarks.models.changes import Change
from evalhub.benchmarks.models.folders import WatchedFolder
from evalhub.benchmarks.models.sets import EvalSet
from evalhub.benchmarks.models.tasks import Task


class GoldCopyManager(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().defer("packed")


class ReplacedGold(models.Model):
    """All of a set's gold as it was before one change in the history."""

    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="replaced_gold")
    change = models.OneToOneField(Change, models.CASCADE, related_name="replaced_gold")
    packed = models.BinaryField()

    objects = GoldCopyManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"the gold before change {self.change_id}"


class WaitingGold(models.Model):
    """Changed gold in a watched folder, until a manager decides. The site may not see that folder itself."""

    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="waiting_gold")
    folder = models.ForeignKey(WatchedFolder, models.CASCADE, related_name="waiting_gold")
    differences = models.TextField()
    digest = models.CharField(max_length=64)
    packed = models.BinaryField()

    objects = GoldCopyManager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"The gold of {self.eval_set.slug} has changed, and is waiting for a decision: {self.differences}."


class ProvisionalTask(models.Model):
    """Marks a task that was made only to be imported into, until its first set appears."""

    task = models.OneToOneField(Task, models.CASCADE, related_name="provisional")

    def __str__(self) -> str:
        return str(self.task)
