from django.db import models

from evalhub.benchmarks.models.runs import Score


class Reason(models.Model):
    """Why a score gave one example its value, or none. It may quote the gold. An example without one has no row."""

    score = models.ForeignKey(Score, models.CASCADE, related_name="reasons", db_index=False)
    position = models.PositiveIntegerField()
    text = models.TextField()
    folded = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["score", "position"], name="one_reason_per_position")]

    def __str__(self) -> str:
        return f"reason {self.position + 1}"
