"""What the home page shows: the visitor's tasks, and for a newcomer the demos and the ways to bring data."""

from collections.abc import Sequence
from dataclasses import dataclass

from evalhub.accounts.models import Visitor
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.registration import registered


@dataclass(frozen=True)
class Highlight:
    """The page that shows best what a demo is about. `path` is relative to the task, and starts with a set's slug."""

    label: str
    path: str


@dataclass(frozen=True)
class Introduction:
    """How the home page presents a demo, which is the task `demo-NAME`. `summary` says what it shows."""

    name: str
    title: str
    summary: str
    highlight: Highlight

    @property
    def task_slug(self) -> str:
        return f"demo-{self.name}"

    @property
    def task_name(self) -> str:
        return f"Demo: {self.title}"


def demos_among(tasks: Sequence[Task]) -> dict[Task, Introduction]:
    """In the order of their registration. One that was renamed, or has lost its set, is an ordinary task by now."""
    by_names = {(task.slug, task.name): task for task in tasks}
    named = {
        task: each for each in registered(Introduction) if (task := by_names.get((each.task_slug, each.task_name)))
    }
    sets = set(EvalSet.objects.live().filter(task__in=named).values_list("task", "slug"))
    return {task: each for task, each in named.items() if (task.pk, each.highlight.path.partition("/")[0]) in sets}


def may_bring_data(user: Visitor, tasks: Sequence[Task], demos: dict[Task, Introduction]) -> bool:
    """A visitor is told how only on a new site. Elsewhere they have come for its benchmarks, or to sign in."""
    if user.is_authenticated:
        return access.may_create_tasks(user)
    return len(tasks) == len(demos) if tasks else not Task.objects.exists()
