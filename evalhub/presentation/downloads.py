"""The formats in which the tables and charts of pages are exported."""

from typing import Any

from django.http import HttpResponse

from evalhub.presentation import images
from evalhub.presentation.charts import IntervalChart
from evalhub.presentation.exports import Format, by_name, choose
from evalhub.presentation.latex import to_latex
from evalhub.presentation.tables import Table, to_csv

TABLE_FORMATS = by_name(
    Format[Table]("csv", "CSV", "csv", lambda table: [to_csv(table)]),
    Format[Table]("latex", "LaTeX", "tex", lambda table: [to_latex(table)]),
)
IMAGE_FORMATS = by_name(
    Format[IntervalChart]("png", "PNG", "png", lambda chart: [images.draw(chart, "png")]),
    Format[IntervalChart]("svg", "SVG", "svg", lambda chart: [images.draw(chart, "svg")]),
)


def table_file(stem: str, file_format: str, table: Table, chart: IntervalChart | None = None) -> HttpResponse:
    """`table` as CSV or LaTeX, or its chart as an image."""
    formats: dict[str, Format[Any]] = {**TABLE_FORMATS, **IMAGE_FORMATS} if chart else TABLE_FORMATS
    return choose(formats, file_format).send_whole(chart if file_format in IMAGE_FORMATS else table, stem)
