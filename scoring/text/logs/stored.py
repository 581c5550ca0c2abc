"""Joins a set that was made of logs to a stored one, which keeps its examples, their order and its scales."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from scoring.data import Dataset, Example, SystemOutputs, parts_of
from scoring.errors import InputError
from scoring.text.logs.placing import answers_of, at_places, differences, id_of, placed
from scoring.text.logs.records import INPUT, SHARES, LoggedDataset
from scoring.text.logs.shares import rescaled

_ADVICE = "Store the logs under another name (--set), or in another task."


def onto_stored(dataset: LoggedDataset, stored: Sequence[Example], shares: Mapping[str, bool], name: str) -> Dataset:
    """Only the systems and tags of `dataset`. `shares` and `name` are the stored set's."""
    by_id = {id_of(example): at for at, example in enumerate(dataset.examples)}
    places = [by_id.get(str(example.facts.get("id", at))) for at, example in enumerate(stored)]
    given = at_places(dataset.examples, places)
    for old, new in zip(stored, given, strict=True):
        if new and not _has_same_input(old, new):
            cause = f"has another input for the example {id_of(new)} than the stored set {name!r}. {_ADVICE}"
            raise InputError(cause, file=next(iter(dataset.formats), dataset.name))
    # The systems may have been renamed since they were read.
    asked = {
        each.name: at_places(own, places) for each, own in zip(dataset.systems, dataset.asked.values(), strict=True)
    }
    # What counts now is how the logs differ from the stored set, and not from each other.
    outdated = differences(dataset.asked, dataset.examples)
    systems, warnings = [], [*(each for each in dataset.warnings if each not in outdated), *differences(asked, stored)]
    for system in dataset.systems:
        scores = [rescaled(score, dataset.report[SHARES], shares) for score in system.scores]
        joined = placed(replace(system, scores=scores), places, asked[system.name], stored)
        if left_out := _answered(system) - _answered(joined):
            if not _answered(joined):
                cause = f"has no output of {system.name} for any example of the stored set {name!r}. {_ADVICE}"
                raise InputError(cause, file=dataset.name)
            joined.scores = [score for score in joined.scores if score.whole is None]
            warnings.append(
                f"{system.name}: {left_out:,} of its {_answered(system):,} examples are not in the stored set {name!r} "
                f"and are left out, so its scores are not those that its harness reported. A set cannot grow. {_ADVICE}"
            )
        systems.append(joined)
    examples = [Example(tags=new.tags if new else ()) for new in given]
    joining = replace(dataset, examples=examples, systems=systems, warnings=warnings)
    return Dataset(**parts_of(replace(joining, source_names=(), reference_names=(), report={})))


def _answered(system: SystemOutputs) -> int:
    return sum(output is not None for output in system.outputs)


def _has_same_input(old: Example, new: Example) -> bool:
    """A stored set that was not made of logs has only its texts to go by."""
    if INPUT in old.facts:
        return bool(old.facts[INPUT] == new.facts[INPUT])
    if texts := [text.strip() for text in old.sources if text.strip()]:
        return any(text in asked for text in texts for asked in new.sources)
    return not answers_of(old).isdisjoint(answers_of(new))
