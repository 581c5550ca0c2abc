"""A table of the report, which the page draws and exports as CSV and LaTeX."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from evalhub.presentation.tables import Cell, Column, Table


@dataclass(frozen=True)
class Sheet:
    """`name` is the value of `table` that downloads it. On the page, `blank` stands in a cell without a value."""

    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[str | Cell]]
    note: str = ""
    blank: str = "–"
    resampled_by: str = ""
    # The systems of its rows that are a reference, rated like the others.
    references: Collection[str] = ()

    @property
    def headings(self) -> list[tuple[str, bool]]:
        """Each column's label, and whether it holds numbers."""
        return [(column.label, isinstance(cell, Cell)) for column, cell in zip(self.columns, self.rows[0], strict=True)]

    def table(self, scope: str) -> Table:
        notes = [scope, self.note]
        return Table(self.columns, self.rows, notes, resampled_by=self.resampled_by, references=self.references)


def count(number: int) -> Cell:
    return Cell(number, decimals=0)


def coefficient(number: float | None) -> Cell:
    return Cell(number, decimals=3)
