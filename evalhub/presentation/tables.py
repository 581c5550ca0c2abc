"""Tables of scores, and how they leave as CSV."""

import csv
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from io import StringIO
from itertools import pairwise

from scoring.stats.intervals import ALPHA

PARTIAL_HEADING = "Partial runs, not ranked"


@dataclass(frozen=True, slots=True)
class Cell:
    """A number with its 95% interval. No value: there is none for this slice, or none yet."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    decimals: int = 2
    best: bool = False
    worst: bool = False
    tied_with_best: bool = False
    # How many examples it rests on, when that is fewer than the slice has.
    covered: int | None = None
    href: str = ""
    # Of its difference from the baseline's score, if the table has a baseline.
    p_value: float | None = None
    # The run is partial here, so the score is held against no other.
    partial: bool = False
    # The verdict of a test whose p-value is not given.
    significant: bool = False

    @property
    def differs_from_baseline(self) -> bool:
        return self.significant or (self.p_value is not None and self.p_value < ALPHA)

    @property
    def text(self) -> str:
        return self._format(self.value)

    @property
    def interval(self) -> str:
        return "" if self.low is None else f"{self._format(self.low)}, {self._format(self.high)}"

    def _format(self, number: float | None) -> str:
        return "" if number is None else f"{number:z.{self.decimals}f}"


@dataclass(frozen=True, slots=True)
class Column:
    """`name` heads it in CSV, `label` for readers. A label may have several lines."""

    name: str
    label: str
    has_interval: bool = False


@dataclass(frozen=True, slots=True)
class Rank:
    """The ranks that a system may hold, its cluster and its ties. Without tests it has none of these."""

    best_rank: int | None = None
    worst_rank: int | None = None
    cluster: int | None = None
    tied_with: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return "–".join(str(rank) for rank in dict.fromkeys((self.best_rank, self.worst_rank)) if rank)


def cluster_starts(ranks: Sequence[Rank]) -> set[int]:
    """The rows that get a line above them."""
    return {
        at
        for at, (above, rank) in enumerate(pairwise(ranks), 1)
        if above.cluster and rank.cluster and above.cluster != rank.cluster
    }


@dataclass(frozen=True, slots=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[str | Cell]]
    notes: Sequence[str] = ()
    # The rows of partial runs, which stand apart below the others.
    partial_rows: Sequence[Sequence[str | Cell]] = ()
    # The unit of its intervals, for a column of CSV, which has no notes.
    resampled_by: str = ""
    # What those rows are called, for readers and in CSV.
    apart: Column = Column("partial", PARTIAL_HEADING)
    # One for each of `rows`, if the table shows ranks.
    ranks: Sequence[Rank] = ()
    # The rows that start a cluster.
    rules: Collection[int] = ()
    # The names in the column `system` that are a reference, rated like a system.
    references: Collection[str] = ()
    # By the names in that column, the version of each system's outputs.
    versions: Mapping[str, int | None] = field(default_factory=dict)
    # Whether the ranks come unasked. In CSV they then follow the other columns, so that those keep their places.
    ranks_trail: bool = False

    @property
    def all_rows(self) -> list[Sequence[str | Cell]]:
        return [*self.rows, *self.partial_rows]

    def system_of(self, row: Sequence[str | Cell]) -> str:
        return next((str(cell) for column, cell in zip(self.columns, row, strict=True) if column.name == "system"), "")

    def is_reference(self, row: Sequence[str | Cell]) -> bool:
        return self.system_of(row) in self.references

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.all_rows for cell in row if isinstance(cell, Cell)]


def split_rows(
    columns: Sequence[Column], rows: Iterable[tuple[bool, Sequence[str | Cell]]], notes: Sequence[str] = ()
) -> Table:
    """A table from rows that each follow whether they are a partial run's."""
    rows = list(rows)
    return Table(
        columns, [row for partial, row in rows if not partial], notes, [row for partial, row in rows if partial]
    )


def mark_extremes(cells: Sequence[Cell], higher_is_better: bool) -> list[Cell]:
    """Mark the best and the worst, ties included and partial runs aside. Where all are equal there is neither."""
    values = {round(cell.value, 9) for cell in cells if cell.value is not None and not cell.partial}
    if len(values) < 2:
        return list(cells)
    best, worst = (max(values), min(values)) if higher_is_better else (min(values), max(values))
    return [
        cell
        if cell.value is None or cell.partial
        else replace(cell, best=round(cell.value, 9) == best, worst=round(cell.value, 9) == worst)
        for cell in cells
    ]


def lack_intervals(cells: Iterable[Cell]) -> bool:
    return any(cell.value is not None and cell.low is None for cell in cells)


