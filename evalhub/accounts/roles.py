"""What each role in a task allows. A person may hold several roles in one task."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from django.core.exceptions import PermissionDenied
from django.db import models
from django.utils import timezone


class Role(models.TextChoices):
    VIEWER = "viewer"
    SUBMITTER = "submitter"
    ANNOTATOR = "annotator"
    MANAGER = "manager"


class Right(Enum):
    """The value names the roles that hold the right, and says it in words for a refusal."""

    BROWSE = ((Role.VIEWER, Role.SUBMITTER, Role.MANAGER), "read this task")
    LABEL = ((Role.VIEWER, Role.SUBMITTER, Role.MANAGER), "read and add labels")
    TRANSLATE = ((Role.VIEWER, Role.SUBMITTER, Role.MANAGER), "have sources translated")
    SUBMIT = ((Role.SUBMITTER, Role.MANAGER), "upload outputs")
    FILES = ((Role.SUBMITTER, Role.MANAGER), "look into uploaded files")
    MANAGE = ((Role.MANAGER,), "change this task")

    def __init__(self, roles: tuple[Role, ...], action: str) -> None:
        self.roles = roles
        self.action = action


@dataclass(frozen=True)
class Rights:
    """One person's rights in one task. Templates ask `rights.manage` and so on."""

    roles: Collection[str]
    # The rights that someone has without any role.
    common: Collection[Right]

    def __contains__(self, right: Right) -> bool:
        return right in self.common or any(role in self.roles for role in right.roles)

    def __getitem__(self, name: str) -> bool:
        return Right[name.upper()] in self


class SignInRequired(PermissionDenied):
    """A visitor asked for something that may or may not exist for someone who is signed in."""


class LimitReached(PermissionDenied):
    """Someone has done something too often. It is answered with 429."""

    def __init__(self, message: str, until: datetime | None) -> None:
        super().__init__(message)
        seconds = until and max(1, round((until - timezone.now()).total_seconds()))
        self.headers = {"Retry-After": str(seconds)} if seconds else {}
