from django.db import models

from evalhub.benchmarks.models.runs import Score


class Reason(models.Model):
    """Why a score gave one example its value, or none. It may quote the gold. An example without one has no row."""

    score = models.ForeignKey(Score, models.CASCADE, related_name="reasons", db_index=False)
    position = models.PositiveIntegerField()
    text = models.TextField()
    # It also holds the errors' classes and comments, and what they quote.
    folded = models.TextField()
    # Whether a metric failed on the example, so that the text says why it has no value.
    is_cause = models.BooleanField(db_default=False)
    # The errors that a metric found, as `error_as_json` writes them. Their offsets are those of the stored texts.
    errors = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["score", "position"], name="one_reason_per_position")]

    def __str__(self) -> str:
        return f"reason {self.position + 1}"
