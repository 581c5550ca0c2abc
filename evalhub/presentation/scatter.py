"""The scatter plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evalhub.presentation.charts import SYMBOLS, plain

# In pixels, as in half of a laptop's screen: the span of the points, a point, and the letters and line of a name.
_PLOT, _DOT, _LETTER, _LINE = (480, 300), 8, 5.8, 12
_SIDES = {"top center": (0, 1), "bottom center": (0, -1), "middle right": (1, 0), "middle left": (-1, 0)}
# Its centre, width and height.
Box = tuple[float, float, float, float]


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
    """Each name takes the first side of its point where it covers nothing. Without one, it shows only on hover."""
    names, places = [plain(point.name, 20) for point in points], _pixels(points)
    taken: list[Box] = [(x, y, _DOT, _DOT) for x, y in places]
    sides = []
    for point, (x, y) in zip(points, places, strict=True):
        width = _LETTER * min(len(point.name), 20)
        boxes = {
            side: (x + right * (width + _DOT + 2) / 2, y + up * (_LINE + _DOT + 2) / 2, width, _LINE)
            for side, (right, up) in _SIDES.items()
        }
        sides.append(next((side for side, box in boxes.items() if not any(_meet(box, each) for each in taken)), ""))
        if sides[-1]:
            taken.append(boxes[sides[-1]])
    return {
        "mode": "markers+text",
        "text": [name if side else "" for name, side in zip(names, sides, strict=True)],
        "textposition": [side or "top center" for side in sides],
        "textfont": {"size": 10},
        "cliponaxis": False,
    }


def _pixels(points: Sequence[Point]) -> list[list[float]]:
    values = np.array([(point.x, point.y) for point in points]).reshape(-1, 2)
    spans = np.ptp(values, axis=0) if len(values) else np.ones(2)
    places: list[list[float]] = (values / np.where(spans, spans, 1) * _PLOT).tolist()
    return places


def _meet(one: Box, other: Box) -> bool:
    return abs(one[0] - other[0]) < (one[2] + other[2]) / 2 and abs(one[1] - other[1]) < (one[3] + other[3]) / 2
