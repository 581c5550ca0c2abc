"""A table that `presentation/listing.html` draws whole, with buttons that copy it. It needs no server."""

from dataclasses import dataclass
from typing import Self

from evalhub.presentation.latex import to_latex
from evalhub.presentation.tables import Cell, Table, to_csv


class Linked(str):
    """Text that is a link on a page, and plain text in a file. `look` is a CSS class."""

    href: str
    look: str

    def __new__(cls, text: str, href: str = "", look: str = "") -> Self:
        linked = super().__new__(cls, text)
        linked.href, linked.look = href, look
        return linked


@dataclass(frozen=True)
class Listing:
    """`name` picks it in `?table=`. `note` stands under it."""

    name: str
    title: str
    table: Table
    note: str = ""

    @property
    def headings(self) -> list[tuple[str, bool]]:
        """Each label, and whether its column holds numbers."""
        first = next(iter(self.table.all_rows), ["" for _ in self.table.columns])
        return [(column.label, isinstance(cell, Cell)) for column, cell in zip(self.table.columns, first, strict=True)]

    @property
    def rows(self) -> list[list[tuple[str | Cell, bool]]]:
        return [[(cell, isinstance(cell, Cell)) for cell in row] for row in self.table.all_rows]

    @property
    def copies(self) -> dict[str, str]:
        return {"CSV": to_csv(self.table), "LaTeX": to_latex(self.table)}


def count_cell(number: int | None, href: str = "") -> Cell:
    """A count that links to its examples, unless it is zero."""
    return Cell(number, decimals=0, href=href if number else "")
