"""Distributions as lines, which stay legible where a dozen sets of bars would not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evalhub.presentation.charts import escaped, wrapped
from evalhub.presentation.legends import SHOWN_AT_FIRST, Key, Look, figure_of, left_out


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
    """`traces` has at most `MOST_SERIES`, and `omitted` says how many more there would be."""

    title: str
    x_title: str
    y_title: str
    traces: Sequence[Trace]
    logarithmic: bool = False
    omitted: int = 0

    def figure(self) -> dict[str, Any]:
        traces = [
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": escaped(trace.name),
                "x": [point.x for point in trace.points],
                "y": [point.y for point in trace.points],
                "line": Look(number).line(1.5),
                "marker": {"size": 6, "symbol": Look(number).shape},
                "hovertext": [f"{wrapped(trace.name)}<br>{wrapped(point.hint)}" for point in trace.points],
                "hoverinfo": "text",
                "customdata": [point.href for point in trace.points],
            }
            for number, trace in enumerate(self.traces)
        ]
        scale = {"type": "log", "dtick": 1} if self.logarithmic else {"rangemode": "tozero"}
        layout = {
            "height": 340,
            "xaxis": {"title": {"text": escaped(self.x_title)}, **scale},
            "yaxis": {"title": {"text": escaped(self.y_title)}, **scale},
        }
        shown = [number for number, trace in enumerate(self.traces) if trace.shown][:SHOWN_AT_FIRST]
        keys = [Key.line(trace.name, Look(number), shown=number in shown) for number, trace in enumerate(self.traces)]
        return figure_of(traces, layout, keys, [left_out(len(keys), len(keys) + self.omitted, "lines")])
