from typing import Any

from axes.utils import reset as forget_failed_logins
from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.db import models


class User(AbstractUser):
    may_create_tasks = models.BooleanField(default=True, help_text="Whoever creates a task becomes its manager.")

    def save(self, *args: Any, **kwargs: Any) -> None:
        """A new password lifts the login lock. That is here because Django's own pages and commands set them too."""
        has_new_password = self._password is not None  # type: ignore[attr-defined]
        super().save(*args, **kwargs)
        if has_new_password:
            forget_failed_logins(username=self.username)


Visitor = User | AnonymousUser


class Token(models.Model):
    """An API token. Only its hash is stored, so a copy of the database signs nobody in."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100, blank=True)
    prefix = models.CharField(max_length=12, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"{self.prefix}…"
