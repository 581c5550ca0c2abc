"""The radar (Kiviat) chart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from evalhub.presentation.charts import Series, escaped, hints
from evalhub.presentation.legends import MOST_SERIES, SHOWN_AT_FIRST, Key, Look, figure_of, left_out

T = TypeVar("T")


def _closed(values: Sequence[T]) -> list[T]:
    return [*values, *values[:1]]


@dataclass(frozen=True)
class RadarChart:
    """A spoke per category and an outline per series. All spokes share one scale, which starts at 0."""

    title: str
    categories: Sequence[str]
    series: Sequence[Series]
    height: int = 420

    def figure(self) -> dict[str, Any]:
        # Angles with labels, since two long names may be cut to the same label.
        angles = [360 * spoke / len(self.categories) for spoke in range(len(self.categories))]
        drawn = self.series[:MOST_SERIES]
        traces = [
            {
                "type": "scatterpolar",
                "mode": "lines+markers",
                "name": escaped(series.name),
                "r": _closed([cell.value for cell in series.cells]),
                "theta": _closed(angles),
                "line": Look(number).line(1.5),
                "marker": {"size": 7, "symbol": Look(number).shape},
                "hovertext": _closed(hints(self.categories, series)),
                "hoverinfo": "text",
                "customdata": _closed([cell.href for cell in series.cells]),
            }
            for number, series in enumerate(drawn)
        ]
        spokes = {"tickvals": angles, "ticktext": [escaped(name) for name in self.categories]}
        layout = {
            "height": self.height,
            # In any other mode a polar plot reports no clicks.
            "dragmode": "zoom",
            "polar": {
                "angularaxis": {**spokes, "rotation": 90, "direction": "clockwise"},
                "radialaxis": {"rangemode": "tozero", "nticks": 5, "showline": False, "tickfont": {"size": 10}},
            },
        }
        keys = [Key.line(each.name, Look(number), shown=number < SHOWN_AT_FIRST) for number, each in enumerate(drawn)]
        return figure_of(traces, layout, keys, [left_out(len(drawn), len(self.series), "systems")])
