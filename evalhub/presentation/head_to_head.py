"""Every pair of ranked systems: the difference of their scores, and whether it is significant."""

from dataclasses import dataclass, field
from typing import Any

from evalhub.presentation.standings import Standings
from evalhub.presentation.tables import Cell, Column, Table, cluster_starts
from scoring.stats.significance import Difference

_READING = (
    "A cell is its row's score minus its column's, on the examples that both cover. A dagger marks p < 0.05 in a "
    "paired bootstrap, with no correction for the number of pairs."
)


@dataclass(frozen=True)
class Pair:
    """a minus b. Two systems that share no example have no value."""

    a: str
    b: str
    cell: Cell
    # The one that is significantly better, if either is.
    better: str


@dataclass(frozen=True)
class HeadToHead:
    standings: Standings
    # The tests so far. Each serves its pair in both orders.
    _tested: dict[tuple[str, str], Difference | None] = field(default_factory=dict, init=False, compare=False)

    @property
    def systems(self) -> list[str]:
        return list(self.standings.ranking.estimates)

    def _difference(self, a: str, b: str) -> Difference | None:
        if mirrored := self._tested.get((b, a)):
            return mirrored.reversed()
        found = self._tested[a, b] = self.standings.ranking.differences.get((a, b))
        return found

    def pair(self, a: str, b: str) -> Pair:
        ranking = self.standings.ranking
        found, decimals = self._difference(a, b), ranking.measure.decimals
        if found is None:
            return Pair(a, b, Cell(), "")
        better = a if (a, b) in ranking.wins else b if (b, a) in ranking.wins else ""
        delta = round(found.delta, decimals) if self.standings.is_rounded else found.delta
        cell = Cell(delta, found.low, found.high, decimals, p_value=found.p_value, significant=bool(better))
        return Pair(a, b, cell, better)

    @property
    def pairs(self) -> list[Pair]:
        """In both orders."""
        return [self.pair(a, b) for a in self.systems for b in self.systems if a != b]

    def table(self, *, brief: bool) -> Table:
        """A `brief` one is the matrix for readers, with numbers for the systems' names above its columns."""
        return self._matrix() if brief else self._list()

    def _matrix(self) -> Table:
        numbered = list(enumerate(self.systems, 1))
        columns = [Column("number", ""), Column("system", "System"), *(Column(b, str(at)) for at, b in numbered)]
        rows: list[list[str | Cell]] = []
        for at, a in numbered:
            cells = [self.pair(a, b).cell for b in self.systems]
            rows.append([str(at), a, *(Cell(c.value, decimals=c.decimals, significant=c.significant) for c in cells)])
        rules = cluster_starts([row.rank for row in self.standings.rows])
        return Table(
            columns, rows, [_READING, *self.standings.notes], rules=rules, references=self.standings.references
        )

    def _list(self) -> Table:
        columns = [Column(name, name) for name in ("a", "b", "delta", "low", "high", "p_value", "better")]
        rows: list[list[str | Cell]] = [
            [each.a, each.b, *map(Cell, _numbers(each.cell).values()), each.better] for each in self.pairs
        ]
        return Table(columns, rows, resampled_by=self.standings.units)

    def to_json(self) -> dict[str, Any]:
        pairs: dict[str, dict[str, Any]] = {system: {} for system in self.systems}
        for each in self.pairs:
            pairs[each.a][each.b] = _numbers(each.cell) | {"better": each.better or None}
        about = self.standings.to_json()
        kept = {key: about[key] for key in ("metric", "higher_is_better", "sets", "incomplete", "references", "notes")}
        return kept | {"pairs": pairs}


def _numbers(cell: Cell) -> dict[str, float | None]:
    return {"delta": cell.value, "low": cell.low, "high": cell.high, "p_value": cell.p_value}
