"""A table as LaTeX."""

from collections.abc import Sequence
from dataclasses import replace

from tabulate import LATEX_ESCAPE_RULES

from evalhub.presentation.tables import Cell, Table, for_readers, shared_count

_ESCAPES = str.maketrans(
    {**LATEX_ESCAPE_RULES, "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "–": "--"}
    | {"\n": " ", "\r": " ", "\0": "?"}
)
_TIES = r"% $\approx$ marks a score that is tied with the best: a paired bootstrap gives p >= 0.05."
_PARTIAL = "% n is the number of examples behind a score that does not cover them all."
_UNRANKED = "% Parentheses hold the score of a partial run, which lacks some outputs and is not ranked."
_RANKS = "% A rank spans the systems that a paired bootstrap cannot tell apart (p >= 0.05)."
_CLUSTERS = "% Every system above a rule is significantly better than every system below it."


def to_latex(table: Table) -> str:
    """A booktabs table. tabulate cannot mix escaped text with bold cells, so only its escapes are used."""
    ranked = zip(table.rows, table.ranks, strict=False)
    ties = [f"{table.system_of(row)} is tied with {'; '.join(own.tied_with)}." for row, own in ranked if own.tied_with]
    table = for_readers(table)
    first_row, cells = next(iter(table.all_rows), ["" for _ in table.columns]), table.cells
    counts = [shared_count(row[at] for row in table.all_rows) for at in range(len(table.columns))]
    headings = [_heading(each.label) + _count(n) for each, n in zip(table.columns, counts, strict=True)]
    apart = [
        *([r"\midrule"] if table.rows else []),
        rf"\multicolumn{{{len(first_row)}}}{{l}}{{\textit{{{table.apart.label}}}}} \\",
    ]
    heading = r"% Needs \usepackage{booktabs}."
    if any(cell.interval for cell in cells):
        heading += " Brackets hold 95% intervals."
    lines = [
        heading,
        *([_TIES] if any(cell.tied_with_best for cell in cells) else []),
        *([_PARTIAL] if any(cell.covered is not None for cell in cells) else []),
        *([_UNRANKED] if any(cell.partial for cell in cells) else []),
        *([_RANKS] if any(rank.text for rank in table.ranks) else []),
        *([_CLUSTERS] if table.rules else []),
        *(f"% {' '.join(note.split())}" for note in (*table.notes, *ties)),
        rf"\begin{{tabular}}{{{''.join('l' if isinstance(cell, str) else 'r' for cell in first_row)}}}",
        r"\toprule",
        " & ".join(headings) + r" \\",
        r"\midrule",
        *(("\\midrule\n" if at in table.rules else "") + _row(row, counts) for at, row in enumerate(table.rows)),
        *(apart if table.partial_rows else []),
        *(_row(row, counts) for row in table.partial_rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _heading(label: str) -> str:
    lines = [*map(_cell, label.split("\n"))]
    return r"\shortstack[r]{" + r" \\ ".join(lines) + "}" if len(lines) > 1 else lines[0]


def _row(cells: Sequence[str | Cell], counts: Sequence[int | None]) -> str:
    """A cell leaves its count out where the heading has it."""
    own = (
        replace(cell, covered=None) if count and isinstance(cell, Cell) else cell
        for cell, count in zip(cells, counts, strict=True)
    )
    return " & ".join(map(_cell, own)) + r" \\"


def _count(examples: int | None) -> str:
    return "" if examples is None else rf" {{\scriptsize $n={examples}$}}"


def _cell(cell: str | Cell) -> str:
    if isinstance(cell, str):
        return cell.translate(_ESCAPES)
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
    return number + _count(cell.covered)
