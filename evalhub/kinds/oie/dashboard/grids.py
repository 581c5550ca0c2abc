"""Systems against columns of numbers: the shape of every table on the dashboards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evalhub.presentation.charts import IntervalChart, Series
from evalhub.presentation.tables import Cell, Column, Table


@dataclass(frozen=True)
class Grid:
    """`cells` is by column name, then by system. `name` is the value of `table` that downloads it."""

    name: str
    title: str
    systems: Sequence[str]
    columns: Sequence[Column]
    cells: Mapping[str, Mapping[str, Cell]]
    help: str = ""

    @property
    def rows(self) -> list[tuple[str, dict[str, Cell]]]:
        return [
            (system, {column.name: self.cells[column.name].get(system, Cell()) for column in self.columns})
            for system in self.systems
        ]

    def table(self, notes: Sequence[str]) -> Table:
        rows: list[list[str | Cell]] = [[system, *cells.values()] for system, cells in self.rows]
        return Table([Column("system", "System"), *self.columns], rows, [self.title, *notes])

    def series(self) -> list[Series]:
        """One for each system, with a cell for each column."""
        return [Series(system, list(cells.values())) for system, cells in self.rows]

    def chart(self, title: str, value_title: str) -> IntervalChart:
        return IntervalChart(title, value_title, [column.label for column in self.columns], self.series())

    def to_json(self) -> dict[str, dict[str, dict[str, float | None]]]:
        return {
            system: {
                name: {"score": cell.value, "low": cell.low, "high": cell.high}
                for name, cell in cells.items()
                if cell.value is not None
            }
            for system, cells in self.rows
        }
