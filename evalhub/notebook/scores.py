"""Scores of the whole set and of each tag."""

from typing import TYPE_CHECKING

import numpy as np

from evalhub.notebook import drawing
from evalhub.notebook.scoresheet import MetricNames, Scoresheet, choose_metrics
from evalhub.presentation.charts import Chart, IntervalChart, Series
from evalhub.presentation.listings import Listing, count_cell
from evalhub.presentation.scores import axis_title, cells_with_ties
from evalhub.presentation.set_statistics import ScoreFigures
from evalhub.presentation.tables import Cell, Column, Table
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.evaluation.evaluate import MetricResult
from scoring.evaluation.report import tag_masks
from scoring.stats.bootstrap import FEW_GROUPS, Bootstrap
from scoring.stats.distributions import distributions

if TYPE_CHECKING:
    from IPython.display import HTML


def draw_scores(dataset: Dataset, metrics: MetricNames, charts: bool) -> "HTML":
    if not metrics:
        raise InputError('Name at least one metric, as in ["bleu", "chrf"].')
    sheet, size = Scoresheet(dataset), len(dataset.examples)
    scored = sheet.score(choose_metrics(metrics, dataset))
    whole = Bootstrap(np.ones(size, dtype=bool))
    cells = [cells_with_ties(whole, each.measure, each.systems) for each in scored]
    if scored and size < FEW_GROUPS:
        sheet.warnings.append(f"With fewer than {FEW_GROUPS} examples, intervals come out too narrow.")
    context = {
        "listings": [_corpus_listing(dataset, scored, cells), *_tag_listings(dataset, scored)] if scored else [],
        "charts": [chart for pair in zip(scored, cells, strict=True) for chart in _charts(*pair)] if charts else [],
        "scored": scored,
    }
    return drawing.draw("notebook/scores.html", context, sheet.warnings, sheet.failures)


def _corpus_listing(dataset: Dataset, scored: list[MetricResult], cells: list[dict[str, Cell]]) -> Listing:
    columns = [Column(each.measure.name, each.measure.label, has_interval=True) for each in scored]
    rows: list[list[str | Cell]] = [
        [system.name, *(own.get(system.name, Cell()) for own in cells)] for system in dataset.systems
    ]
    notes = [f"{len(dataset.examples)} examples", *(f"{each.measure.name}: {each.signature}" for each in scored)]
    note = "Brackets hold 95% intervals."
    if len(rows) > 1:
        note = f"The best is bold, the worst underlined, and ≈ is statistically tied with the best. {note}"
    if lower := [each.measure.label for each in scored if not each.measure.higher_is_better]:
        note += f" Lower is better for {', '.join(lower)}."
    return Listing("scores", "Scores", Table([Column("system", "System"), *columns], rows, notes), note)


def _tag_listings(dataset: Dataset, scored: list[MetricResult]) -> list[Listing]:
    """Make a table for each metric, with the largest tag first."""
    if not (masks := tag_masks(dataset.examples)):
        return []
    rows: list[list[list[str | Cell]]] = [[] for _ in scored]
    for tag, mask in masks.items():
        bootstrap = Bootstrap(mask)
        for each, own in zip(scored, rows, strict=True):
            cells = cells_with_ties(bootstrap, each.measure, each.systems)
            own.append([tag, count_cell(int(mask.sum())), *(cells.get(name, Cell()) for name in each.systems)])
    columns = [Column("tag", "Tag"), Column("examples", "Examples")]
    columns += [Column(system.name, system.name, has_interval=True) for system in dataset.systems]
    return [
        Listing(
            f"{each.measure.name}-by-tag",
            f"{each.measure.label} by tag",
            Table(columns, own, [f"{each.measure.name}: {each.signature}"]),
        )
        for each, own in zip(scored, rows, strict=True)
    ]


def _charts(scored: MetricResult, cells: dict[str, Cell]) -> list[Chart]:
    measure = scored.measure
    series = Series(measure.label, list(cells.values()))
    spread = distributions({system: measure.sentence_scores(own) for system, own in scored.systems.items()})
    by_system = IntervalChart(f"{measure.label} by system", axis_title(measure), list(cells), [series])
    return [by_system, *([ScoreFigures(measure, spread).chart()] if spread.systems else [])]
