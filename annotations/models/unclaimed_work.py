from django.conf import settings
from django.db import models

from annotations.models.sessions import AnnotationSession


class Ticket(models.Model):
    """One more person is wanted at an example. Rows are served by rising id: see `sessions.unclaimed_work`."""

    session = models.ForeignKey(AnnotationSession, models.CASCADE, related_name="tickets", db_index=False)
    position = models.PositiveIntegerField()
    # Equal for the tickets that one person should get together: a stretch of one document.
    passage = models.UUIDField()
    # Who is expected to come to it. Others take it only when they have nothing else.
    holder = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        indexes = [
            models.Index(fields=["session", "position"]),
            models.Index(fields=["session", "holder", "id"]),
            models.Index(fields=["session", "id"], condition=models.Q(holder__isnull=False), name="held_tickets"),
            models.Index(fields=["passage"]),
        ]

    def __str__(self) -> str:
        return f"ticket for example {self.position + 1}"
