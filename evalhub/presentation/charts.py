"""Charts as data. A page hands `figure()` to plotly.js, whose script adds the theme's colours."""

import html
import math
import textwrap
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from evalhub.presentation.tables import Cell

# Shapes as well as colours tell series apart.
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "cross", "star")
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


def plain(text: str, width: int = 28) -> str:
    """Plotly reads labels as HTML, and `%{…}` in hints as a placeholder."""
    lines = textwrap.wrap(text, width)
    if len(lines) > 2:
        # The names of a sweep differ at their ends.
        lines = [lines[0], "…" + " ".join(text.split())[1 - width :].lstrip()]
    return "<br>".join(html.escape(line, quote=False).replace("%{", "%&#123;") for line in lines)


def hints(categories: Sequence[str], series: Series) -> list[str]:
    return [
        f"{plain(category, 60)}<br>{plain(series.name, 60)}: <b>{cell.text}</b>"
        + (cell.interval and f" [{cell.interval}]")
        + (f"<br>Partial, on {cell.covered:,} of the examples" if cell.partial and cell.covered else "")
        for category, cell in zip(categories, series.cells, strict=True)
    ]


def legend_height(names: int) -> int:
    """What a legend above a chart adds to its height. Three names fit in a row, and the first two rows are free."""
    return 20 * min(max(math.ceil(names / 3) - 2, 0), 15)


def partial_name(system: str) -> str:
    return f"{system} (partial)"


def chart_names(systems: Iterable[str], partial: Container[str]) -> list[str]:
    return [partial_name(system) if system in partial else system for system in systems]


def symbols(number: int, cells: Iterable[Cell]) -> str | list[str]:
    """The shape of series `number`, which is hollow for the score of a partial run."""
    shape = SYMBOLS[number % len(SYMBOLS)]
    shapes = [f"{shape}-open" if cell.partial else shape for cell in cells]
    return shape if set(shapes) <= {shape} else shapes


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


def category_axis(categories: Sequence[str]) -> dict[str, Any]:
    """Rows from the top down. They are positions with labels, since two long names may be cut to the same label."""
    return {
        "tickvals": list(range(len(categories))),
        "ticktext": [plain(name) for name in categories],
        "range": [len(categories) - 0.5, -0.5],
        "zeroline": False,
        "showgrid": False,
        "fixedrange": True,
    }


@dataclass(frozen=True)
class IntervalChart:
    """A row per category, with a dot and its interval for each series."""

    title: str
    value_title: str
    categories: Sequence[str]
    series: Sequence[Series]

    def offset(self, number: int) -> float:
        """Where series `number` sits within a category's row."""
        return 0.7 * ((number + 0.5) / len(self.series) - 0.5)

    @property
    def height(self) -> int:
        legend = 20 * min(len(self.series), 4) if len(self.series) > 1 else 0
        return 90 + legend + len(self.categories) * max(36, 12 + 10 * len(self.series))

    def figure(self) -> dict[str, Any]:
        traces = [
            {
                "type": "scatter",
                "mode": "markers",
                "name": plain(series.name),
                "x": [cell.value and round(cell.value, _DECIMALS) for cell in series.cells],
                "y": [row + self.offset(number) for row in range(len(self.categories))],
                "error_x": error_bars(series.cells),
                "marker": {"size": 9, "symbol": symbols(number, series.cells)},
                "hovertext": hints(self.categories, series),
                "hoverinfo": "text",
                "customdata": [cell.href for cell in series.cells],
            }
            for number, series in enumerate(self.series)
        ]
        layout = {
            "height": self.height,
            "showlegend": len(self.series) > 1,
            "xaxis": {"title": {"text": plain(self.value_title, 80)}},
            "yaxis": category_axis(self.categories),
        }
        return {"data": traces, "layout": layout}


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
                "name": plain(name, 60),
                "x": [(low + high) / 2 for low, high in bins],
                "y": list(counts),
                "hovertext": [
                    f"{low:z.3g} to {high:z.3g}: {count:,}" for (low, high), count in zip(bins, counts, strict=True)
                ],
                "hoverinfo": "text",
            }
            for name, counts in self.counts.items()
        ]
        layout = {
            "height": 280,
            "barmode": "stack",
            "bargap": 0.08,
            "xaxis": {"title": {"text": plain(self.value_title, 80)}},
            "yaxis": {"title": {"text": "Examples"}},
        }
        return {"data": traces, "layout": layout}
