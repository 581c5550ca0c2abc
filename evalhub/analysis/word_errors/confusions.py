"""The commonest substitutions, insertions and deletions of a slice, for each system."""

from collections import Counter
from dataclasses import dataclass
from heapq import nsmallest

import numpy as np
from django.utils.functional import cached_property

from evalhub.analysis.selection import Selection
from evalhub.analysis.statistics import pick_table
from evalhub.analysis.word_errors.choice import PARAMETER, Choice
from evalhub.analysis.word_errors.stored import StoredErrors
from evalhub.benchmarks.caching import cached
from evalhub.presentation.listings import Linked, Listing, count_cell
from evalhub.presentation.tables import Cell, Column, Table, split_rows
from evalhub.presentation.word_errors import unit_name, visible
from scoring.errors import InputError
from scoring.text.word_errors import DELETION, ERROR_KINDS, INSERTION, SUBSTITUTION, Confusion

LIMITS = (10, 25, 50, 100, 200)
DEFAULT_LIMIT = 25

_REFERENCE, _OUTPUT = Column("reference", "Reference"), Column("output", "Output")
_SIDES = {SUBSTITUTION: [_REFERENCE, _OUTPUT], INSERTION: [_OUTPUT], DELETION: [_REFERENCE]}


@dataclass(frozen=True)
class Common:
    confusion: Confusion
    # How many examples have it, and how often each system has it.
    examples: int
    systems: dict[str, int]

    @property
    def count(self) -> int:
        return sum(self.systems.values())


@dataclass(frozen=True)
class Totals:
    reference_length: int
    errors: dict[str, int]


@dataclass(frozen=True)
class Counted:
    totals: dict[str, Totals]
    # By kind of error, the commonest first.
    commonest: dict[str, list[Common]]


class Confusions:
    """It counts the chosen systems that the workers are done with."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.stored = StoredErrors(selection.eval_set, selection.results.runs)
        asked = selection.get("limit") or str(DEFAULT_LIMIT)
        if not (asked.isdecimal() and len(asked) < 10 and 0 < int(asked) <= LIMITS[-1]):
            raise InputError(f"The limit must be a whole number from 1 to {LIMITS[-1]}, not {asked!r}.")
        self.limit = int(asked)

    @cached_property
    def counted(self) -> Counted:
        return cached(("confusions", self.stored.stamp, self.selection.mask_digest, self.limit), self._count)

    def _count(self) -> Counted:
        mask = self.selection.mask
        runs = {system: self.stored.errors(system) for system in self.stored.ready}
        counts = {system: errors.confusions(mask) for system, errors in runs.items()}
        together: dict[str, Counter[Confusion]] = {kind: Counter() for kind in ERROR_KINDS}
        totals = {}
        for system, own in counts.items():
            totals[system] = Totals(int(runs[system].reference_lengths[mask].sum()), dict.fromkeys(ERROR_KINDS, 0))
            for confusion, count in own.items():
                together[confusion.kind][confusion] += count
                totals[system].errors[confusion.kind] += count

        def common(confusion: Confusion) -> Common:
            positions = np.unique(np.concatenate([errors.positions_of(confusion) for errors in runs.values()]))
            return Common(confusion, int(mask[positions].sum()), {name: own[confusion] for name, own in counts.items()})

        def commonest(found: Counter[Confusion]) -> list[Common]:
            return list(map(common, nsmallest(self.limit, found, lambda each: (-found[each], each))))

        return Counted(totals, {kind: commonest(found) for kind, found in together.items()})

    def href(self, confusion: Confusion, system: str = "") -> str:
        """The examples of the slice where this system has it, or else any of the chosen ones."""
        selection = self.selection
        choice = Choice(confusion, (system,) if system else tuple(selection.chosen_systems))
        return selection.url("examples", confusion=[*selection.getlist(PARAMETER), str(choice)])

    @property
    def unit(self) -> str:
        return unit_name(self.stored.metric)

    @property
    def totals(self) -> Listing:
        columns = [
            Column("system", "System"),
            *(Column(f"{kind}s", f"{kind.capitalize()}s") for kind in ERROR_KINDS),
            Column("reference_length", f"Reference {self.unit}s"),
        ]
        rows: list[tuple[bool, list[str | Cell]]] = [
            (system in self.selection.partial, [system, *map(count_cell, [*own.errors.values(), own.reference_length])])
            for system, own in self.counted.totals.items()
        ]
        return Listing("totals", "All errors", split_rows(columns, rows))

    @property
    def _count_columns(self) -> list[Column]:
        systems = [
            Column(f"count:{system}", f"{system} (partial)" if system in self.selection.partial else system)
            for system in self.stored.ready
        ]
        return [Column("count", "Count"), Column("examples", "Examples"), *(systems if len(systems) > 1 else ())]

    def _count_cells(self, common: Common) -> list[Cell]:
        systems = [count_cell(count, self.href(common.confusion, name)) for name, count in common.systems.items()]
        together = [count_cell(each, self.href(common.confusion)) for each in (common.count, common.examples)]
        return [*together, *(systems if len(systems) > 1 else ())]

    def _listing(self, kind: str) -> Listing:
        rows: list[list[str | Cell]] = [
            [
                *(Linked(visible(word), self.href(common.confusion)) for word in common.confusion if word),
                *self._count_cells(common),
            ]
            for common in self.counted.commonest[kind]
        ]
        return Listing(f"{kind}s", f"{kind.capitalize()}s", Table([*_SIDES[kind], *self._count_columns], rows))

    @cached_property
    def listings(self) -> list[Listing]:
        return [self._listing(kind) for kind in ERROR_KINDS]

    def table(self) -> Table:
        """All three kinds in one, unless `table` names one of them or the totals."""
        rows: list[list[str | Cell]] = [
            [kind, *map(visible, common.confusion), *self._count_cells(common)]
            for kind, commonest in self.counted.commonest.items()
            for common in commonest
        ]
        whole = Table([Column("error", "Error"), _REFERENCE, _OUTPUT, *self._count_columns], rows)
        return pick_table(self.selection, [Listing("all", "Confusions", whole), *self.listings, self.totals])
