"""The logs of a harness join a stored set by the ids of its examples, whatever their order and number."""

from collections.abc import Sequence
from dataclasses import replace

from evalhub.accounts.models import User
from evalhub.benchmarks import access, submissions
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.benchmarks.slugs import make_slug
from evalhub.importing.stored_names import with_stored_names
from scoring.data import Dataset, Example
from scoring.errors import InputError
from scoring.formats.names import name_key
from scoring.formats.reading import Reading
from scoring.outside.metrics.outside import SELF_REPORTED
from scoring.outside.percentages import SHARES
from scoring.text.logs.records import HARNESS, LoggedDataset
from scoring.text.logs.stored import examples_beyond, onto_stored
from scoring.text.unordered import UnorderedDataset


def fitted_to_task(task: Task, datasets: Sequence[Dataset]) -> list[Dataset]:
    """With the task's spelling of their names, and those from logs in the order of the sets that they join."""

    def fitted(dataset: Dataset) -> Dataset:
        if not isinstance(dataset, LoggedDataset | UnorderedDataset) or dataset.kind != task.kind:
            return dataset
        if isinstance(dataset, LoggedDataset):
            return _logs_in(task, dataset)
        eval_set = task.sets.filter(ready=True, slug=make_slug(dataset.name)).first()
        return dataset.in_order_of(_examples(eval_set)) if eval_set else dataset

    return list(map(fitted, with_stored_names(task, [_named_for(task, each) for each in datasets])))


def as_outputs(eval_set: EvalSet, reading: Reading, user: User | None) -> Reading:
    """For logs that were given as the outputs of systems. Of several tasks, the one that the set is named after."""
    logged = [each for each in reading.sets if isinstance(each, LoggedDataset)]
    if not logged:
        return reading
    own = [each for each in logged if _is_for(eval_set, each.task) or _is_for(eval_set, each.long_name)] or logged
    if len(own) > 1:
        names = ", ".join(each.name for each in own)
        raise InputError(f"The logs are of several tasks ({names}). Give only those for the set {eval_set.slug!r}.")
    stored = _examples(eval_set)
    if access.hides_gold(user, eval_set):
        # The digest of an input covers its answer, so a refusal would say whether a guess at the answer was right.
        stored = list(map(eval_set.task.get_kind().without_gold, stored))
    joined = onto_stored(own[0], stored, eval_set.report.get(SHARES, {}), eval_set.slug)
    # In a benchmark, the harness's names for its scores belong to the organisers.
    mark = SELF_REPORTED if submissions.rules_apply(user, eval_set) else ""
    first, *others = (
        replace(system, warnings=[], scores=[replace(score, name=score.name + mark) for score in system.scores])
        for system in joined.systems
    )
    return Reading(systems=[replace(first, warnings=joined.warnings, formats=joined.formats), *others])


def _logs_in(task: Task, dataset: LoggedDataset) -> Dataset:
    """They join the smallest set of their name that has all their examples, or else make a new one."""
    sets = task.sets.filter(ready=True).order_by("archived", "size")
    if not (named := [each for each in sets if _is_for(each, dataset.name)]):
        return dataset
    for eval_set in named:
        if not examples_beyond(dataset, stored := _examples(eval_set), eval_set.slug):
            joined = onto_stored(dataset, stored, eval_set.report.get(SHARES, {}), eval_set.slug)
            return joined if _key(dataset.name) == name_key(eval_set.slug) else replace(joined, name=eval_set.slug)
    name, largest = f"{dataset.name}-{len(dataset.examples)}", max(named, key=lambda each: each.size)
    cause = f"has examples that the stored set {largest.slug!r} lacks"
    if any(each.hidden_references for each in named) and not task.hide_new_references:
        advice = "Its references are hidden. Store the logs as a set of another name (--set), and hide those too."
        raise InputError(f"{cause}. {advice}", file=dataset.name)
    if any(name_key(each.slug) == _key(name) for each in sets):
        raise InputError(f"{cause}. Store the logs as a set of another name (--set).", file=dataset.name)
    warning = (
        f"The stored set {largest.slug!r} lacks some examples of these logs, so they become a set of their own, "
        f"{make_slug(name)!r}. If {largest.slug!r} was only a trial, archive it in the admin."
    )
    return replace(dataset, name=name, warnings=[warning, *dataset.warnings])


def _is_for(eval_set: EvalSet, name: str) -> bool:
    return name_key(eval_set.slug) in (_key(name), _key(f"{name}-{eval_set.size}"))


def _named_for(task: Task, dataset: Dataset) -> Dataset:
    """Each harness keeps to its own set, whether their logs come together or one after the other."""
    if not isinstance(dataset, LoggedDataset) or dataset.name not in (dataset.task, dataset.long_name):
        return dataset
    stored = task.sets.filter(ready=True).values_list("slug", f"report__{HARNESS}")
    harnesses = {name_key(slug): harness for slug, harness in stored}
    if _key(dataset.long_name) in harnesses:
        return replace(dataset, name=dataset.long_name)
    if other := harnesses.get(_key(dataset.task)):
        return replace(dataset, name=dataset.task if other == dataset.report[HARNESS] else dataset.long_name)
    return dataset


def _key(name: str) -> str:
    return name_key(make_slug(name))


def _examples(eval_set: EvalSet) -> list[Example]:
    return list(load_examples(eval_set).values())
