from django.db import models

from annotations.models.raters import Rater
from annotations.models.sessions import AnnotationSession


class UnclaimedWork(models.Model):
    """An example or document needs one more rater. Rows are served by rising id: see `sessions.unclaimed_work`."""

    session = models.ForeignKey(AnnotationSession, models.CASCADE, related_name="unclaimed_work", db_index=False)
    position = models.PositiveIntegerField()
    # The rows of one stretch of a document share it, so that one person gets them together.
    passage = models.UUIDField()
    # The rater for whom it is reserved. Others take it only when they have nothing else to do.
    holder = models.ForeignKey(Rater, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        db_table = "annotations_ticket"
        indexes = [
            models.Index(fields=["session", "position"]),
            models.Index(fields=["session", "holder", "id"]),
            models.Index(fields=["session", "id"], condition=models.Q(holder__isnull=False), name="held_tickets"),
            models.Index(fields=["passage"]),
        ]

    def __str__(self) -> str:
        return f"unclaimed work on example {self.position + 1}"
