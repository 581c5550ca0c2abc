from typing import Any

from django.db import models

from evalhub.benchmarks.models.changes import Change
from evalhub.benchmarks.models.runs import Run


class ReplacedScoreManager(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().defer("matrix", "reasons")


class ReplacedScore(models.Model):
    """An outside score as it was before one change in the history replaced or removed it. Nobody can recompute it."""

    change = models.ForeignKey(Change, models.CASCADE, related_name="replaced_scores")
    run = models.ForeignKey(Run, models.CASCADE, related_name="replaced_scores")
    # These are the columns of its `Score`.
    options = models.JSONField()
    note = models.TextField(blank=True)
    references_digest = models.CharField(max_length=64, blank=True)
    matrix = models.BinaryField()
    # One for each example, or none at all.
    reasons = models.JSONField(default=list)

    objects = ReplacedScoreManager()

    def __str__(self) -> str:
        return f"{self.options['measure']} before change {self.change_id}"
