"""Scores of the whole set and of each tag."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from evalhub.notebook import drawing
from evalhub.notebook.scoresheet import MetricNames, Scoresheet, choose_metrics
from evalhub.presentation.charts import Chart, IntervalChart, Series, chart_names
from evalhub.presentation.listings import Listing, count_cell
from evalhub.presentation.scores import axis_title, cells_with_ties
from evalhub.presentation.set_statistics import ScoreFigures
from evalhub.presentation.tables import Cell, Column, Table, split_rows
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.evaluation.coverage import Coverage
from scoring.evaluation.datasets import scored_examples
from scoring.evaluation.evaluate import MetricResult
from scoring.evaluation.report import tag_masks
from scoring.metric import Mask
from scoring.stats.distributions import distributions
from scoring.stats.units import Resampling

if TYPE_CHECKING:
    from IPython.display import HTML


def draw_scores(dataset: Dataset, metrics: MetricNames, charts: bool, common: bool) -> "HTML":
    if not metrics:
        raise InputError('Name at least one metric, as in ["bleu", "chrf"].')
    sheet, coverage = Scoresheet(dataset), Coverage.of_outputs(dataset.kind, dataset.outputs_by_system)
    mask = scored_examples(dataset, coverage, common=common)
    resampling, partial = Resampling.of_examples(dataset.examples), coverage.partial(mask)
    systems = [*(system.name for system in dataset.systems if system.name not in partial), *partial]
    scored = sheet.score(choose_metrics(metrics, dataset))
    whole = resampling.bootstrap(mask)
    cells = [cells_with_ties(whole, each.measure, each.systems, partial) for each in scored]
    listings = [
        _corpus_listing(systems, scored, cells, mask, partial, resampling),
        *_tag_listings(systems, scored, tag_masks(dataset.examples, mask), coverage, resampling),
    ]
    charted = zip(scored, cells, strict=True) if charts else ()
    context = {
        "listings": listings if scored else [],
        "charts": [chart for each, own in charted for chart in _charts(systems, each, own, mask, partial)],
        "scored": scored,
    }
    return drawing.draw("notebook/scores.html", context, sheet.warnings, sheet.failures)


def _corpus_listing(
    systems: list[str],
    scored: list[MetricResult],
    cells: list[dict[str, Cell]],
    mask: Mask,
    partial: Collection[str],
    resampling: Resampling,
) -> Listing:
    columns = [Column(each.measure.name, each.measure.label, has_interval=True) for each in scored]
    rows: list[tuple[bool, list[str | Cell]]] = [
        (system in partial, [system, *(own.get(system, Cell()) for own in cells)]) for system in systems
    ]
    notes = [f"{mask.sum()} examples", *(f"{each.measure.name}: {each.signature}" for each in scored)]
    bootstrap = resampling.bootstrap(mask)
    notes += resampling.notes(bootstrap)
    shortage = resampling.shortage(bootstrap)
    note = shortage or f"Brackets hold 95% intervals. {resampling.note}"
    if len(rows) > 1:
        ties = "" if shortage else ", and ≈ is statistically tied with the best"
        note = f"The best is bold, the worst underlined{ties}. {note}"
    if lower := [each.measure.label for each in scored if not each.measure.higher_is_better]:
        note += f" Lower is better for {', '.join(lower)}."
    if partial:
        note += " Pass common=True to rank all systems on the examples that they all cover."
    if not mask.all():
        note += f" Only the examples that all systems cover are scored: {mask.sum():,} of {len(mask):,}."
    return Listing("scores", "Scores", split_rows([Column("system", "System"), *columns], rows, notes), note)


def _tag_listings(
    systems: list[str], scored: list[MetricResult], masks: dict[str, Mask], coverage: Coverage, resampling: Resampling
) -> list[Listing]:
    """Make a table for each metric, with the largest tag first."""
    if not masks:
        return []
    rows: list[list[list[str | Cell]]] = [[] for _ in scored]
    for tag, mask in masks.items():
        bootstrap = resampling.bootstrap(mask)
        for each, own in zip(scored, rows, strict=True):
            cells = cells_with_ties(bootstrap, each.measure, each.systems, coverage.partial(mask))
            own.append([tag, count_cell(int(mask.sum())), *(cells.get(name, Cell()) for name in systems)])
    columns = [Column("tag", "Tag"), Column("examples", "Examples")]
    columns += [Column(system, system, has_interval=True) for system in systems]
    return [
        Listing(
            f"{each.measure.name}-by-tag",
            f"{each.measure.label} by tag",
            Table(columns, own, [f"{each.measure.name}: {each.signature}", resampling.note, resampling.minimum]),
        )
        for each, own in zip(scored, rows, strict=True)
    ]


def _charts(
    systems: list[str], scored: MetricResult, cells: dict[str, Cell], mask: Mask, partial: Collection[str]
) -> list[Chart]:
    measure, shown = scored.measure, [system for system in systems if system in cells]
    series = Series(measure.label, [cells[system] for system in shown])
    spread = distributions({system: measure.sentence_scores(scored.systems[system])[mask] for system in systems})
    by_system = IntervalChart(f"{measure.label} by system", axis_title(measure), chart_names(shown, partial), [series])
    return [by_system, *([ScoreFigures(measure, spread, partial=partial).chart()] if spread.systems else [])]
