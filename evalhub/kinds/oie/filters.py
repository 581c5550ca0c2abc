"""Slices by what became of the tuples. All of them read stored counts, under the chosen strategy."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from evalhub.analysis.selection import Filter, Selection
from evalhub.kinds.oie.strategies import checked_strategy, chosen_strategy, latest_counts
from scoring.errors import InputError
from scoring.metric import Mask
from scoring.oie import counts
from scoring.oie.matching import STRATEGIES
from scoring.oie.suggestions import CLASSES

OUTCOMES = {"correct": "Correct tuples", "false": "False tuples", "missed": "Missed relations"}
SIDES = ("false", "missed")


def class_name(slug: str) -> str:
    return slug.replace("_", " ")


class ErrorChoice(NamedTuple):
    """A filter's value, `[false.|missed.]CLASS[:SYSTEM]`."""

    sides: tuple[str, ...]
    error_class: str
    system: str

    @classmethod
    def parse(cls, value: str) -> "ErrorChoice":
        what, _, system = value.partition(":")
        side, _, error_class = what.partition(".")
        return cls((side,), error_class, system) if side in SIDES and error_class else cls(SIDES, what, system)

    def __str__(self) -> str:
        side = f" ({OUTCOMES[self.sides[0]].lower()})" if len(self.sides) == 1 else ""
        system = f" of {self.system}" if self.system else ""
        return class_name(self.error_class) + side + system


def _any(selection: Selection, masks: Iterable[Mask]) -> Mask:
    return np.any([np.zeros(selection.eval_set.size, dtype=bool), *masks], axis=0)


def _strategy(selection: Selection, name: str) -> Mask:
    """It keeps every example. It is a filter only so that links carry it along with the filters that depend on it."""
    checked_strategy(selection.eval_set, name)
    return np.ones(selection.eval_set.size, dtype=bool)


def _outcome(selection: Selection, value: str) -> Mask:
    outcome, _, system = value.partition(":")
    if outcome not in OUTCOMES:
        raise InputError(f"There is no outcome named {outcome!r}. Choose from: {', '.join(OUTCOMES)}.")
    column = counts.COLUMNS.index(outcome)
    return _any(selection, (each.covered & (each.rows[:, column] > 0) for each in latest_counts(selection, system)))


def _describe_outcome(value: str) -> str:
    outcome, _, system = value.partition(":")
    return f"{OUTCOMES[outcome]} of {system}" if system else OUTCOMES[outcome]


def _suggested(selection: Selection, value: str) -> Mask:
    wanted = ErrorChoice.parse(value)
    if chosen_strategy(selection) not in STRATEGIES:
        raise InputError(f"Classes are suggested only under these strategies: {', '.join(STRATEGIES)}.")
    if wanted.error_class not in CLASSES:
        raise InputError(f"No rule suggests the class {wanted.error_class!r}. Choose from: {', '.join(CLASSES)}.")
    masks = (
        each.covered & (counts.class_counts(each.rows, wanted.error_class)[SIDES.index(side)] > 0)
        for each in latest_counts(selection, wanted.system)
        for side in wanted.sides
    )
    return _any(selection, masks)


def _found_and_missed(selection: Selection, value: str) -> Mask:
    """`found_by` and `missed_by` must both hold for the same gold relation."""
    names = [selection.getlist(parameter) for parameter in ("found_by", "missed_by")]
    finders, missers = ([each for name in side for each in latest_counts(selection, name)] for side in names)
    all_scored = len(finders + missers) == sum(map(len, names))
    return _any(selection, [counts.found_and_missed(finders, missers)] if all_scored else [])


FILTERS = [
    Filter(
        "strategy",
        _strategy,
        lambda name: f"Strategy: {name}",
        "Open IE: `exact`, `containment`, `relaxed` or `benchie`. By default the last that the set has.",
    ),
    Filter(
        "outcome",
        _outcome,
        _describe_outcome,
        "Open IE: sentences with a `correct`, `false` or `missed` tuple, of any system or of `:SYSTEM`.",
    ),
    Filter(
        "suggested",
        _suggested,
        lambda value: f"Suggested: {ErrorChoice.parse(value)}",
        "Open IE: sentences with an error of a suggested class, as `[false.|missed.]CLASS[:SYSTEM]`.",
    ),
    Filter(
        "found_by",
        _found_and_missed,
        lambda system: f"Found by {system}",
        "Open IE: sentences with a gold relation that this system finds, and those in `missed_by` miss.",
    ),
    Filter("missed_by", _found_and_missed, lambda system: f"Missed by {system}", "Open IE: see `found_by`."),
]
