"""What a task can take, given what it has stored. Nothing is written here."""

from collections.abc import Sequence
from dataclasses import replace

from evalhub.accounts.models import User
from evalhub.benchmarks import ownership
from evalhub.benchmarks.metric_checks import check_trusted_options, set_lacks
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.benchmarks.set_updates import appender_of
from evalhub.benchmarks.slugs import make_slug
from evalhub.benchmarks.textless import has_no_texts
from evalhub.importing import gold
from evalhub.importing.logged_sets import fitted_to_task
from evalhub.importing.rating_files import DatasetWithRatings
from evalhub.importing.same_examples import check_same_examples
from evalhub.importing.score_targets import with_scored_references
from scoring.data import Dataset, SystemOutputs
from scoring.errors import InputError
from scoring.evaluation import needs
from scoring.formats.inputs import Additions
from scoring.formats.names import spelt_as


def check_import(*, task: Task, datasets: Sequence[Dataset], replace_references: bool = False) -> list[EvalSet | None]:
    """Refuse what `task` cannot take. Returns the stored set, if any, that each dataset would update."""
    if task.archived:
        raise InputError(f"The task {task.slug!r} is archived. Restore it in the admin first.")
    stored: dict[str, EvalSet | None] = {}
    datasets = fitted_to_task(task, datasets)
    for dataset in datasets:
        slug = make_slug(dataset.name)
        if spelt_as(slug, stored) in stored and not task.sets.filter(slug=slug).exclude(slug__in=stored).exists():
            raise InputError(f"Two of the sets would be named {slug!r}. Rename one folder.")
        if dataset.kind != task.kind:
            raise InputError(f"is of kind {dataset.kind}, but {task.slug!r} holds {task.kind} sets.", file=dataset.name)
        eval_set = stored[slug] = task.sets.filter(ready=True, slug=slug).first()
        if not eval_set and isinstance(dataset, Additions):
            cause = f"has neither sources nor references, and the task {task.slug!r} has no such set for its files."
            raise InputError(cause, file=dataset.name)
        if eval_set and eval_set.archived:
            raise InputError(f"The set {slug!r} is archived. Restore it in the admin, or choose another name (--set).")
        if eval_set and not appender_of(task):
            check_same_examples(eval_set, dataset)
            if dataset.reference_names and has_no_texts(eval_set):
                raise InputError(
                    f"The set {slug!r} is a table of scores, with no outputs to score against references. "
                    "Import the texts as a new set (--set), and give the table with them (--scores)."
                )
            if not replace_references:
                gold.check_gold(eval_set, fitted(dataset, eval_set))
        check_names(None, task, dataset.systems)
        check_trusted_options(eval_set, dataset.metrics, dataset.settings)
    with_fed_metrics(datasets, list(stored.values()))
    return list(stored.values())


def check_names(user: User | None, task: Task, systems: Sequence[SystemOutputs], owner: str = "") -> None:
    names = [system.name for system in systems]
    ownership.require_names(user, task, names, owner=owner)
    if archived := task.systems.filter(name__in=names, archived=True).first():
        raise InputError(f"The system {archived.name!r} is archived. Restore it in the admin, or rename the file.")


def with_fed_metrics(datasets: Sequence[Dataset], stored: Sequence[EvalSet | None]) -> list[Dataset]:
    """A metric may be fed by what is stored, as well as by the files."""
    pairs = zip(stored, (needs.once_stored(each.kind, needs.dataset_lacks(each)) for each in datasets), strict=True)
    return needs.with_fed_metrics(datasets, [lacking & set_lacks(old) if old else lacking for old, lacking in pairs])


def fitted(dataset: Dataset, stored: EvalSet | None) -> Dataset:
    if stored and isinstance(dataset, DatasetWithRatings):
        return dataset.ratings.fitted(dataset, stored)
    return replace(dataset, systems=with_scored_references(stored, dataset.systems)) if stored else dataset
