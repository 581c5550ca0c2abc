"""The rules for a submitter's uploads to a benchmark: a set that is public, or whose references are hidden."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from evalhub.accounts.models import User
from evalhub.accounts.roles import LimitReached, Right
from evalhub.benchmarks import access, history
from evalhub.benchmarks.models import EvalSet, Task
from scoring.data import SystemOutputs
from scoring.errors import InputError

_DAY = timedelta(hours=24)


@dataclass(frozen=True)
class Allowance:
    limit: int
    left: int
    # When the next upload is allowed, if none is left.
    renewed_at: datetime | None


def rules_apply(user: User | None, eval_set: EvalSet) -> bool:
    is_benchmark = eval_set.task.public or eval_set.hidden_references
    return is_benchmark and user is not None and Right.MANAGE not in access.rights_in(user, eval_set.task)


def allowance(user: User, eval_set: EvalSet) -> Allowance:
    """Only stored runs count: no refused file, and none that was sent again unchanged."""
    limit = eval_set.task.daily_limit
    recent = eval_set.runs.filter(created_by=user, version__isnull=False, created_at__gt=timezone.now() - _DAY)
    times = list(recent.order_by("-created_at").values_list("created_at", flat=True)[:limit])
    return Allowance(limit, limit - len(times), times[-1] + _DAY if limit and len(times) == limit else None)


def require_allowance(user: User, eval_set: EvalSet, runs: int) -> None:
    own = allowance(user, eval_set)
    if runs <= own.left:
        return
    if not own.limit:
        raise PermissionDenied("This task takes no uploads at present.")
    advice = f" The next is possible after {own.renewed_at:%Y-%m-%d %H:%M} UTC." if own.renewed_at else ""
    raise LimitReached(f"The limit for uploads to this set is {own.limit} in 24 hours.{advice}", own.renewed_at)


def require_whole(systems: Sequence[SystemOutputs]) -> None:
    """Refuse a partial run: the score of a single example would give its hidden references away."""
    for system in systems:
        if missing := sum(output is None for output in system.outputs):
            raise InputError(
                f"{system.name} has no output for {missing:,} of the {len(system.outputs):,} examples. "
                "A set with hidden references takes only whole runs."
            )


@transaction.atomic
def set_hidden(*, eval_set: EvalSet, hidden: bool, user: User | None) -> bool:
    """Whether that changed anything. The caller has made sure that `user` manages the task."""
    changed = EvalSet.objects.filter(pk=eval_set.pk).exclude(hidden_references=hidden).update(hidden_references=hidden)
    if changed:
        text = f"{'Hid' if hidden else 'Opened'} the references of {eval_set.name}"
        history.record(eval_set.task, history.Subject.ACCESS, text, by=user)
    eval_set.hidden_references = hidden
    return bool(changed)


@transaction.atomic
def make_public(*, task: Task, user: User | None) -> None:
    if Task.objects.filter(pk=task.pk, public=False).update(public=True):
        history.record(task, history.Subject.ACCESS, f"Made the task {task.name} public", by=user)
