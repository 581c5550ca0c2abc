"""Which task each set of an import goes to. A tree that may mix kinds makes a task for each: `T-wsc`, `T-sec`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from django.core.exceptions import PermissionDenied
from django.db import transaction

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, tasks
from evalhub.benchmarks.models import Job, ProvisionalTask, Task
from evalhub.importing import import_lock
from evalhub.importing.checks import check_import
from scoring import registry
from scoring.data import Dataset
from scoring.errors import InputError


def task_name(name: str, dataset: Dataset) -> str:
    if not dataset.task_per_kind:
        return name or dataset.name
    if not name:
        return registry.get_kind(dataset.kind).label
    named = tasks.find_task(name)
    return name if named and named.kind == dataset.kind else f"{name}-{dataset.kind}"


@contextmanager
def new_task(*, name: str, kind: str, creator: User | None, public: bool = False) -> Iterator[Task]:
    """A task that is made only to be imported into. It goes again if the import fails or is killed."""
    with import_lock.at_work():
        with transaction.atomic():
            task = tasks.create_task(name=name, kind=kind, public=public, creator=creator)
            ProvisionalTask.objects.create(task=task)
        try:
            yield task
        except BaseException:
            if not task.sets.exists():
                task.delete()
            raise


def _failed_before(task: Task, user: User) -> bool:
    """Whether all there is to the task is a failed import by `user`, who may then use its name again."""
    empty = Task.objects.filter(pk=task.pk, provisional__isnull=False, sets=None)
    jobs = set(task.jobs.values_list("state", "created_by"))
    return jobs == {(Job.State.FAILED, user.pk)} and empty.exists() and not task.memberships.exclude(user=user).exists()


def _is_reused(task: Task, own: Sequence[Dataset], user: User | None) -> bool:
    """A user who asks for a new task gets one, unless a manager is sending a tree of several kinds again."""
    return not user or (own[0].task_per_kind and Right.MANAGE in access.rights_in(user, task))


def sets_by_task_name(name: str, datasets: Sequence[Dataset]) -> dict[str, list[Dataset]]:
    by_name: dict[str, list[Dataset]] = defaultdict(list)
    for dataset in datasets:
        by_name[task_name(name, dataset if dataset.task_per_kind else datasets[0])].append(dataset)
    return by_name


def reused_task(*, name: str, datasets: Sequence[Dataset], user: User) -> Task | None:
    """The task of this name that `sets_by_task` would use, or `None` if it would make one. It refuses as that would."""
    task = tasks.find_task(name)
    if task and _failed_before(task, user):
        task = None
    if task and _is_reused(task, datasets, user):
        return task
    if not access.may_create_tasks(user):
        raise PermissionDenied("Your account may not create tasks.")
    if task:
        raise InputError(f"The task name {task.slug!r} is taken. Upload into that task, or give a new name (--task).")
    return None


@contextmanager
def sets_by_task(
    *, name: str, datasets: Sequence[Dataset], user: User | None, public: bool = False, replace_references: bool = False
) -> Iterator[dict[Task, list[Dataset]]]:
    """The sets by task, all checked before any is stored. A task made here goes again if the import fails."""
    with ExitStack() as stack:
        stack.enter_context(import_lock.at_work())
        by_task = {}
        for own_name, own in sets_by_task_name(name, datasets).items():
            task = tasks.find_task(own_name)
            if task and user and _failed_before(task, user):
                task.delete()
                task = None
            if task is None or not _is_reused(task, own, user):
                task = stack.enter_context(new_task(name=own_name, kind=own[0].kind, public=public, creator=user))
            by_task[task] = own
        if len(by_task) > 1:
            for task, own in by_task.items():
                check_import(task=task, datasets=own, replace_references=replace_references)
        yield by_task
