"""Charts as data. A page hands `figure()` to plotly.js, whose script adds colours and fits it to the screen."""

import html
import textwrap
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from evalhub.presentation.legends import MOST_SERIES, SHOWN_AT_FIRST, Key, Look, figure_of, left_out
from evalhub.presentation.tables import Cell

MOST_ROWS = 60
# A hint of this many characters a line fits on a phone.
_HINT_WIDTH, _HINT_LINES = 36, 3
# Beyond these lies rounding error, which Plotly would stretch over a whole axis when all scores are level.
_DECIMALS = 10


class Chart(Protocol):
    @property
    def title(self) -> str: ...

    def figure(self) -> dict[str, Any]: ...


@dataclass(frozen=True)
class Series:
    """One cell per category. A cell's `href` opens when its mark is clicked."""

    name: str
    cells: Sequence[Cell]


def escaped(text: str) -> str:
    """Plotly reads labels as HTML, and `%{…}` in hints as a placeholder."""
    return html.escape(text, quote=False).replace("%{", "%&#123;")


def wrapped(text: str) -> str:
    """For a hint. Other labels are wrapped by the page, which knows how much room they have."""
    lines = textwrap.wrap(text, _HINT_WIDTH) if len(text) > _HINT_WIDTH else [text]
    if len(lines) > _HINT_LINES:
        # The names of a sweep differ at their ends.
        lines = [*lines[: _HINT_LINES - 1], "…" + " ".join(text.split())[1 - _HINT_WIDTH :].lstrip()]
    return "<br>".join(map(escaped, lines))


def hints(categories: Sequence[str], series: Series) -> list[str]:
    return [
        f"{wrapped(category)}<br>{wrapped(series.name)}: <b>{cell.text}</b>"
        + (cell.interval and f" [{cell.interval}]")
        + (f"<br>Partial, on {cell.covered:,} of the examples" if cell.partial and cell.covered else "")
        for category, cell in zip(categories, series.cells, strict=True)
    ]


def partial_name(system: str) -> str:
    return f"{system} (partial)"


def chart_names(systems: Iterable[str], partial: Container[str]) -> list[str]:
    return [partial_name(system) if system in partial else system for system in systems]


def symbols(number: int, cells: Iterable[Cell]) -> str | list[str]:
    """The shape of series `number`, which is hollow for the score of a partial run."""
    shape = Look(number).shape
    shapes = [f"{shape}-open" if cell.partial else shape for cell in cells]
    return shape if set(shapes) <= {shape} else shapes


def bar_marker(number: int) -> dict[str, Any]:
    """Each further round of the patterns is coarser."""
    return {
        "pattern": {"shape": Look(number).pattern, "fillmode": "overlay", "size": 5 + 3 * (number // SHOWN_AT_FIRST)}
    }


def error_bars(cells: Sequence[Cell]) -> dict[str, Any]:
    def distance(value: float | None, bound: float | None) -> float | None:
        return None if value is None or bound is None else round(bound - value, _DECIMALS)

    return {
        "type": "data",
        "array": [distance(cell.value, cell.high) for cell in cells],
        "arrayminus": [distance(cell.low, cell.value) for cell in cells],
        "thickness": 1.5,
        "width": 3,
    }


@dataclass(frozen=True)
class Rows:
    """The part of a table that a chart draws, with a row for each category."""

    categories: Sequence[str]
    series: Sequence[Series]
    note: str

    @classmethod
    def of(cls, categories: Sequence[str], series: Sequence[Series], *, may_turn: bool = True) -> "Rows":
        """Many series of few categories trade places with them, so that each system has a row with its name."""
        if may_turn and len(categories) <= SHOWN_AT_FIRST < len(series):
            turned = [Series(name, [each.cells[at] for each in series]) for at, name in enumerate(categories)]
            categories, series = [each.name for each in series], turned
        notes = left_out(MOST_ROWS, len(categories), "rows"), left_out(MOST_SERIES, len(series), "series")
        drawn = [Series(each.name, each.cells[:MOST_ROWS]) for each in series[:MOST_SERIES]]
        return cls(categories[:MOST_ROWS], drawn, " ".join(filter(None, notes)))

    def offset(self, number: int) -> float:
        """Where series `number` sits within a category's row."""
        return 0.7 * ((number + 0.5) / len(self.series) - 0.5)

    def layout(self, marks: int) -> dict[str, Any]:
        """From the top down, with room for so many `marks` above each other in a row.

        Rows are positions with labels, since two long names may be cut to the same label.
        """
        row_height = max(26, 12 + 9 * marks)
        axis = {
            "tickvals": list(range(len(self.categories))),
            "ticktext": [escaped(name) for name in self.categories],
            "range": [len(self.categories) - 0.5, -0.5],
            "zeroline": False,
            "showgrid": False,
            "fixedrange": True,
        }
        return {"height": 70 + len(self.categories) * row_height, "meta": {"rowHeight": row_height}, "yaxis": axis}


@dataclass(frozen=True)
class IntervalChart:
    """A row per category, with a dot and its interval for each series."""

    title: str
    value_title: str
    categories: Sequence[str]
    series: Sequence[Series]

    def figure(self) -> dict[str, Any]:
        rows = Rows.of(self.categories, self.series)
        traces = [
            {
                "type": "scatter",
                "mode": "markers",
                "name": escaped(series.name),
                "x": [cell.value and round(cell.value, _DECIMALS) for cell in series.cells],
                "y": [row + rows.offset(number) for row in range(len(rows.categories))],
                "error_x": error_bars(series.cells),
                "marker": {"size": 9, "symbol": symbols(number, series.cells)},
                "hovertext": hints(rows.categories, series),
                "hoverinfo": "text",
                "customdata": [cell.href for cell in series.cells],
            }
            for number, series in enumerate(rows.series)
        ]
        layout = {**rows.layout(len(rows.series)), "xaxis": {"title": {"text": escaped(self.value_title)}}}
        keys = [Key.mark(each.name, Look(at), shown=at < SHOWN_AT_FIRST) for at, each in enumerate(rows.series)]
        return figure_of(traces, layout, keys if len(self.series) > 1 else (), [rows.note])


@dataclass(frozen=True)
class Histogram:
    """Counts in equal bins, binned on the server so that the page stays small. `edges` has one more than a series."""

    title: str
    value_title: str
    edges: Sequence[float]
    counts: dict[str, Sequence[int]]

    def figure(self) -> dict[str, Any]:
        bins = list(zip(self.edges, self.edges[1:], strict=False))
        traces = [
            {
                "type": "bar",
                "name": escaped(name),
                "x": [(low + high) / 2 for low, high in bins],
                "y": list(counts),
                "marker": bar_marker(number),
                "hovertext": [
                    f"{low:z.3g} to {high:z.3g}: {count:,}" for (low, high), count in zip(bins, counts, strict=True)
                ],
                "hoverinfo": "text",
            }
            for number, (name, counts) in enumerate(self.counts.items())
        ]
        layout = {
            "height": 280,
            "barmode": "stack",
            "bargap": 0.08,
            "xaxis": {"title": {"text": escaped(self.value_title)}},
            "yaxis": {"title": {"text": "Examples"}},
        }
        return figure_of(traces, layout, [Key.bar(name, Look(number)) for number, name in enumerate(self.counts)])
