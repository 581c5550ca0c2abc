"""Charts as image files without a browser, for REST. Plotly would need Chrome for that."""

import math
import textwrap
from importlib.util import find_spec
from io import BytesIO
from typing import TYPE_CHECKING

from evalhub.presentation.charts import MOST_ROWS, IntervalChart, Rows, Series
from evalhub.presentation.legends import SHAPES, SHOWN_AT_FIRST, Look, left_out
from scoring.errors import Unavailable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

_PANELS_ABREAST, _MOST_PANELS = 4, 12
# In characters.
_LABEL_WIDTH, _TITLE_WIDTH = 44, 24


def draw(chart: IntervalChart, image_format: str) -> bytes:
    if find_spec("matplotlib") is None:
        raise Unavailable('PNG and SVG over REST need matplotlib. Install it with: pip install ".[charts]"')
    from matplotlib.figure import Figure

    figure = Figure(layout="constrained")
    note = (_as_panels if len(chart.series) > SHOWN_AT_FIRST else _as_rows)(figure, chart)
    if note:
        figure.suptitle(note, x=0.01, horizontalalignment="left", fontsize="small", color="0.35")
    image = BytesIO()
    figure.savefig(image, format=image_format, dpi=200)
    return image.getvalue()


def _as_rows(figure: "Figure", chart: IntervalChart) -> str:
    """Returns what was left out, as `_as_panels` does."""
    rows, axes = Rows.of(chart.categories, chart.series), figure.subplots()
    handles = [_dots(axes, series, Look(number), rows.offset(number)) for number, series in enumerate(rows.series)]
    height = 1 + len(rows.categories) * max(_name_rows(axes, rows), 0.12 + 0.1 * len(handles))
    axes.set_xlabel(_plain(chart.value_title, 70))
    if len(handles) > 1:
        names = [_plain(series.name) for series in rows.series]
        figure.legend(handles, names, loc="outside lower center", ncols=2, frameon=False, fontsize="small")
        height += 0.35 * math.ceil(len(handles) / 2)
    figure.set_size_inches(8, height)
    return rows.note


def _as_panels(figure: "Figure", chart: IntervalChart) -> str:
    """Too many series for a legend: a panel for each category, in which each series has a row with its name.

    Each panel has its own scale, or the extremes of one tiny tag would squeeze the intervals of all others.
    """
    titles, names = chart.categories[:_MOST_PANELS], [series.name for series in chart.series]
    abreast = min(max(len(titles), 1), _PANELS_ABREAST)
    grid = figure.subplots(max(math.ceil(len(titles) / abreast), 1), abreast, sharey=True, squeeze=False)
    row_height = 0.0
    for at, axes in enumerate(grid.flat):
        if at >= len(titles):
            axes.set_visible(False)
            continue
        rows = Rows.of(names, [Series(titles[at], [series.cells[at] for series in chart.series])])
        _dots(axes, rows.series[0], Look(0), 0)
        row_height = _name_rows(axes, rows)
        axes.set_title(_plain(titles[at], _TITLE_WIDTH), fontsize="medium")
    figure.supxlabel(_plain(chart.value_title, 70), fontsize="medium")
    figure.set_size_inches(4 + 2 * abreast, 0.6 + len(grid) * (0.8 + row_height * min(len(names), MOST_ROWS)))
    notes = left_out(MOST_ROWS, len(names), "systems"), left_out(len(titles), len(chart.categories), "panels")
    return "\n".join(filter(None, notes))


def _dots(axes: "Axes", series: Series, look: Look, offset: float) -> "Line2D":
    """Returns the mark for the legend. That of a partial run's score is hollow, as in the page."""
    colour, shape = f"C{look.colour - 1}", SHAPES[look.shape][1]
    marks = [(cell, row + offset) for row, cell in enumerate(series.cells) if cell.value is not None]
    if spans := [(y, cell.low, cell.high) for cell, y in marks if cell.low is not None and cell.high is not None]:
        places, lows, highs = zip(*spans, strict=True)
        axes.hlines(places, lows, highs, color=colour)

    def plot(partial: bool) -> "Line2D":
        own = [(cell.value or 0, y) for cell, y in marks if cell.partial == partial]
        fill = "white" if partial else colour
        return axes.plot([x for x, _ in own], [y for _, y in own], shape, color=colour, markerfacecolor=fill)[0]

    plot(True)
    return plot(False)


def _name_rows(axes: "Axes", rows: Rows) -> float:
    """Returns the height in inches that a row needs for its name."""
    names = [_plain(name) for name in rows.categories]
    axes.set_yticks(range(len(names)), names, fontsize="small")
    axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    return 0.34 if any("\n" in name for name in names) else 0.24


def _plain(text: str, width: int = _LABEL_WIDTH) -> str:
    """On two lines at most. matplotlib reads text between dollar signs as a formula."""
    lines = textwrap.wrap(text, width)
    if len(lines) > 2:
        # The names of a sweep differ at their ends.
        lines = [lines[0], "…" + " ".join(text.split())[1 - width :]]
    return "\n".join(lines).replace("$", r"\$")
