"""The scatter plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evalhub.presentation.charts import SYMBOLS, plain


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float
    name: str
    href: str = ""


@dataclass(frozen=True)
class ScatterChart:
    """Points by the name of their series. A point's `href` opens when it is clicked."""

    title: str
    x_title: str
    y_title: str
    series: Mapping[str, Sequence[Point]]
    size: int = 6
    has_legend: bool = True
    # Whether each point's name is written above it.
    has_labels: bool = False

    def figure(self) -> dict[str, Any]:
        traces = [
            {
                "type": "scatter",
                "mode": "markers",
                "name": plain(name),
                "x": [point.x for point in points],
                "y": [point.y for point in points],
                # There are eight colours too, so each further round of them starts at another shape.
                "marker": {"size": self.size, "opacity": 0.8, "symbol": SYMBOLS[(number + number // 8) % len(SYMBOLS)]},
                "hovertext": [f"{plain(point.name, 60)}<br>{point.x:z.2f}, {point.y:z.2f}" for point in points],
                "hoverinfo": "text",
                "customdata": [point.href for point in points],
            }
            | (_labels(points) if self.has_labels else {})
            for number, (name, points) in enumerate(self.series.items())
        ]
        layout = {
            "height": 420,
            "showlegend": self.has_legend,
            "xaxis": {"title": {"text": plain(self.x_title, 80)}, "zeroline": False},
            "yaxis": {"title": {"text": plain(self.y_title, 80)}, "zeroline": False},
        }
        return {"data": traces, "layout": layout}


def _labels(points: Sequence[Point]) -> dict[str, Any]:
    return {
        "mode": "markers+text",
        "text": [plain(point.name, 20) for point in points],
        "textposition": "top center",
        "textfont": {"size": 10},
        "cliponaxis": False,
    }
