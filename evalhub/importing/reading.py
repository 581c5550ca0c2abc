"""Reads what a door was handed, in view of the task or set that it is to be stored in. Nothing is stored here."""

from dataclasses import replace

from evalhub.accounts.models import User
from evalhub.benchmarks import access, submissions
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.benchmarks.set_updates import appender_of
from evalhub.importing.rating_files import for_storing, sets_with_ratings
from evalhub.importing.same_examples import fitted_to
from evalhub.importing.score_targets import Scorable
from scoring.data import Dataset, Example
from scoring.formats.inputs import ReadOptions
from scoring.formats.reading import Handed, Reading, Target, read
from scoring.formats.sources import holds_only_media, with_media_named_in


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

    def examples() -> list[Example]:
        stored = load_examples(eval_set).values()
        return list(map(task.get_kind().without_gold, stored) if is_hidden else stored)

    scorable = Scorable(eval_set, user, handed.score_system)
    target = Target(task.kind, eval_set.slug, examples, scorable.outputs, scorable.references)
    # Ratings are an import into the task. Only on the command line do they come this way.
    reading = read_to_store(replace(handed, score_system=scorable.system), options, target, None if user else task)
    reading = replace(reading, scores=scorable.pinned(reading.scores))
    if (files := [*handed.gold, *handed.sources]) and reading.sets and not reading.sets[0].systems:
        reading = replace(reading, sets=[fitted_to(eval_set, reading.sets[0], files[0].name)])
    if is_hidden:
        submissions.require_whole(reading.systems)
        # A reader's warnings may come from comparing the file with the hidden gold.
        return replace(reading, systems=[replace(system, warnings=[]) for system in reading.systems])
    return reading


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
