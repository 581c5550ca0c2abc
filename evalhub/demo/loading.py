from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from evalhub.analysis.home import Highlight, Introduction
from evalhub.benchmarks import tasks
from evalhub.benchmarks.models import Task
from evalhub.importing.services import import_datasets
from evalhub.registration import registered
from scoring.data import Dataset
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, read


@dataclass(frozen=True)
class Demo(Introduction):
    """It becomes a public task."""

    read: Callable[[], list[Dataset]]
    after_import: Callable[[Task], None] = lambda task: None

    @classmethod
    def of_folder(cls, name: str, title: str, summary: str, highlight: Highlight, folder: Path) -> "Demo":
        return cls(name, title, summary, highlight, lambda: read_folder(folder))


def read_folder(folder: Path) -> list[Dataset]:
    return read(Handed(Tree.from_path(folder)), ReadOptions()).sets


def demos() -> dict[str, Demo]:
    return {demo.name: demo for demo in registered(Demo)}


def load_demo() -> None:
    """Import the demos that are not there yet. One that is there only gets a description if it has none."""
    for demo in demos().values():
        Task.objects.filter(slug=demo.task_slug, name=demo.task_name, description="").update(description=demo.summary)
        task = tasks.find_task(demo.task_slug)
        if task and task.sets.filter(ready=True).exists():
            continue
        datasets = demo.read()
        task = task or tasks.create_task(
            name=demo.task_name,
            slug=demo.task_slug,
            description=demo.summary,
            kind=datasets[0].kind,
            public=True,
            creator=None,
        )
        import_datasets(task=task, datasets=datasets, user=None)
        demo.after_import(task)
