"""The dashboard's scores: systems against strategies, counts of tuples, and precision-recall curves."""

from dataclasses import replace

import numpy as np

from evalhub.analysis.leaderboard import measure_cells
from evalhub.analysis.results import Results
from evalhub.analysis.selection import Selection
from evalhub.kinds.oie.dashboard.grids import Grid
from evalhub.kinds.oie.filters import OUTCOMES
from evalhub.presentation.curves import CurveChart, Line
from evalhub.presentation.tables import Cell, Column
from scoring.errors import InputError
from scoring.metric import Floats, Metric
from scoring.oie import curves
from scoring.oie.alignment import VIEWS

MEASURES = {"f1": "F1", "p": "Precision", "r": "Recall", "f2": "F2", "auc": "AUC"}
_POINTS_DRAWN = 250


def checked_measure(name: str) -> str:
    if name and name not in MEASURES:
        raise InputError(f"There is no measure named {name!r}. Choose from: {', '.join(MEASURES)}.")
    return name or "f1"


def _examples_url(selection: Selection, system: str, metric: str, measure: str) -> str:
    """The address of the sentences that a score comes from, the worst first."""
    sort = f"{metric}_{'f1' if measure == 'auc' else measure}:{system}"
    return selection.url("examples", systems=system, sort=sort, **({"strategy": metric} if metric in VIEWS else {}))


def _cells(selection: Selection, metric: str, measure: str) -> dict[str, Cell]:
    cells = measure_cells(selection, selection.results.measures[f"{metric}_{measure}"])
    return {
        system: replace(cell, href=_examples_url(selection, system, metric, measure)) for system, cell in cells.items()
    }


def _reporting(results: Results, measure: str) -> list[Metric]:
    """An outside score may have such a name too, but it has no counts."""
    computed = results.measures.keys() - results.outside.keys()
    return [metric for name, metric in results.metrics.items() if f"{name}_{measure}" in computed]


def strategy_grid(selection: Selection, measure: str) -> Grid:
    """One measure under every metric that has it."""
    results = selection.results
    metrics = {metric.name: metric for metric in _reporting(results, measure)}
    return Grid(
        "strategies",
        f"{MEASURES[measure]} by strategy",
        list(results.runs),
        [Column(f"{name}_{measure}", metric.label, measure != "auc") for name, metric in metrics.items()],
        {f"{name}_{measure}": _cells(selection, name, measure) for name in metrics},
        "" if metrics else f"None of this set's metrics has {MEASURES[measure]}.",
    )


def totals_of(selection: Selection, strategy: str) -> dict[str, Floats]:
    """For each system that is scored, the sum of the slice's rows."""
    results = selection.results
    systems = results.statistics(results.measure(strategy)) if strategy in selection.eval_set.metrics else {}
    return {name: each.rows[selection.mask & each.covered].sum(axis=0, dtype=float) for name, each in systems.items()}


def metric_grid(selection: Selection, metric: Metric) -> Grid:
    """All that one metric reports, after the counts behind it where it judges whole tuples."""
    columns, cells = [], {}
    if metric.name in VIEWS:
        totals = totals_of(selection, metric.name)
        for place, outcome in enumerate(OUTCOMES):
            columns.append(Column(outcome, outcome.capitalize()))
            cells[outcome] = {
                system: count_cell(selection, sums[place], system, metric.name, "outcome", outcome)
                for system, sums in totals.items()
            }
    for measure in ("p", "r", "f1", "f2", "auc"):
        if (name := f"{metric.name}_{measure}") in selection.results.measures:
            columns.append(Column(name, MEASURES[measure], measure != "auc"))
            cells[name] = _cells(selection, metric.name, measure)
    title = f"{metric.label} matching" if metric.name in VIEWS else f"{metric.label} scores"
    return Grid(metric.name, title, list(selection.results.runs), columns, cells, metric.summary)


def count_cell(selection: Selection, count: float, system: str, strategy: str, parameter: str, value: str) -> Cell:
    """It opens the sentences of the slice in which the filter `parameter` finds `value` for that system."""
    narrower = {parameter: [*selection.getlist(parameter), f"{value}:{system}"]}
    href = selection.url("examples", systems=system, strategy=strategy, **narrower)
    return Cell(int(count), decimals=0, href=href if count else "")


def curve_metrics(selection: Selection) -> list[Metric]:
    return _reporting(selection.results, "auc")


def curves_of(selection: Selection, metric: Metric) -> dict[str, curves.Curve]:
    systems = selection.results.statistics(metric.measures[0])
    return {system: curves.curve(statistics, selection.mask) for system, statistics in systems.items()}


def curve_chart(selection: Selection, metric: Metric) -> CurveChart:
    """Long curves are thinned. The symbol is at the slice's best F1."""
    lines = []
    for system, curve in curves_of(selection, metric).items():
        best = curve.optimal
        spread = np.linspace(0, len(curve.thresholds) - 1, _POINTS_DRAWN, dtype=int).tolist()
        points = [] if best is None else sorted({*spread, best})
        recall, precision = curve.recall[points].tolist(), curve.precision[points].tolist()
        notes = [
            f"From confidence {threshold:.4g}: P {p:.2f}, R {r:.2f}"
            for threshold, p, r in zip(curve.thresholds[points], precision, recall, strict=True)
        ]
        marked = None if best is None else points.index(best)
        lines.append(
            Line(system, recall, precision, notes, marked, _examples_url(selection, system, metric.name, "f1"))
        )
    return CurveChart(f"{metric.label}: precision against recall", "Recall", "Precision", lines)
