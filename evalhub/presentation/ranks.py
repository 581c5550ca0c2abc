"""A ranking as the cells and ranks of a table."""

from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from evalhub.presentation.scores import mark_rivals
from evalhub.presentation.tables import Cell, Rank
from scoring.stats.autorank import AUTORANK, AutoRank
from scoring.stats.significance import MeanScores

if TYPE_CHECKING:
    from scoring.stats.rankings import Ranking


def ranks_of(ranking: "Ranking") -> dict[str, Rank]:
    """Best first."""
    return {
        system: Rank(own.best_rank, own.worst_rank, ranking.clusters[system], own.tied_with) if own else Rank()
        for system in ranking.estimates
        for own in [ranking.standings.get(system)]
    }


def ranked_cells(ranking: "Ranking") -> dict[str, Cell]:
    """With the best, the worst, and the ties with the best marked."""
    measure, leader = ranking.measure, ranking.standings.get(next(iter(ranking.estimates), ""))
    cells = {name: Cell(own.score, own.low, own.high, measure.decimals) for name, own in ranking.estimates.items()}
    cells = mark_rivals(cells, measure)
    tied = leader.tied_with if leader and any(cell.best for cell in cells.values()) else ()
    return {name: replace(cell, tied_with_best=name in tied and not cell.best) for name, cell in cells.items()}


def autorank_cells(autorank: AutoRank, baseline: str = "", among: Collection[str] = ()) -> dict[str, Cell]:
    """Each system is tested only against the best and the baseline, so this is quick enough for every tag."""
    mean = MeanScores([autorank])
    estimates = {system: mean.estimate(system) for system in mean.scores if not among or system in among}
    cells = mark_rivals({name: Cell(own.score, own.low, own.high) for name, own in estimates.items() if own}, AUTORANK)
    leader = next((system for system, cell in cells.items() if cell.best), "")
    for system, cell in cells.items():
        behind = None if cell.best else mean.difference(leader, system)
        tested = None if system == baseline else mean.difference(system, baseline)
        p_value = tested.p_value if tested else None
        cells[system] = replace(cell, tied_with_best=bool(behind and behind.is_tie), p_value=p_value)
    return cells
