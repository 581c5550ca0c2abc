from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce, Concat

from evalhub.accounts.models import User

MAX_NAME = 200


class RaterQuerySet(models.QuerySet["Rater"]):
    def of(self, user: User) -> "Rater":
        """It is made on first use. To look for someone's work, filter by `rater__user`, which stores nothing."""
        return self.get_or_create(user=user, defaults={"kind": Rater.Kind.PERSON})[0]


class Rater(models.Model):
    """Whoever rates or labels: a person with an account, a name in an imported file, or a model."""

    class Kind(models.TextChoices):
        PERSON = "person"
        IMPORTED = "imported"
        MODEL = "model"

    kind = models.CharField(max_length=10, choices=Kind.choices)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="rater")
    # Empty for a person, who goes by the name of their account. A file may leave its rater's name empty too.
    name = models.CharField(max_length=MAX_NAME, blank=True)

    objects = RaterQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(kind="person", user__isnull=False, name="")
                | models.Q(kind__in=["imported", "model"], user__isnull=True),
                name="only_people_have_accounts",
            ),
            models.UniqueConstraint(fields=["name", "kind"], condition=models.Q(user=None), name="one_rater_per_name"),
        ]

    def __str__(self) -> str:
        """The full name: a user name, `imported:NAME` or `model:NAME`. No user name holds a colon, so it is unique."""
        return self.user.username if self.user else f"{self.kind}:{self.name}"


def full_name(path: str = "") -> Coalesce:
    """`str(rater)` in a query. `path` leads to the rater, as in `assignment__rater__`."""
    return Coalesce(f"{path}user__username", Concat(f"{path}kind", models.Value(":"), f"{path}name"))
