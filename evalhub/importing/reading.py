"""Reads what a door was handed, in view of the task or set that it is to be stored in. Nothing is stored here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from evalhub.accounts.models import User
from evalhub.benchmarks import access, submissions
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.benchmarks.set_updates import appender_of
from evalhub.importing.logged_sets import as_outputs
from evalhub.importing.rating_files import for_storing, sets_with_ratings
from evalhub.importing.same_examples import fitted_to
from evalhub.importing.score_targets import Scorable
from scoring.data import Dataset, Example, SystemOutputs
from scoring.errors import InputError
from scoring.formats.inputs import ReadOptions
from scoring.formats.output_lists import read_list
from scoring.formats.reading import Handed, Reading, Target, read
from scoring.formats.run_notes import Note
from scoring.formats.sources import holds_only_media, with_media_named_in
from scoring.text.logs.records import HARNESS


def read_to_store(
    handed: Handed, options: ReadOptions, onto: Target | None = None, task: Task | None = None
) -> Reading:
    """With `task`, a file of ratings may join its stored sets."""
    if rated := sets_with_ratings(task, handed, options):
        return Reading(rated)
    reading = read(handed, options, onto)
    named_in = task if handed.set_name else None
    return replace(reading, sets=[for_storing(dataset, options, named_in) for dataset in reading.sets])


def read_for_set(eval_set: EvalSet, handed: Handed, options: ReadOptions, user: User | None) -> Reading:
    """Outputs are matched with the set's examples, as far as `user` may see them. To a log, files are a batch."""
    task, is_hidden = eval_set.task, access.hides_gold(user, eval_set)
    if appender_of(task):
        named = replace(handed, set_name=eval_set.slug) if handed.is_only_outputs else handed
        return read_to_store(named, options, Target(task.kind))

    if eval_set.media_names and not is_hidden and any(map(holds_only_media, handed.sources)):
        return _with_named_media(eval_set, handed, options)

    if handed.is_only_outputs and HARNESS in eval_set.report:
        # It picks one of the tasks that the logs have. A set's name may have its size after its task's.
        handed = replace(handed, set_name=handed.set_name.removesuffix(f"-{eval_set.size}"))
    examples = partial(_seen_examples, eval_set, is_hidden)
    scorable = Scorable(eval_set, user, handed.score_system)
    target = Target(task.kind, eval_set.slug, examples, scorable.outputs, scorable.references)
    # Ratings are an import into the task. Only on the command line do they come this way.
    reading = read_to_store(replace(handed, score_system=scorable.system), options, target, None if user else task)
    reading = replace(reading, scores=scorable.pinned(reading.scores))
    if handed.is_only_outputs:
        reading = as_outputs(eval_set, reading, user)
    if (files := [*handed.gold, *handed.sources]) and reading.sets and not reading.sets[0].systems:
        reading = replace(reading, sets=[fitted_to(eval_set, reading.sets[0], files[0].name)])
    return _for_hidden_gold(reading) if is_hidden else reading


def read_list_for_set(eval_set: EvalSet, system: str, outputs: Sequence[Any], user: User) -> Reading:
    """As `read_for_set`, for a JSON value per example."""
    is_hidden = access.hides_gold(user, eval_set)
    reading = Reading(systems=[read_list(eval_set.task.kind, system, outputs, _seen_examples(eval_set, is_hidden))])
    return _for_hidden_gold(reading) if is_hidden else reading


def with_notes(eval_set: EvalSet, reading: Reading, notes: Mapping[str, Note]) -> Reading:
    if not notes:
        return reading
    if appender_of(eval_set.task):
        raise InputError("The outputs in a log go on growing, so they cannot have notes.")

    def noted(systems: Sequence[SystemOutputs]) -> list[SystemOutputs]:
        return [replace(system, notes=dict(notes)) for system in systems]

    sets = [replace(dataset, systems=noted(dataset.systems)) for dataset in reading.sets]
    return replace(reading, sets=sets, systems=noted(reading.systems))


def _seen_examples(eval_set: EvalSet, is_hidden: bool) -> list[Example]:
    stored = load_examples(eval_set).values()
    return list(map(eval_set.task.get_kind().without_gold, stored) if is_hidden else stored)


def _for_hidden_gold(reading: Reading) -> Reading:
    submissions.require_whole(reading.systems)
    # A reader's warnings may come from comparing the file with the hidden gold.
    return replace(reading, systems=[replace(system, warnings=[]) for system in reading.systems])


def _with_named_media(eval_set: EvalSet, handed: Handed, options: ReadOptions) -> Reading:
    """Media that come without a list of their names are those that the stored set names."""
    media = [file for file in handed.sources if holds_only_media(file)]
    rest = replace(handed, sources=[file for file in handed.sources if file not in media])
    stored, onto = list(load_examples(eval_set).values()), Target(eval_set.task.kind)
    dataset = Dataset(eval_set.slug, onto.kind, [Example(facts=each.facts) for each in stored])
    if rest.gold or rest.sources or rest.predictions or rest.tags:
        (dataset,) = read_to_store(rest, options, onto).sets
        if dataset.media_names or len(dataset.examples) != len(stored):
            return read_to_store(handed, options, onto)
    return Reading([with_media_named_in(dataset, stored, eval_set.media_names, media)])
