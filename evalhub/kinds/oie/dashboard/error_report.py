"""Error classes per system, and what each costs. A table counts either suggestions or people's labels, never both."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Selection
from evalhub.benchmarks import access
from evalhub.kinds.oie.dashboard import confirmed_errors
from evalhub.kinds.oie.dashboard.error_counts import ErrorCounts
from evalhub.kinds.oie.dashboard.grids import Grid
from evalhub.kinds.oie.dashboard.scores import count_cell, totals_of
from evalhub.kinds.oie.filters import SIDES, class_name
from evalhub.kinds.oie.strategies import chosen_strategy
from evalhub.presentation.tables import Cell, Column
from scoring.errors import InputError
from scoring.oie import counts
from scoring.oie.matching import STRATEGIES
from scoring.oie.suggestions import CLASSES, GOLD_CLASSES, SYSTEM_CLASSES

_USUAL = {*(("false", slug) for slug in SYSTEM_CLASSES), *(("missed", slug) for slug in GOLD_CLASSES)}


@dataclass(frozen=True)
class ClassSource:
    tally: Callable[[Selection], ErrorCounts]
    right: Right


def _suggested(selection: Selection) -> ErrorCounts:
    strategy = chosen_strategy(selection)
    if strategy not in STRATEGIES:
        return ErrorCounts(
            {}, {}, "The rules suggest no classes under this strategy, so only people's labels can be counted."
        )
    errors: dict[str, Counter[tuple[str, str]]] = {}
    for system, totals in totals_of(selection, strategy).items():
        errors[system] = Counter()
        for slug in CLASSES:
            for side, count in zip(SIDES, counts.class_counts(totals, slug), strict=True):
                errors[system][side, slug] = int(count)
    note = "Rules suggest one class for every error. People's labels do not change these counts."
    return ErrorCounts({slug: class_name(slug).capitalize() for slug in CLASSES}, errors, note)


# Each is also the name of the filter that opens its sentences.
CLASS_SOURCES = {
    "suggested": ClassSource(_suggested, Right.BROWSE),
    "confirmed": ClassSource(confirmed_errors.tally, Right.LABEL),
}


class ErrorReport:
    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.strategy = chosen_strategy(selection)
        self.source = selection.get("classes") or "suggested"
        if self.source not in CLASS_SOURCES:
            raise InputError(f"Classes can be {' or '.join(CLASS_SOURCES)}, not {self.source!r}.")
        access.require(selection.user, selection.eval_set.task, CLASS_SOURCES[self.source].right)
        self.tally = CLASS_SOURCES[self.source].tally(selection)

    @property
    def is_empty(self) -> bool:
        return not any(errors.total() for errors in self.tally.errors.values())

    def _cell(self, system: str, count: int, what: str) -> Cell:
        return count_cell(self.selection, count, system, self.strategy, self.source, what)

    def count_grid(self) -> Grid:
        occurring = _USUAL | {place for errors in self.tally.errors.values() for place in +errors}
        places = [(side, slug) for side in SIDES for slug in self.tally.classes if (side, slug) in occurring]
        cells = {
            f"{side}.{slug}": {
                system: self._cell(system, errors[side, slug], f"{side}.{slug}")
                for system, errors in self.tally.errors.items()
            }
            for side, slug in places
        }
        return Grid(
            "errors",
            f"{self.source.capitalize()} error classes, {self.strategy} matching",
            list(self.tally.errors),
            [Column(f"{side}.{slug}", f"{side.capitalize()}: {self.tally.classes[slug]}") for side, slug in places],
            cells,
            "False tuples and missed gold relations are counted apart, since one boundary error often shows as both.",
        )

    def impact_grid(self, beta: int = 1) -> Grid:
        cells: dict[str, dict[str, Cell]] = {"now": {}, **{f"without_{slug}": {} for slug in self.tally.classes}}
        for system, totals in totals_of(self.selection, self.strategy).items():
            behind = self.selection.url("examples", systems=system, strategy=self.strategy)
            cells["now"][system] = Cell(float(counts.f_score(totals, beta)), href=behind)
            for slug in self.tally.classes:
                false, missed = (self.tally.errors[system][side, slug] for side in SIDES)
                mended = float(counts.f_score_mended(totals, false, missed, beta))
                cell = replace(self._cell(system, false + missed, slug), value=mended, decimals=2)
                cells[f"without_{slug}"][system] = cell
        without = [Column(f"without_{slug}", f"Without {name.lower()}") for slug, name in self.tally.classes.items()]
        return Grid(
            "impact",
            f"Impact of {self.source} classes on {self.strategy} F{beta}",
            list(cells["now"]),
            [Column("now", f"F{beta} now"), *without],
            cells,
            f"The F{beta} that a system would reach if its false tuples of a class were gone and its missed relations "
            "of that class were found.",
        )
