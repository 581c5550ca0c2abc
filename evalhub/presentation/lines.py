"""Distributions as lines, which stay legible where a dozen sets of bars would not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evalhub.presentation.charts import SYMBOLS, legend_height, plain


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float
    hint: str
    href: str = ""


@dataclass(frozen=True)
class Trace:
    """One that is not `shown` waits in the legend for a click."""

    name: str
    points: Sequence[Point]
    shown: bool = True


@dataclass(frozen=True)
class LineChart:
    title: str
    x_title: str
    y_title: str
    traces: Sequence[Trace]
    logarithmic: bool = False

    def figure(self) -> dict[str, Any]:
        traces = [
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": plain(trace.name),
                "visible": trace.shown or "legendonly",
                "x": [point.x for point in trace.points],
                "y": [point.y for point in trace.points],
                "line": {"width": 1.5},
                "marker": {"size": 5, "symbol": SYMBOLS[number % len(SYMBOLS)]},
                "hovertext": [f"{plain(trace.name, 60)}<br>{plain(point.hint, 60)}" for point in trace.points],
                "hoverinfo": "text",
                "customdata": [point.href for point in trace.points],
            }
            for number, trace in enumerate(self.traces)
        ]
        scale = {"type": "log", "dtick": 1} if self.logarithmic else {"rangemode": "tozero"}
        layout = {
            "height": 340 + legend_height(len(traces)),
            "showlegend": True,
            "xaxis": {"title": {"text": plain(self.x_title, 80)}, **scale},
            "yaxis": {"title": {"text": plain(self.y_title, 80)}, **scale},
        }
        return {"data": traces, "layout": layout}
