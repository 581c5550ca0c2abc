"""Which automatic metric agrees with the raters."""

from dataclasses import asdict
from typing import Any

import numpy as np
from django.utils.functional import cached_property

from annotations.reports.sheets import Sheet, coefficient, count
from annotations.reports.systems import SystemScores
from annotations.sessions.results.ratings import SessionRatings
from evalhub.analysis.results import Results
from evalhub.benchmarks.models import Prediction
from evalhub.presentation.scatter import Point, ScatterChart
from evalhub.presentation.scores import axis_title
from evalhub.presentation.tables import Cell, Column, mark_extremes
from scoring.metric import Measure
from scoring.stats.correlation import Correlation, metric_agreement
from scoring.stats.jackknife import is_above_zero

_LEVELS = {"systems": "Systems", "pooled": "All outputs", "grouped": "Within an example"}
_MOST_POINTS = 3000


class MetricCorrelations:
    def __init__(self, ratings: SessionRatings, human: SystemScores, results: Results) -> None:
        self._human, self._results = human, results
        self.measures = [each for each in results.automatic if not results.is_whole(each) and results.statistics(each)]
        # A metric gives a reference full marks against itself, which says nothing about the metric.
        self.left_out = _references_among(ratings) if self.measures and ratings.protocol.rates_outputs else []
        self._rated = {name: rows for name, rows in human.statistics.items() if name not in self.left_out}
        self.found = {
            measure.name: metric_agreement((measure, results.statistics(measure)), (human.measure, self._rated))
            for measure in self.measures
        }

    def to_json(self) -> dict[str, Any]:
        return {
            name: {
                **asdict(found.systems),
                "items": asdict(found.pooled),
                "within_examples": asdict(found.grouped),
                "signature": self._results.signature(name),
                "points": {system: {"metric": x, "human": y} for system, (x, y) in found.points.items()},
            }
            for name, found in self.found.items()
        }

    @property
    def ranked(self) -> list[Measure]:
        """By Kendall's tau over all outputs; last, those for which it is undefined."""
        taus = {name: found.pooled.kendall for name, found in self.found.items()}
        return sorted(self.measures, key=lambda each: (taus[each.name] is None, -(taus[each.name] or 0)))

    @cached_property
    def closest_beats_chance(self) -> bool | None:
        """Where a set's examples come in groups: whether the best tau over all outputs is more than chance."""
        human, closest = self._human, self.ranked[0]
        if human.resampling.groups is None:
            return None
        sides = (closest, self._results.statistics(closest)), (human.measure, self._rated)
        return is_above_zero(
            lambda mask: metric_agreement(*sides, mask).pooled.kendall, human.rated, human.resampling.groups
        )

    @property
    def grid(self) -> list[tuple[str, str, list[Cell]]]:
        """The sheet with one row for each metric: its label, its signature, and the figures of all levels."""
        ranked = self.ranked
        figures = [
            [cell for level in _LEVELS for cell in _figures(getattr(self.found[each.name], level))] for each in ranked
        ]
        marked = zip(*(mark_extremes(column, True) for column in zip(*figures, strict=True)), strict=True)
        return [
            (each.label, self._results.signature(each.name), list(row))
            for each, row in zip(ranked, marked, strict=True)
        ]

    @property
    def levels(self) -> list[tuple[str, int]]:
        """Each level's label, and the largest number of points that any metric has at that level."""
        return [
            (label, max(getattr(each, level).n for each in self.found.values())) for level, label in _LEVELS.items()
        ]

    def sheet(self) -> Sheet:
        def row(measure: Measure, level: str) -> list[str | Cell]:
            found: Correlation = getattr(self.found[measure.name], level)
            return [measure.label, _LEVELS[level], count(found.n), *_figures(found)]

        columns = [Column("metric", "Metric"), Column("level", "Among"), Column("n", "n"), Column("pearson", "Pearson")]
        columns += [Column("kendall", "Kendall's tau-b"), Column("pairwise_accuracy", "Pairwise accuracy")]
        note = (
            "On the rated outputs only; the metric with the highest tau over all outputs is first. Positive means that "
            "it prefers what the raters prefer. With few systems, one outlier can make Pearson high."
        )
        if self.left_out:
            note += f" Left out for being a reference: {', '.join(self.left_out)}."
        rows = [row(measure, level) for measure in self.ranked for level in _LEVELS]
        return Sheet("metrics", "Which metric agrees with the raters", columns, rows, note, "undefined")

    def charts(self, measure: Measure, examples_url: str) -> list[ScatterChart]:
        human, axes = self._human.measure, (axis_title(measure), axis_title(self._human.measure))
        points = self.found[measure.name].points
        # In the order of the other charts, which gives each system its colour.
        systems = {name: [Point(*points[name], name)] for name in self._human.cells if name in points}
        outputs = {}
        for name in systems:
            x, y = self._results.sentence_scores(name, measure), human.sentence_scores(self._rated[name])
            if x is not None:
                both = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
                shown = np.sort(np.random.default_rng(0).permutation(both)[: _MOST_POINTS // len(systems)])
                outputs[name] = [
                    Point(float(x[at]), float(y[at]), f"{name}, example {at + 1}", f"{examples_url}?index={at}")
                    for at in shown
                ]
        drawn, total = sum(map(len, outputs.values())), self.found[measure.name].pooled.n
        title = f"{measure.label} and raters, per output"
        if drawn < total:
            title += f" ({drawn:,} of {total:,})"
        return [
            ScatterChart(f"{measure.label} and raters, per system", *axes, systems, size=11),
            *([ScatterChart(title, *axes, outputs)] if drawn else []),
        ]


def _figures(found: Correlation) -> list[Cell]:
    return [coefficient(each) for each in (found.pearson, found.kendall, found.pairwise_accuracy)]


def _references_among(ratings: SessionRatings) -> list[str]:
    """The systems whose every rated output is one of its example's references."""
    examples = ratings.session.eval_set.examples.filter(position__in=ratings.assignments.values("position"))
    references = dict(examples.values_list("position", "references"))
    outputs = Prediction.objects.filter(pk__in=ratings.assignments.values("outputs__prediction"))
    copies: dict[int, bool] = {}
    for run, at, text in outputs.values_list("run", "position", "text").iterator():
        copies[run] = copies.get(run, True) and text in references.get(at, ())
    return [name for name, run in ratings.runs.items() if copies.get(run.pk)]
