"""What happens to an account changes its access in many tasks at once, so each of their histories gets a line."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet

from evalhub.accounts.models import User, Visitor
from evalhub.benchmarks import history
from evalhub.benchmarks.models import Task


@dataclass(frozen=True)
class _Account:
    name: str
    active: bool = True
    administrator: bool = False
    # What it may do in the admin without being an administrator.
    permissions: frozenset[str] = frozenset()
    # Those in which it has a role or a system, or all that it can reach through the admin.
    tasks: frozenset[Task] = frozenset()

    @classmethod
    def of(cls, user: User) -> "_Account":
        permissions = frozenset(user.get_all_permissions() if user.is_staff and not user.is_superuser else ())
        tasks = Task.objects.all()
        if not (user.is_superuser or permissions):
            tasks = tasks.filter(Q(pk__in=user.memberships.values("task")) | Q(pk__in=user.systems.values("task")))
        return cls(user.username, user.is_active, user.is_superuser, permissions, frozenset(tasks))


def _differences(old: _Account, new: _Account | None) -> Iterator[str]:
    if new is None:
        yield f"Deleted the account {old.name}, with its roles"
        return
    if old.name != new.name:
        yield f"Renamed the account {old.name} to {new.name}"
    if old.active != new.active:
        yield f"{'Reactivated' if new.active else 'Deactivated'} the account {new.name}"
    elif old.permissions != new.permissions:
        yield f"Changed what {new.name} may do in the admin"
    if old.administrator != new.administrator:
        yield (
            f"Made {new.name} an administrator"
            if new.administrator
            else f"Took the administrator's rights from {new.name}"
        )


@contextmanager
def recording(users: QuerySet[User], *, by: Visitor | None) -> Iterator[None]:
    """Record what the block does to the access of `users`. They may include an account that it creates."""
    with transaction.atomic():
        before = {user.pk: _Account.of(user) for user in users.all()}
        yield
        after = {user.pk: _Account.of(user) for user in users.all() | User.objects.filter(pk__in=before)}
        for pk in sorted(before.keys() | after.keys()):
            old, new = before.get(pk) or _Account(after[pk].name), after.get(pk)
            for text in _differences(old, new):
                for task in old.tasks | (new or old).tasks:
                    history.record(task, history.Subject.MEMBERS, text, by=by)
