"""Grouped bars whose marks open the examples behind them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evalhub.presentation.charts import Rows, Series, bar_marker, error_bars, escaped, hints
from evalhub.presentation.legends import SHOWN_AT_FIRST, Key, Look, figure_of


@dataclass(frozen=True)
class BarChart:
    """A row per category, with a bar for each series: side by side, or `stacked` where they add up."""

    title: str
    value_title: str
    categories: Sequence[str]
    series: Sequence[Series]
    stacked: bool = False

    def figure(self) -> dict[str, Any]:
        rows = Rows.of(self.categories, self.series, may_turn=not self.stacked)
        traces = [
            {
                "type": "bar",
                "orientation": "h",
                "name": escaped(series.name),
                "x": [cell.value for cell in series.cells],
                "y": list(range(len(rows.categories))),
                "error_x": error_bars(series.cells) if any(cell.interval for cell in series.cells) else {},
                "marker": bar_marker(number),
                "hovertext": hints(rows.categories, series),
                "hoverinfo": "text",
                "customdata": [cell.href for cell in series.cells],
            }
            for number, series in enumerate(rows.series)
        ]
        # A stack that lacked a series would give a wrong total.
        shown = len(traces) if self.stacked else min(len(traces), SHOWN_AT_FIRST)
        layout = {
            **rows.layout(2 if self.stacked else shown),
            "barmode": "stack" if self.stacked else "group",
            "xaxis": {"title": {"text": escaped(self.value_title)}, "rangemode": "tozero"},
        }
        keys = [Key.bar(series.name, Look(number), shown=number < shown) for number, series in enumerate(rows.series)]
        return figure_of(traces, layout, keys if len(self.series) > 1 else (), [rows.note])
