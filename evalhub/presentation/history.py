"""Scores over the versions of systems, or over a note such as the step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evalhub.presentation.charts import Series, error_bars, hints, legend_height, partial_name, plain, symbols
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
        traces = [
            _curve(number, name, own, partial)
            for partial in (False, True)
            for number, (name, points) in enumerate(self.lines)
            if (own := [point for point in points if point.cell.partial == partial])
        ]
        places = [point.x for _, points in self.lines for point in points] or [1]
        first, last = min(places), max(places)
        traces += [_level(number, *level, first, last) for number, level in enumerate(self.levels.items())]
        is_counted = all(place == int(place) for place in places) and last - first < _MOST_TICKS
        ticks = {"showgrid": False, "zeroline": False, **({"dtick": 1} if is_counted else {})}
        extent = {"exponentformat": "SI" if last >= 1 else "e"} if self.axis else {"range": [0.5, last + 0.5]}
        layout = {
            "height": 360 + legend_height(len(traces)),
            "showlegend": True,
            "xaxis": {"title": {"text": plain(self.axis or "Version", 80)}, **extent, **ticks},
            "yaxis": {"title": {"text": plain(self.value_title, 80)}},
        }
        return {"data": traces, "layout": layout}


def _curve(number: int, name: str, points: Sequence[Point], partial: bool) -> dict[str, Any]:
    cells = [point.cell for point in points]
    return {
        "type": "scatter",
        "mode": "markers" if partial else "lines+markers",
        "name": plain(partial_name(name) if partial else name),
        "x": [point.x for point in points],
        "y": [cell.value for cell in cells],
        # A costly score may be sent for only some of the checkpoints.
        "connectgaps": True,
        "error_y": {**error_bars(cells), "thickness": 1},
        "line": {"width": 1.75},
        "marker": {"size": 8, "symbol": symbols(number, cells)},
        "hovertext": hints([point.label for point in points], Series(name, cells)),
        "hoverinfo": "text",
        "customdata": [cell.href for cell in cells],
    }


def _level(number: int, name: str, cell: Cell, first: float, last: float) -> dict[str, Any]:
    dashes = ("dash", "dot", "dashdot", "longdash", "longdashdot")
    return {
        "type": "scatter",
        "mode": "lines" if first < last else "markers",
        "name": plain(name),
        "x": [first, last],
        "y": [cell.value] * 2,
        "line": {"width": 1.5, "dash": dashes[number % len(dashes)]},
        "hovertext": hints(["Newest version"], Series(name, [cell])) * 2,
        "hoverinfo": "text",
        "customdata": [cell.href] * 2,
    }
