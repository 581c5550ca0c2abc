"""The scatter plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evalhub.presentation.charts import escaped, wrapped
from evalhub.presentation.legends import MOST_SERIES, SHOWN_AT_FIRST, Key, Look, figure_of

# In pixels, as on a phone: the span of the points, the room around it, a point, and the letters and line of a label.
_PLOT, _AROUND, _DOT, _LETTER, _LINE = (220, 310), 30, 8, 6.2, 12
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
    # Whether each point is a system, to be told from the others.
    has_labels: bool = False

    def figure(self) -> dict[str, Any]:
        points = [point for own in self.series.values() for point in own]
        is_crowded = len(self.series) > SHOWN_AT_FIRST
        is_named = self.has_labels or (is_crowded and len(points) == len(self.series))
        layout = {
            "height": 420,
            "xaxis": {"title": {"text": escaped(self.x_title)}, "zeroline": False},
            "yaxis": {"title": {"text": escaped(self.y_title)}, "zeroline": False},
        }
        if is_named and len(points) <= MOST_SERIES:
            traces, keys = self._labelled(points)
            return figure_of(traces, layout, keys)
        if is_named or is_crowded:
            note = "There are too many systems to mark each one. Point at a dot to see its name."
            return figure_of([self._trace(0, "", points)], layout, notes=[note])
        traces = [self._trace(number, *series) for number, series in enumerate(self.series.items())]
        keys = [Key.mark(name, Look(number)) for number, name in enumerate(self.series)]
        return figure_of(traces, layout, keys if self.has_legend else ())

    def _labelled(self, points: Sequence[Point]) -> tuple[list[dict[str, Any]], list[Key]]:
        """With their names, if all of those find room. Otherwise with numbers, which the legend explains."""
        names = [point.name for point in points]
        if all(sides := _sides(points, names)):
            return [self._trace(0, "", points) | _labels(names, sides)], []
        numbers = [str(number) for number in range(1, len(points) + 1)]
        keys = [Key.mark(f"{at + 1}. {name}", Look(at)) for at, name in enumerate(names)]
        traces = [
            self._trace(at, keys[at].name, [points[at]]) | _labels([numbers[at]], [side])
            for at, side in enumerate(_sides(points, numbers))
        ]
        return traces, keys

    def _trace(self, number: int, name: str, points: Sequence[Point]) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "markers",
            "name": escaped(name),
            "x": [point.x for point in points],
            "y": [point.y for point in points],
            "marker": {"size": self.size, "opacity": 0.8, "symbol": Look(number).shape},
            "hovertext": [f"{wrapped(point.name)}<br>{point.x:z.2f}, {point.y:z.2f}" for point in points],
            "hoverinfo": "text",
            "customdata": [point.href for point in points],
        }


def _labels(texts: Sequence[str], sides: Sequence[str]) -> dict[str, Any]:
    return {
        "mode": "markers+text",
        "text": [escaped(text) if side else "" for text, side in zip(texts, sides, strict=True)],
        "textposition": [side or "top center" for side in sides],
        "textfont": {"size": 10},
        "cliponaxis": False,
    }


def _sides(points: Sequence[Point], texts: Sequence[str]) -> list[str]:
    """Each text takes the first side of its point where it covers nothing and stays in the chart, if there is one."""
    places = _pixels(points)
    taken: list[Box] = [(x, y, _DOT, _DOT) for x, y in places]

    def is_free(box: Box) -> bool:
        is_inside = box[0] - box[2] / 2 >= -_AROUND and box[0] + box[2] / 2 <= _PLOT[0] + _AROUND
        return is_inside and not any(_meet(box, each) for each in taken)

    sides = []
    for text, (x, y) in zip(texts, places, strict=True):
        width = _LETTER * len(text)
        boxes = {
            side: (x + right * (width + _DOT + 2) / 2, y + up * (_LINE + _DOT + 2) / 2, width, _LINE)
            for side, (right, up) in _SIDES.items()
        }
        sides.append(next((side for side, box in boxes.items() if is_free(box)), ""))
        if sides[-1]:
            taken.append(boxes[sides[-1]])
    return sides


def _pixels(points: Sequence[Point]) -> list[list[float]]:
    values = np.array([(point.x, point.y) for point in points]).reshape(-1, 2)
    lowest, spans = (values.min(axis=0), np.ptp(values, axis=0)) if len(values) else (np.zeros(2), np.ones(2))
    places: list[list[float]] = ((values - lowest) / np.where(spans, spans, 1) * _PLOT).tolist()
    return places


def _meet(one: Box, other: Box) -> bool:
    return abs(one[0] - other[0]) < (one[2] + other[2]) / 2 and abs(one[1] - other[1]) < (one[3] + other[3]) / 2
