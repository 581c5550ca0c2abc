"""The parameter `confusion`, which narrows a slice to the examples where one word was taken for another."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

import numpy as np

from evalhub.analysis.selection import Filter, Selection
from evalhub.analysis.text_filters import escaped
from evalhub.analysis.word_errors.stored import StoredErrors
from evalhub.benchmarks.models import Run
from scoring.errors import InputError
from scoring.metric import Mask
from scoring.text.word_errors import DELETION, INSERTION, SUBSTITUTION, Confusion

PARAMETER = "confusion"


@dataclass(frozen=True)
class Choice:
    """A confusion in the outputs of any of `systems`. Without systems, in those of any system."""

    confusion: Confusion
    systems: tuple[str, ...] = ()

    @classmethod
    def parse(cls, value: str) -> Self:
        parts = [unquote(part) for part in value.split(":")]
        if len(parts) < 2 or parts[0] == parts[1]:
            raise InputError(
                f"A confusion should be like 'their:there', 'the:' for a deletion or ':um' for an insertion, "
                f"not {value!r}."
            )
        return cls(Confusion(*parts[:2]), tuple(filter(None, parts[2:])))

    def __str__(self) -> str:
        return ":".join(map(escaped, (*self.confusion, *self.systems)))

    def runs(self, selection: Selection) -> dict[str, Run]:
        return {system: selection.runs.get(system) for system in self.systems} or selection.runs.newest


def _mask(selection: Selection, value: str) -> Mask:
    choice = Choice.parse(value)
    stored = StoredErrors(selection.eval_set, choice.runs(selection))
    stored.require_all()
    mask = np.zeros(selection.eval_set.size, dtype=bool)
    for system in stored.ready:
        mask[stored.errors(system).positions_of(choice.confusion)] = True
    return mask


def _describe(value: str) -> str:
    choice = Choice.parse(value)
    reference, output = choice.confusion
    told = {
        SUBSTITUTION: f"“{reference}” replaced with “{output}”",
        INSERTION: f"“{output}” inserted",
        DELETION: f"“{reference}” deleted",
    }[choice.confusion.kind]
    return f"{told} by {' or '.join(choice.systems)}" if choice.systems else told


FILTER = Filter(
    PARAMETER,
    _mask,
    _describe,
    "`REFERENCE:OUTPUT[:SYSTEM…]`: only where WER counts this substitution. `the:` is a deletion, `:um` an insertion.",
)
