"""Scores over the versions of systems."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evalhub.presentation.charts import Series, error_bars, hints, legend_height, partial_name, plain, symbols
from evalhub.presentation.tables import Cell

_MOST_TICKS = 20


@dataclass(frozen=True)
class HistoryChart:
    """A line per system, through its cells by version. A cell's `href` opens when its mark is clicked.

    Partial versions stand beside the line, under a name of their own.
    """

    title: str
    value_title: str
    systems: Mapping[str, Mapping[int, Cell]]

    def figure(self) -> dict[str, Any]:
        groups = [
            (number, system, partial, cells)
            for partial in (False, True)
            for number, (system, versions) in enumerate(self.systems.items())
            if (cells := {version: cell for version, cell in versions.items() if cell.partial == partial})
        ]
        traces = [
            {
                "type": "scatter",
                "mode": "markers" if partial else "lines+markers",
                "name": plain(partial_name(system) if partial else system),
                "x": list(cells),
                "y": [cell.value for cell in cells.values()],
                "error_y": {**error_bars(list(cells.values())), "thickness": 1},
                "line": {"width": 1.75},
                "marker": {"size": 8, "symbol": symbols(number, cells.values())},
                "hovertext": hints([f"Version {version}" for version in cells], Series(system, list(cells.values()))),
                "hoverinfo": "text",
                "customdata": [cell.href for cell in cells.values()],
            }
            for number, system, partial, cells in groups
        ]
        last = max((version for cells in self.systems.values() for version in cells), default=1)
        whole_numbers = {"dtick": 1} if last <= _MOST_TICKS else {}
        layout = {
            "height": 360 + legend_height(len(traces)),
            "showlegend": True,
            "xaxis": {"title": {"text": "Version"}, "range": [0.5, last + 0.5], "showgrid": False, **whole_numbers},
            "yaxis": {"title": {"text": plain(self.value_title, 80)}},
        }
        return {"data": traces, "layout": layout}
