"""Joins a set that was made of logs to a stored one, which keeps its examples, their order and its scales."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scoring.data import Dataset, Example, parts_of
from scoring.errors import InputError
from scoring.outside.percentages import SHARES
from scoring.text.logs.placing import answers_of, differences, id_of, placed
from scoring.text.logs.records import INPUT, LoggedDataset
from scoring.text.logs.shares import rescaled
from scoring.text.unordered import Places, at_places

_ADVICE = "Store the logs as a set of another name (--set), or in another task."


def examples_beyond(dataset: LoggedDataset, stored: Sequence[Example], name: str) -> int:
    """How many of its examples the stored set `name` lacks. Logs of other questions than that set's are refused."""
    pairs = [
        (old, dataset.examples[at]) for old, at in zip(stored, _places(dataset, stored), strict=True) if at is not None
    ]
    file = next(iter(dataset.formats), dataset.name)
    if not pairs:
        raise InputError(f"has no example with an id that the stored set {name!r} has. {_ADVICE}", file=file)
    for old, new in pairs:
        if not _has_same_input(old, new):
            cause = f"has another input for the example {id_of(new)} than the stored set {name!r}. {_ADVICE}"
            raise InputError(cause, file=file)
    return len(dataset.examples) - len({id_of(new) for _, new in pairs})


def onto_stored(dataset: LoggedDataset, stored: Sequence[Example], shares: Mapping[str, bool], name: str) -> Dataset:
    """Only the systems and tags of `dataset`. `shares` and `name` are the stored set's."""
    if beyond := examples_beyond(dataset, stored, name):
        cause = (
            f"has {len(dataset.examples):,} examples, of which the stored set {name!r} lacks {beyond:,}, so the scores "
            "here would not be those that the harness reported. Run it on the set's examples alone, or have a "
            "manager add the logs to the task as a new set."
        )
        raise InputError(cause, file=next(iter(dataset.formats), dataset.name))
    places = _places(dataset, stored)
    # The systems may have been renamed since they were read.
    asked = {
        each.name: at_places(own, places) for each, own in zip(dataset.systems, dataset.asked.values(), strict=True)
    }
    # What counts now is how the logs differ from the stored set, and not from each other.
    outdated = differences(dataset.asked, dataset.examples)
    systems, warnings = [], [*(each for each in dataset.warnings if each not in outdated), *differences(asked, stored)]
    for system in dataset.systems:
        scores = [rescaled(score, dataset.report[SHARES], shares) for score in system.scores]
        systems.append(placed(replace(system, scores=scores), places, asked[system.name], stored))
    examples = [Example(tags=new.tags if new else ()) for new in at_places(dataset.examples, places)]
    joining = replace(dataset, examples=examples, systems=systems, warnings=warnings)
    return Dataset(**parts_of(replace(joining, source_names=(), reference_names=(), report={})))


def _places(dataset: LoggedDataset, stored: Sequence[Example]) -> Places:
    by_id = {id_of(example): at for at, example in enumerate(dataset.examples)}
    return [by_id.get(str(example.facts.get("id", at))) for at, example in enumerate(stored)]


def _has_same_input(old: Example, new: Example) -> bool:
    """A stored set that was not made of logs has only its texts to go by."""
    if INPUT in old.facts:
        return bool(old.facts[INPUT] == new.facts[INPUT])
    if texts := [text.strip() for text in old.sources if text.strip()]:
        return any(text in asked for text in texts for asked in new.sources)
    return not answers_of(old).isdisjoint(answers_of(new))