def shared_count(column: Iterable[str | Cell]) -> int | None:
    """How many examples each score of a column rests on, if its heading can say that once for all of them."""
    scores = [cell for cell in column if isinstance(cell, Cell) and cell.value is not None]
    is_shared = len(scores) > 1 and all(cell.covered == scores[0].covered and not cell.partial for cell in scores)
    return scores[0].covered if is_shared else None


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. Numbers stay numbers."""
    for row in rows:
        line = StringIO()
        csv.writer(line).writerow(f"'{value}" if _is_formula(value) else value for value in row)
        yield line.getvalue()


def _is_formula(value: object) -> bool:
    return isinstance(value, str) and (
        value.startswith(("\t", "\r")) or value.lstrip().startswith(("=", "+", "-", "@"))
    )


def to_csv(table: Table) -> str:
    """Where scores cover only part of the examples, a column `_n` says how many. `_p` tests against a baseline.

    A last column `partial` marks the rows of partial runs. Where only single scores are partial, `_partial` does.
    """
    return "".join(csv_lines(_csv_rows(table)))


def _csv_rows(table: Table) -> list[Sequence[object]]:
    """The header comes first."""
    cells = table.cells
    partial = {"_n": "covered"} if any(cell.covered for cell in cells) else {}
    marks_rows = table.partial_rows and table.apart.name == "partial"
    if not marks_rows and any(cell.partial for cell in cells):
        partial["_partial"] = "partial"
    tested = {"_p": "p_value"} if any(cell.p_value is not None for cell in cells) else {}
    estimate = {"": "value", "_low": "low", "_high": "high", **partial, **tested}
    fields = [estimate if column.has_interval else {"": "value"} for column in table.columns]
    header = [column.name + suffix for column, own in zip(table.columns, fields, strict=True) for suffix in own]
    rows = [
        [_csv_value(cell, name) for cell, own in zip(row, fields, strict=True) for name in own.values()]
        for row in table.all_rows
    ]
    for name, values in _further_columns(table).items():
        # A score or a system may have any name, and keeps it.
        header.append(name if name not in header else f"{name}_")
        for row, value in zip(rows, values, strict=True):
            row.append(value)
    return [header, *rows]


def _further_columns(table: Table) -> dict[str, Sequence[object]]:
    """What CSV says of each row after its scores."""
    rows, ranks = table.all_rows, _padded_ranks(table) if table.ranks else []
    ranges = {name: [getattr(rank, name) for rank in ranks] for name in ("best_rank", "worst_rank", "cluster") if ranks}
    found: dict[str, Sequence[object]] = {} if table.ranks_trail else {**ranges}
    if any(map(table.is_reference, rows)):
        found["reference"] = [*map(table.is_reference, rows)]
    if table.resampled_by:
        found["resampled_by"] = [table.resampled_by for _ in rows]
    found |= ranges
    if ranks:
        found["tied_with"] = ["; ".join(rank.tied_with) for rank in ranks]
    if any(cell.tied_with_best for cell in table.cells):
        found["tied_with_best"] = ["; ".join(_tied_with_best(table, row)) for row in rows]
    if table.versions:
        found["version"] = [table.versions.get(table.system_of(row)) for row in rows]
    if table.partial_rows:
        found[table.apart.name] = [number >= len(table.rows) for number in range(len(rows))]
    return found


def _tied_with_best(table: Table, row: Sequence[str | Cell]) -> list[str]:
    """The columns in which a page marks the row's score with ≈."""
    cells = zip(table.columns, row, strict=True)
    return [column.name for column, cell in cells if isinstance(cell, Cell) and cell.tied_with_best]


def stacked_csv(name: str, tables: Mapping[str, Table]) -> str:
    """Several tables as one, with a first column `name` that holds their keys. They need not have the same columns."""
    records: list[dict[object, object]] = []
    for key, table in tables.items():
        names, *rows = _csv_rows(table)
        records += [{name: key, **dict(zip(names, row, strict=True))} for row in rows]
    header = list(dict.fromkeys(column for record in records for column in record))
    return "".join(csv_lines([header, *([record.get(column) for column in header] for record in records)]))


def _padded_ranks(table: Table) -> list[Rank]:
    return [*table.ranks, *(Rank() for _ in table.partial_rows)]


def for_readers(table: Table) -> Table:
    """The ranks become a first column. After its name, a system is called a reference or given a later version."""
    columns, rows, ranked = table.columns, [list(row) for row in table.all_rows], len(table.rows)
    for row in rows:
        system = table.system_of(row)
        version = table.versions.get(system) or 1
        remarks = ["reference"] if table.is_reference(row) else []
        if version > 1 and not system.endswith(f"@{version}"):
            remarks.append(f"v{version}")
        if remarks:
            row[[column.name for column in columns].index("system")] = f"{system} ({', '.join(remarks)})"
    if any(rank.text for rank in table.ranks):
        columns = [Column("rank", "Rank"), *columns]
        rows = [[rank.text, *row] for rank, row in zip(_padded_ranks(table), rows, strict=True)]
    return replace(table, columns=columns, rows=rows[:ranked], partial_rows=rows[ranked:])


def _csv_value(cell: str | Cell, name: str) -> object:
    if isinstance(cell, str):
        return cell if name == "value" else None
    return getattr(cell, name)
