"""Lines through points, such as precision against recall."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evalhub.presentation.charts import escaped, wrapped
from evalhub.presentation.legends import MOST_SERIES, SHOWN_AT_FIRST, Key, Look, figure_of, left_out


@dataclass(frozen=True)
class Line:
    """`notes` has a text for each point. Only the point at `marked` gets a symbol. A click opens `href`."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    notes: Sequence[str]
    marked: int | None = None
    href: str = ""


@dataclass(frozen=True)
class CurveChart:
    title: str
    x_title: str
    y_title: str
    lines: Sequence[Line]

    def figure(self) -> dict[str, Any]:
        lines = self.lines[:MOST_SERIES]
        traces = [
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": escaped(line.name),
                "x": [round(value, 3) for value in line.x],
                "y": [round(value, 3) for value in line.y],
                "line": Look(number).line(1.75),
                "marker": {"size": 11, "symbol": Look(number).shape},
                # A list of sizes would do too, but would take the symbol out of an image's legend.
                "selectedpoints": [] if line.marked is None else [line.marked],
                "unselected": {"marker": {"opacity": 0}},
                "hovertext": [f"{wrapped(line.name)}<br>{wrapped(note)}" for note in line.notes],
                "hoverinfo": "text",
                "customdata": [line.href] * len(line.x),
            }
            for number, line in enumerate(lines)
        ]
        layout = {
            "height": 380,
            "xaxis": {"title": {"text": escaped(self.x_title)}, "rangemode": "tozero"},
            "yaxis": {"title": {"text": escaped(self.y_title)}, "rangemode": "tozero"},
        }
        keys = [Key.line(line.name, Look(number), shown=number < SHOWN_AT_FIRST) for number, line in enumerate(lines)]
        return figure_of(traces, layout, keys, [left_out(len(lines), len(self.lines), "systems")])
