"""Scores over the versions of systems, or over a note such as the step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evalhub.presentation.charts import Series, error_bars, escaped, hints, partial_name, symbols
from evalhub.presentation.legends import DASHES, MOST_SERIES, SHOWN_AT_FIRST, Key, Look, figure_of, left_out
from evalhub.presentation.tables import Cell

_MOST_TICKS = 20


@dataclass(frozen=True)
class Point:
    x: float
    label: str
    # Its `href` opens when the mark is clicked.
    cell: Cell


@dataclass(frozen=True)
class HistoryChart:
    """A line through each list of points. Partial versions stand beside the line, under a name of their own."""

    title: str
    value_title: str
    lines: Sequence[tuple[str, Sequence[Point]]]
    # The note that `x` is. Without one it is the version.
    axis: str = ""
    # Systems that have no place on the axis, such as a baseline. Each is a dashed line across the chart.
    levels: Mapping[str, Cell] = field(default_factory=dict)

    def figure(self) -> dict[str, Any]:
        lines = self.lines[:MOST_SERIES]
        drawn = [
            _curve(number, name, own, partial)
            for partial in (False, True)
            for number, (name, points) in enumerate(lines)
            if (own := [point for point in points if point.cell.partial == partial])
        ]
        places = [point.x for _, points in lines for point in points] or [1]
        first, last = min(places), max(places)
        for number, level in enumerate(self.levels.items()):
            drawn.append(_level(Look(len(lines) + number), DASHES[1 + number % (len(DASHES) - 1)], *level, first, last))
        is_counted = all(place == int(place) for place in places) and last - first < _MOST_TICKS
        ticks = {"showgrid": False, "zeroline": False, **({"dtick": 1} if is_counted else {})}
        extent = {"exponentformat": "SI" if last >= 1 else "e"} if self.axis else {"range": [0.5, last + 0.5]}
        layout = {
            "height": 360,
            "xaxis": {"title": {"text": escaped(self.axis or "Version")}, **extent, **ticks},
            "yaxis": {"title": {"text": escaped(self.value_title)}},
        }
        note = left_out(len(lines), len(self.lines), "lines")
        return figure_of([trace for trace, _ in drawn], layout, [key for _, key in drawn], [note])


def _curve(number: int, name: str, points: Sequence[Point], partial: bool) -> tuple[dict[str, Any], Key]:
    cells, look, shown = [point.cell for point in points], Look(number), number < SHOWN_AT_FIRST
    key = Key.mark(partial_name(name), look, shown=shown, hollow=True) if partial else Key.line(name, look, shown=shown)
    trace = {
        "type": "scatter",
        "mode": "markers" if partial else "lines+markers",
        "name": escaped(key.name),
        "x": [point.x for point in points],
        "y": [cell.value for cell in cells],
        # A costly score may be sent for only some of the checkpoints.
        "connectgaps": True,
        "error_y": {**error_bars(cells), "thickness": 1},
        "line": look.line(1.75),
        "marker": {"size": 8, "symbol": symbols(number, cells)},
        "hovertext": hints([point.label for point in points], Series(name, cells)),
        "hoverinfo": "text",
        "customdata": [cell.href for cell in cells],
    }
    return trace, key


def _level(look: Look, dashes: str, name: str, cell: Cell, first: float, last: float) -> tuple[dict[str, Any], Key]:
    trace = {
        "type": "scatter",
        "mode": "lines" if first < last else "markers",
        "name": escaped(name),
        "x": [first, last],
        "y": [cell.value] * 2,
        "line": {"width": 1.5, "dash": dashes},
        "marker": {"size": 8, "symbol": look.shape},
        "hovertext": hints(["Newest version"], Series(name, [cell])) * 2,
        "hoverinfo": "text",
        "customdata": [cell.href] * 2,
    }
    return trace, Key(name, look.colour, dashes=dashes) if first < last else Key.mark(name, look)
