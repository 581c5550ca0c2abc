"""Who may add a version to a system. Names are unique in a task, so a name alone may lead to someone else's."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.benchmarks.models import System, Task
from evalhub.benchmarks.set_updates import appender_of
from scoring.errors import InputError


def submitted_systems(task: Task) -> QuerySet[System]:
    """The systems that belong to submitters. In a private task with open references, the team shares its systems."""
    if appender_of(task):  # Only managers add to a log.
        return task.systems.none()
    managers = task.memberships.filter(role__in=Right.MANAGE.roles).values("user")
    theirs = task.systems.filter(archived=False, owner__is_superuser=False).exclude(owner__in=managers)
    is_benchmark = task.public or task.hide_new_references or task.sets.filter(hidden_references=True).exists()
    return theirs if is_benchmark else theirs.filter(published=False)


def require_names(user: User | None, task: Task, names: Collection[str], *, owner: str = "") -> None:
    """`user` is `None` on the command line. Like a manager, it adds to a submitter's system only by naming `owner`."""
    if user:
        access.require(user, task, Right.SUBMIT)
    named = task.systems.filter(name__in=names)
    if user and Right.MANAGE not in access.rights_in(user, task):
        if foreign := named.exclude(owner=user).first():
            raise PermissionDenied(f"The system {foreign.name!r} belongs to someone else. Choose another name.")
    elif owner:
        if others := set(names) - set(named.filter(owner__username=owner).values_list("name", flat=True)):
            raise InputError(f"{owner!r} owns no system named {min(others)!r}. Check both names.")
    elif taken := submitted_systems(task).filter(name__in=names).first():
        raise InputError(
            f"The system {taken.name!r} belongs to the submitter {taken.owner}, who would get these outputs as a "
            "version of it. Choose another name, or have an administrator rename that system. If you do mean it, "
            f"send its outputs alone, with {taken.owner} as the owner."
        )
