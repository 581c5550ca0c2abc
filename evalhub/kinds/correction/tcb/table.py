"""The Markdown table that `tcb.evaluate` prints."""

from collections.abc import Collection, Iterator, Sequence

import click

_NARROWEST, _WIDEST = 3, 48
Row = Sequence[str]


def draw(headers: Sequence[Row], rows: Sequence[Row], marked: Collection[tuple[int, int]] = ()) -> str:
    """`marked` holds the row and the column of each cell to highlight."""
    widths = [min(_WIDEST, max(_NARROWEST, *map(len, column))) for column in zip(*headers, *rows, strict=True)]

    def lines(row: Row, number: int = -1) -> Iterator[str]:
        for start in range(0, max(map(len, row)), _WIDEST):
            cells = []
            for column, (text, width) in enumerate(zip(row, widths, strict=True)):
                cell = (str.rjust if column else str.ljust)(text[start : start + _WIDEST], width)
                cells.append(click.style(cell, fg="yellow", bold=True) if (number, column) in marked else cell)
            yield f"| {' | '.join(cells)} |"

    head = [line for row in (*headers, ["-" * width for width in widths]) for line in lines(row)]
    return "\n".join([*head, *(line for number, row in enumerate(rows) for line in lines(row, number))])
