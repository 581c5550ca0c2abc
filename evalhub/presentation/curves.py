"""Lines through points, such as precision against recall."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evalhub.presentation.charts import SYMBOLS, legend_height, plain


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
        traces = [
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": plain(line.name),
                "x": [round(value, 3) for value in line.x],
                "y": [round(value, 3) for value in line.y],
                "line": {"width": 1.75},
                "marker": {
                    "size": [11 if point == line.marked else 0 for point in range(len(line.x))],
                    "symbol": SYMBOLS[number % len(SYMBOLS)],
                    "opacity": 1,
                },
                "hovertext": [f"{plain(line.name, 60)}<br>{plain(note, 80)}" for note in line.notes],
                "hoverinfo": "text",
                "customdata": [line.href] * len(line.x),
            }
            for number, line in enumerate(self.lines)
        ]
        layout = {
            "height": 380 + legend_height(len(traces)),
            "showlegend": True,
            "xaxis": {"title": {"text": plain(self.x_title, 80)}, "rangemode": "tozero"},
            "yaxis": {"title": {"text": plain(self.y_title, 80)}, "rangemode": "tozero"},
        }
        return {"data": traces, "layout": layout}
