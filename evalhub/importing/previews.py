"""What an upload holds and where it would go, in plain values for the upload page and REST. Nothing is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from evalhub.accounts.models import User
from evalhub.benchmarks.models import Task
from evalhub.benchmarks.slugs import make_slug
from evalhub.importing.checks import check_import
from evalhub.importing.logged_sets import fitted_to_task
from evalhub.importing.target_tasks import reused_task, sets_by_task_name
from scoring.data import Dataset, render
from scoring.evaluation.coverage import Coverage
from scoring.evaluation.unicode_forms import common_form, in_one_form, output_form
from scoring.formats.names import spelt_as
from scoring.metric import Gold
from scoring.outside.checks import are_empty
from scoring.text.logs.records import LoggedDataset

_ROWS = 5
_STREAMS_PER_ROLE = 6
_CELL_CHARACTERS = 300


@dataclass(frozen=True)
class Stream:
    role: str
    name: str
    # Of the first examples. `None` where a system has no output.
    texts: Sequence[str | None]


@dataclass(frozen=True)
class Destination:
    dataset: Dataset
    task_name: str
    # `None` for a task that would be made.
    task: Task | None
    is_new_set: bool = True


def shortened(text: str) -> str:
    return text if len(text) <= _CELL_CHARACTERS else f"{text[:_CELL_CHARACTERS]}…"


def first_rows(dataset: Dataset) -> list[Stream]:
    """The first examples, by column."""
    examples = dataset.examples[:_ROWS]

    def named(role: str, names: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Stream]:
        places = enumerate(names[:_STREAMS_PER_ROLE])
        return [Stream(role, name, [row[at] if at < len(row) else "" for row in rows]) for at, name in places]

    def if_filled(role: str, texts: Sequence[str]) -> list[Stream]:
        return [Stream(role, "", texts)] if any(texts) else []

    streams = [
        *if_filled("id", [str(each.facts.get("id", "")) for each in examples]),
        *named("medium", dataset.media_names, [[medium.name for medium in each.media] for each in examples]),
        *named("source", dataset.source_names, [each.sources for each in examples]),
        *named("reference", dataset.reference_names, [each.references for each in examples]),
        *if_filled("gold", ["\n".join(map(render, each.relations)) for each in examples]),
        *(
            Stream("output", system.name, [output.text if output else None for output in system.outputs[:_ROWS]])
            for system in dataset.systems[:_STREAMS_PER_ROLE]
            if not (system.scores and are_empty(system.outputs))
        ),
        *islice(_score_streams(dataset), _STREAMS_PER_ROLE),
        *if_filled("document", [each.document for each in examples]),
        *if_filled("tags", [", ".join(each.tags) for each in examples]),
    ]
    return [Stream(each.role, each.name, [text and shortened(text) for text in each.texts]) for each in streams]


def _score_streams(dataset: Dataset) -> Iterator[Stream]:
    for system in dataset.systems:
        for score in (score for score in system.scores if score.values):
            texts = ["" if value is None else f"{value:g}" for value in score.values[:_ROWS]]
            yield Stream("score", f"{score.name} of {system.name}", texts)


def as_stored(dataset: Dataset, task: Task | None) -> Dataset:
    """Logs take the name and the examples of the set that they join."""
    return fitted_to_task(task, [dataset])[0] if task and isinstance(dataset, LoggedDataset) else dataset


def partial_systems(dataset: Dataset) -> list[str]:
    answered = Coverage.of_outputs(dataset.kind, dataset.outputs_by_system).answered
    return [f"{system} ({mask.sum():,} of {len(mask):,})" for system, mask in answered.items()]


def warnings(dataset: Dataset, task: Task | None, joined: Dataset) -> list[str]:
    """Those of its reader, after the note that its scores will have if a file is in another Unicode form.

    `joined` is the set `as_stored`.
    """
    gold, systems = Gold(dataset.examples), dataset.outputs_by_system
    stored = dict(task.sets.live().values_list("slug", "unicode_form")) if task else {}
    form = stored.get(spelt_as(make_slug(dataset.name), stored), common_form(gold, systems.values()))
    notes = in_one_form(gold, form).notes({name: output_form(own) for name, own in systems.items()})
    return [*notes, *joined.warnings]


def destinations(
    *, task: Task | None, task_name: str, datasets: Sequence[Dataset], user: User, replace_references: bool
) -> list[Destination]:
    """Where each set would be stored. It refuses what storing would refuse. Without `task`, new ones would be made."""
    found = []
    by_name = {task.name: list(datasets)} if task else sets_by_task_name(task_name, datasets)
    for name, own in by_name.items():
        if target := task or reused_task(name=name, datasets=own, user=user):
            stored = check_import(task=target, datasets=own, replace_references=replace_references)
            found += [Destination(new, target.name, target, old is None) for new, old in zip(own, stored, strict=True)]
        else:
            found += [Destination(dataset, name, None) for dataset in own]
    return found
