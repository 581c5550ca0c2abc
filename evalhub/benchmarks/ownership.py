"""Who may add a version to a system. Names are unique in a task, so a name alone may lead to someone else's.

A system belongs to the submitter who made it, whatever role they get later. What a manager makes has no owner: it is
the organisers', whoever they are at the time.
"""

from collections.abc import Collection
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, submissions, system_names
from evalhub.benchmarks.models import EvalSet, System, Task
from evalhub.benchmarks.set_updates import appender_of
from scoring.errors import InputError


def new_system(user: User | None, eval_set: EvalSet) -> dict[str, Any]:
    """The fields of a system whose first outputs `user` sends to `eval_set`."""
    if user is None or Right.MANAGE in access.rights_in(user, eval_set.task):
        return {}
    return {"owner": user, "published": not submissions.rules_apply(user, eval_set)}


def submitted_systems(task: Task) -> QuerySet[System]:
    """The systems that belong to submitters. In a private task with open references, the team shares its systems."""
    if appender_of(task):  # Only managers add to a log.
        return task.systems.none()
    theirs = task.systems.filter(archived=False, owner__isnull=False)
    is_benchmark = task.public or task.hide_new_references or task.sets.filter(hidden_references=True).exists()
    return theirs if is_benchmark else theirs.filter(published=False)


def require_names(user: User | None, task: Task, names: Collection[str], *, owner: str = "") -> None:
    """`user` is `None` for commands, baselines and whole sets, which bring the organisers' systems.

    The organisers add to a submitter's system only by naming `owner`.
    """
    if user:
        access.require(user, task, Right.SUBMIT)
    named = task.systems.filter(name__in=names)
    if user and Right.MANAGE not in access.rights_in(user, task):
        if foreign := named.exclude(owner=user).first():
            raise PermissionDenied(f"The system {foreign.name!r} belongs to someone else. Choose another name.")
    elif owner:
        if others := set(names) - set(named.filter(owner__username=owner).values_list("name", flat=True)):
            raise InputError(f"{owner!r} owns no system named {min(others)!r}. Check both names.")
    elif taken := submitted_systems(task).filter(name__in=names).exclude(owner=user).first():
        raise InputError(
            f"The system {taken.name!r} belongs to the submitter {taken.owner}, who would get these outputs as a "
            "version of it. Choose another name, or have an administrator rename that system. If you do mean it, "
            f"send its outputs alone, with {taken.owner} as the owner."
        )
    system_names.require_distinct(task, names, given_by_data=user is None)
