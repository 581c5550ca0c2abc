"""Scores over calendar time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from evalhub.presentation.charts import Series, escaped, hints
from evalhub.presentation.legends import Key, Look, figure_of

_MOST_TICKS = 6


@dataclass(frozen=True)
class Timeline:
    """Each series has a cell for each day."""

    title: str
    value_title: str
    days: Sequence[date]
    series: Sequence[Series]

    def figure(self) -> dict[str, Any]:
        days = [day.isoformat() for day in self.days]
        traces = [
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": escaped(series.name),
                "x": days,
                "y": [cell.value for cell in series.cells],
                "line": Look(number).line(1.75),
                "marker": {"size": 8, "symbol": Look(number).shape},
                "hovertext": hints(days, series),
                "hoverinfo": "text",
                "customdata": [cell.href for cell in series.cells],
            }
            for number, series in enumerate(self.series)
        ]
        # Left to itself, Plotly puts ticks at hours between a few days.
        ticks = days[:: 1 + (len(days) - 1) // _MOST_TICKS]
        layout = {
            "height": 300,
            "xaxis": {"type": "date", "tickvals": ticks, "tickformat": "%Y-%m-%d"},
            "yaxis": {"title": {"text": escaped(self.value_title)}},
        }
        return figure_of(traces, layout, [Key.line(each.name, Look(number)) for number, each in enumerate(self.series)])
