"""Stores what has changed in one watched folder. A bad file of outputs holds up only its own system."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path, PurePosixPath

from evalhub.benchmarks import ownership, tasks
from evalhub.benchmarks.models import EvalSet, Task, WatchedFolder
from evalhub.benchmarks.set_updates import appender_of
from evalhub.benchmarks.slugs import make_slug
from evalhub.importing import import_lock
from evalhub.importing.logged_sets import fitted_to_task
from evalhub.importing.outcomes import ImportedSet
from evalhub.importing.reading import read_to_store
from evalhub.importing.services import import_datasets, import_runs
from evalhub.importing.stored_names import with_stored_names
from evalhub.importing.target_tasks import new_task, task_name
from evalhub.importing.waiting_gold import hold_back
from evalhub.importing.watching.folders import SCORES, Files, Folder, fingerprint, stamp_of
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed
from scoring.outside.reading import NOT_READ
from scoring.text.logs.reading import running_logs
from scoring.text.logs.records import LoggedDataset


@dataclass(frozen=True)
class Watch:
    """What to watch. Without `task`, each folder directly under the root is a task."""

    root: Path
    task: str = ""
    public: bool = False
    options: ReadOptions = field(default_factory=ReadOptions)


class StillWritten(Exception):
    """A file changed while it was being read."""


def _holds_scores(name: str) -> bool:
    return name.startswith(SCORES)


class Update:
    """Brings `record` and its sets in line with `folder`. Outputs that are still being written are not in `ready`."""

    def __init__(self, watch: Watch, folder: Folder, ready: Sequence[str], record: WatchedFolder) -> None:
        self._watch = watch
        self._folder = folder
        self._record = record
        self._sets = list(record.sets.select_related("task"))
        self._inputs = fingerprint(folder.inputs, watch.task, watch.options)
        stored = record.outputs if self._sets else {}
        self._changed = [name for name in ready if stored.get(name) != fingerprint(folder.outputs[name])]
        self._inputs_changed = not self._sets or record.inputs != self._inputs
        self._stored = {name: stored[name] for name in folder.outputs if name in stored}
        self.problems: list[str] = []

    def store(self, progress: Callable[[float], None]) -> list[ImportedSet]:
        if not (self._inputs_changed or self._changed):
            return []
        datasets, systems = self._read_what_is_sound()
        if not self._sets and self._folder.laid_out and all(map(_holds_scores, systems)):
            # Wait for outputs: only they show that the gold is complete, and a set cannot change its size later.
            self.problems = self.problems or ["Waiting for the first outputs."]
            return []
        if not (self._inputs_changed or systems):
            return []
        datasets = self._named(datasets)
        with import_lock.at_work():
            if task := self._stored_task(datasets):
                imported = self._import(task, datasets, progress)
            else:
                name, public = self._task_name(datasets), self._watch.public
                with new_task(name=name, kind=datasets[0].kind, public=public, creator=None) as task:
                    imported = self._import(task, datasets, progress)
        self._record.inputs = self._inputs
        self._record.outputs = self._stored | {name: fingerprint(self._folder.outputs[name]) for name in systems}
        return imported

    def _read_what_is_sound(self) -> tuple[list[Dataset], list[str]]:
        try:
            return self._read(self._changed), self._changed
        except InputError:
            if not self._changed:
                raise
        self._read([])  # Raises if the fault is not in the outputs.
        sound: list[str] = []
        for name in sorted(self._changed, key=_holds_scores):
            try:
                self._read([*sound, name] if _holds_scores(name) else [name])
                sound.append(name)
            except InputError as error:
                self.problems.append(str(error))
        return self._read(sound), sound

    def _scored_by(self, names: Sequence[str]) -> list[str]:
        """The stored systems whose outputs are needed to read scores, such as `x` for the file `pred_x.comet.txt`."""
        stored = (name for name, own in self._stored.items() if own == fingerprint(self._folder.outputs[name]))
        return [
            system
            for system in stored
            if not _holds_scores(system) and any(_holds_scores(name) or name.startswith(f"{system}.") for name in names)
        ]

    def _read(self, names: Sequence[str]) -> list[Dataset]:
        root, folder, systems = self._watch.root, self._folder, [*names, *self._scored_by(names)]
        files: Files = folder.inputs | {path: at for name in systems for path, at in folder.outputs[name].items()}
        others = [(path, stamp) for path, stamp in folder.others.items() if stamp]
        members = [(path, InputFile(str(path), at.size, (root / path).read_bytes, root / path)) for path, at in others]
        try:
            members += [(path, InputFile.from_path(root / path, str(path))) for path in files]
            tree = Tree.of(self._top_name, ((str(path.relative_to(folder.top)), file) for path, file in members))
            options = replace(self._watch.options, kind=self._sets[0].task.kind if self._sets else "")
            datasets = read_to_store(Handed(self._without_running_logs(tree), is_growing=True), options).sets
        finally:
            if any(stamp_of(root / path) != stamp for path, stamp in files.items()):
                raise StillWritten
        unread = (text for dataset in datasets for text in dataset.warnings if text.startswith(NOT_READ))
        if any(map(_holds_scores, names)) and (fault := next(unread, "")):
            # As a refusal, it is tried again when the outputs that it is for have come.
            raise InputError(fault.removeprefix(NOT_READ).strip())
        if task := self._stored_task(datasets):
            datasets = with_stored_names(task, datasets)
            ownership.require_names(None, task, [system.name for dataset in datasets for system in dataset.systems])
        return datasets

    def _without_running_logs(self, tree: Tree) -> Tree:
        """A set cannot grow, so it would keep the size that such a log happened to have."""
        running = [] if self._folder.laid_out else running_logs(tree, self._watch.options)
        waiting = [f"{tree.files[path].name}: Waiting for its run to end." for path in running]
        if waiting and len(waiting) == len(tree.files):
            raise InputError(waiting[0])
        self.problems += waiting
        return tree.without(running)

    def _task_name(self, datasets: list[Dataset]) -> str:
        return task_name(self._watch.task or self._top_name, datasets[0])

    def _stored_task(self, datasets: list[Dataset]) -> Task | None:
        return self._sets[0].task if self._sets and not self._watch.task else tasks.find_task(self._task_name(datasets))

    @property
    def _top_name(self) -> str:
        return self._folder.top.name or self._watch.root.name

    def _named(self, datasets: list[Dataset]) -> list[Dataset]:
        """A set stays the same one when a manager renames it. Deeper folders keep their path, since names repeat."""
        if len(datasets) > 1 or not self._folder.laid_out or (datasets[0].task_per_kind and not self._sets):
            return datasets
        below = self._folder.path.relative_to(PurePosixPath() if self._watch.task else self._folder.top)
        name = self._sets[0].slug if len(self._sets) == 1 else "-".join(below.parts) or datasets[0].name
        return [replace(datasets[0], name=name)]

    def _import(self, task: Task, datasets: list[Dataset], progress: Callable[[float], None]) -> list[ImportedSet]:
        are_logs = [isinstance(each, LoggedDataset) for each in datasets]
        datasets = fitted_to_task(task, datasets)
        archived = set(task.systems.filter(archived=True).values_list("name", flat=True))
        datasets = [
            replace(each, systems=[one for one in each.systems if one.name not in archived]) for each in datasets
        ]
        slugs = [make_slug(dataset.name) for dataset in datasets]
        sets = task.sets.live().filter(slug__in=slugs)
        # Each model's logs may have a folder of its own.
        self._refuse_shared(sets.exclude(slug__in=list(compress(slugs, are_logs))))
        known = {eval_set.slug: eval_set for eval_set in sets}
        if not self._inputs_changed and len(known) == len(slugs):
            # Not the whole folder again, whose configuration file would bring back a metric that a manager dropped.
            return [
                import_runs(eval_set=known[slug], systems=dataset.systems, user=None)
                for slug, dataset in zip(slugs, datasets, strict=True)
            ]
        datasets = [
            hold_back(self._record, known[slug], dataset) if slug in known and not appender_of(task) else dataset
            for slug, dataset in zip(slugs, datasets, strict=True)
        ]
        imported = import_datasets(task=task, datasets=datasets, user=None, progress=progress)
        self._record.sets.set(sets.all())
        return imported

    def _refuse_shared(self, sets: Iterable[EvalSet]) -> None:
        siblings = WatchedFolder.objects.filter(root=self._record.root, sets__in=sets).exclude(pk=self._record.pk)
        if other := siblings.first():
            raise InputError(f"would be the same set as {other.path}. Rename one.", file=self._record.path)
