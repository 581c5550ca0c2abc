"""Systems' matrices as the cells of a table."""

from collections.abc import Collection, Container, Mapping
from dataclasses import replace

from evalhub.presentation.tables import Cell, mark_extremes
from scoring.metric import Measure, Statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.significance import compare


def axis_title(measure: Measure) -> str:
    return f"{measure.label} ({'higher' if measure.higher_is_better else 'lower'} is better)"


def score_cells(
    bootstrap: Bootstrap, measure: Measure, systems: Mapping[str, Statistics], partial: Container[str] = ()
) -> dict[str, Cell]:
    """One measure on one slice, for the systems that cover some of it, best and worst marked."""
    cells = {}
    for system, statistics in systems.items():
        if estimate := bootstrap.estimate(measure, statistics):
            cell = Cell(estimate.score, estimate.low, estimate.high, measure.decimals, partial=system in partial)
            cells[system] = replace(cell, covered=covered_in(bootstrap, statistics))
    return mark_rivals(cells, measure)


def covered_in(bootstrap: Bootstrap, statistics: Statistics) -> int | None:
    """How many examples of the slice a score rests on, if not on all."""
    covered = int((bootstrap.mask & statistics.covered).sum())
    return covered if covered < bootstrap.mask.sum() else None


def mark_rivals(cells: dict[str, Cell], measure: Measure) -> dict[str, Cell]:
    """Marks the best and the worst. A score on part of the slice is not held against scores on all of it."""
    rivals = {system: cell for system, cell in cells.items() if cell.covered is None} or cells
    return cells | dict(zip(rivals, mark_extremes(list(rivals.values()), measure.higher_is_better), strict=True))


def cells_with_ties(
    bootstrap: Bootstrap, measure: Measure, systems: Mapping[str, Statistics], partial: Container[str]
) -> dict[str, Cell]:
    """`score_cells`, also marking the systems that cannot be told from the best."""
    cells = score_cells(bootstrap, measure, systems, partial)
    leader = next((system for system, cell in cells.items() if cell.best), None)
    for system, cell in cells.items():
        if leader and not cell.best and not cell.partial:
            difference = compare(bootstrap, measure, systems[leader], systems[system])
            if difference and difference.is_tie:
                cells[system] = replace(cell, tied_with_best=True)
    return cells


def tested_against(
    baseline: str, cells: dict[str, Cell], bootstrap: Bootstrap, measure: Measure, systems: Mapping[str, Statistics]
) -> dict[str, Cell]:
    """The cells with their p-values, once the baseline has a score."""
    others = [system for system in cells if system != baseline] if baseline in cells else []
    differences = {system: compare(bootstrap, measure, systems[system], systems[baseline]) for system in others}
    return cells | {
        system: replace(cells[system], p_value=each.p_value) for system, each in differences.items() if each
    }


def baseline_note(baseline: str, partial: Collection[str]) -> str:
    note = f"A dagger marks a score that differs from that of {baseline}: a paired bootstrap gives p < 0.05."
    return f"{note} A partial run is tested on the examples that both cover." if partial else note
