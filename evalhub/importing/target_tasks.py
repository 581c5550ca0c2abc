"""Which task each set of an import goes to. A tree that may mix kinds makes a task for each: `T-wsc`, `T-sec`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, tasks
from evalhub.benchmarks.models import Task
from evalhub.importing.services import check_import
from scoring import registry
from scoring.data import Dataset


def task_name(name: str, dataset: Dataset) -> str:
    if not dataset.task_per_kind:
        return name or dataset.name
    if not name:
        return registry.get_kind(dataset.kind).label
    named = tasks.find_task(name)
    return name if named and named.kind == dataset.kind else f"{name}-{dataset.kind}"


@contextmanager
def sets_by_task(
    *, name: str, datasets: Sequence[Dataset], user: User | None, public: bool = False, replace_references: bool = False
) -> Iterator[dict[Task, list[Dataset]]]:
    """The sets by task, all checked before any is stored. A task made here goes again if the import fails."""
    by_name: dict[str, list[Dataset]] = defaultdict(list)
    for dataset in datasets:
        by_name[task_name(name, dataset if dataset.task_per_kind else datasets[0])].append(dataset)
    with ExitStack() as stack:
        by_task = {}
        for own_name, own in by_name.items():
            task = tasks.find_task(own_name)
            # A user who asks for a new task gets one, unless a manager is sending a tree of several kinds again.
            if task is None or (user and not (own[0].task_per_kind and Right.MANAGE in access.rights_in(user, task))):
                task = tasks.create_task(name=own_name, kind=own[0].kind, public=public, creator=user)
                stack.enter_context(tasks.undone_on_failure(task))
            by_task[task] = own
        if len(by_task) > 1:
            for task, own in by_task.items():
                check_import(task=task, datasets=own, replace_references=replace_references)
        yield by_task
