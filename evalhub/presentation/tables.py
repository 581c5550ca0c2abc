"""Tables of scores, and how they leave as CSV and LaTeX."""

import csv
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from io import StringIO
from itertools import pairwise

from tabulate import LATEX_ESCAPE_RULES

from scoring.stats.intervals import ALPHA

_LATEX_ESCAPES = str.maketrans(
    {**LATEX_ESCAPE_RULES, "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--"}
    | {"\n": " ", "\r": " ", "\0": "?"}
)
_LATEX_TIES = r"% $\approx$ marks a score that is tied with the best: a paired bootstrap gives p >= 0.05."
_LATEX_PARTIAL = "% n is the number of examples behind a score that does not cover them all."
_LATEX_UNRANKED = "% Parentheses hold the score of a partial run, which lacks some outputs and is not ranked."
_LATEX_RANKS = "% A rank spans the systems that a paired bootstrap cannot tell apart (p >= 0.05)."
_LATEX_CLUSTERS = "% Every system above a rule is significantly better than every system below it."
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
    """`name` heads it in CSV, `label` for readers."""

    name: str
    label: str
    has_interval: bool = False


@dataclass(frozen=True, slots=True)
class Rank:
    """The ranks that a system may hold, and its cluster. Without tests it has neither."""

    best_rank: int | None = None
    worst_rank: int | None = None
    cluster: int | None = None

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

    @property
    def all_rows(self) -> list[Sequence[str | Cell]]:
        return [*self.rows, *self.partial_rows]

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
        [_csv_value(cell, field) for cell, own in zip(row, fields, strict=True) for field in own.values()]
        for row in table.all_rows
    ]
    if table.ranks:
        header += ["best_rank", "worst_rank", "cluster"]
        rows = [[*row, *astuple(rank)] for row, rank in zip(rows, _padded_ranks(table), strict=True)]
    if table.resampled_by:
        header.append("resampled_by")
        rows = [[*row, table.resampled_by] for row in rows]
    if table.partial_rows:
        header.append(table.apart.name)
        rows = [[*row, number >= len(table.rows)] for number, row in enumerate(rows)]
    return [header, *rows]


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


def with_rank_column(table: Table) -> Table:
    """For readers, the ranks are a first column."""
    if not any(rank.text for rank in table.ranks):
        return table
    rows = [[rank.text, *row] for rank, row in zip(_padded_ranks(table), table.all_rows, strict=True)]
    columns, ranked = [Column("rank", "Rank"), *table.columns], len(table.rows)
    return replace(table, columns=columns, rows=rows[:ranked], partial_rows=rows[ranked:])


def _csv_value(cell: str | Cell, field: str) -> object:
    if isinstance(cell, str):
        return cell if field == "value" else None
    return getattr(cell, field)


def to_latex(table: Table) -> str:
    """A booktabs table. tabulate cannot mix escaped text with bold cells, so only its escapes are used."""
    table = with_rank_column(table)
    first_row, cells = next(iter(table.all_rows), ["" for _ in table.columns]), table.cells
    apart = [
        *([r"\midrule"] if table.rows else []),
        rf"\multicolumn{{{len(first_row)}}}{{l}}{{\textit{{{table.apart.label}}}}} \\",
    ]
    heading = r"% Needs \usepackage{booktabs}."
    if any(cell.interval for cell in cells):
        heading += " Brackets hold 95% intervals."
    lines = [
        heading,
        *([_LATEX_TIES] if any(cell.tied_with_best for cell in cells) else []),
        *([_LATEX_PARTIAL] if any(cell.covered is not None for cell in cells) else []),
        *([_LATEX_UNRANKED] if any(cell.partial for cell in cells) else []),
        *([_LATEX_RANKS] if any(rank.text for rank in table.ranks) else []),
        *([_LATEX_CLUSTERS] if table.rules else []),
        *(f"% {' '.join(note.split())}" for note in table.notes),
        rf"\begin{{tabular}}{{{''.join('l' if isinstance(cell, str) else 'r' for cell in first_row)}}}",
        r"\toprule",
        _latex_row([column.label for column in table.columns]),
        r"\midrule",
        *(("\\midrule\n" if at in table.rules else "") + _latex_row(row) for at, row in enumerate(table.rows)),
        *(apart if table.partial_rows else []),
        *map(_latex_row, table.partial_rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _latex_row(cells: Sequence[str | Cell]) -> str:
    return " & ".join(map(_latex_cell, cells)) + r" \\"


def _latex_cell(cell: str | Cell) -> str:
    if isinstance(cell, str):
        return cell.translate(_LATEX_ESCAPES)
    if cell.value is None:
        return "--"
    number = cell.text.replace("-", "$-$")
    if cell.partial:
        number = f"({number})"
    elif cell.best:
        number = rf"\textbf{{{number}}}"
    elif cell.worst:
        number = rf"\underline{{\textit{{{number}}}}}"
    if cell.differs_from_baseline:
        number += r"$^\dagger$"
    if cell.tied_with_best:
        number = rf"$\approx$\,{number}"
    if cell.interval:
        number += rf" {{\scriptsize [{cell.interval.replace('-', '$-$')}]}}"
    return number if cell.covered is None else rf"{number} {{\scriptsize $n={cell.covered}$}}"
