from pathlib import Path

from evalhub.benchmarks import tasks
from evalhub.benchmarks.importing.services import import_datasets
from evalhub.demo.sessions import add_open_session, with_finished_session
from evalhub.demo.simulated_log import simulated_set
from scoring.correction.lines import TASKS as CORRECTION_TASKS
from scoring.formats.files import Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import read_tree

# Folder, and the name of its task.
DEMOS = {
    "translation": "Demo: translation",
    "oie": "Demo: open information extraction",
    "captioning": "Demo: image captioning",
    "speech": "Demo: speech recognition",
    "ranking": "Demo: visual dialog",
    "interactive": "Demo: interactive translation",
    **{task: f"Demo: {label.lower()}" for task, label in CORRECTION_TASKS.items()},
}


def load_demo() -> None:
    """Import the demos that are not there yet. One that is, changed or archived, is left as it is."""
    for folder, name in DEMOS.items():
        task = tasks.find_task(f"demo-{folder}")
        if task and task.sets.filter(ready=True).exists():
            continue
        tree = Tree.from_path(Path(__file__).parent / folder)
        datasets = [simulated_set()] if folder == "interactive" else read_tree(tree, ReadOptions())
        task = task or tasks.create_task(
            name=name, slug=f"demo-{folder}", kind=datasets[0].kind, public=True, creator=None
        )
        if folder == "translation":
            import_datasets(task=task, datasets=[with_finished_session(*datasets)], user=None)
            add_open_session(task.sets.live().get())
        else:
            import_datasets(task=task, datasets=datasets, user=None)
