"""How far the scores of a slice agree with the one that is taken as the truth."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np
from django.utils.functional import cached_property

from evalhub.analysis.examples import ExampleRow, load_rows
from evalhub.analysis.leaderboard import slice_notes
from evalhub.analysis.reference_copies import copies_its_reference
from evalhub.analysis.results import Results
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import Score
from evalhub.presentation.agreement import AgreementTable
from evalhub.presentation.scatter import Point, ScatterChart
from evalhub.presentation.scores import axis_title
from evalhub.presentation.tables import Table
from scoring.errors import InputError
from scoring.metric import Measure
from scoring.stats.paired_scores import PairedScores, Scored
from scoring.stats.score_agreement import Dispute, ScoreAgreement, disputes, pair_scores, score_agreement

FEW_DISPUTES, MOST_DISPUTES = 3, 50
MOST_POINTS = 2000


class Agreements:
    """The parameter `a` names the truth. By default it is people's score, or else the set's first."""

    def __init__(self, selection: Selection) -> None:
        self.selection, results = selection, selection.results
        self.measures = [
            each for each in results.measures.values() if any(results.score(system, each) for system in results.runs)
        ]
        by_people = [each for each in self.measures if results.origin(each) == Score.Origin.PEOPLE]
        self.has_ratings = bool(by_people)
        self.truth = self.named("a") or next(iter([*by_people, *self.measures]), results.measure())
        self.others = [each for each in self.measures if each.name != self.truth.name]
        if len(self.others) == len(self.measures):
            self.measures.append(self.truth)

    def named(self, parameter: str) -> Measure | None:
        """It may be a score that only systems other than the chosen ones have."""
        selection, name = self.selection, self.selection.get(parameter)
        if not name:
            return None
        try:
            return selection.results.measure(name)
        except InputError:
            return Results(selection.eval_set, selection.runs.newest).measure(name)

    def pair(self, other: Measure) -> "Pair":
        return Pair(self.selection, self.truth, other)

    def ranking(self, *, seconds: float = inf, at_least: int = 1) -> AgreementTable:
        """It stops after `seconds`, once it has `at_least` so many scores. The next call finds those in the cache."""
        found, deadline = {}, time.monotonic() + seconds
        for other in self.others:
            found[other] = self.pair(other).found
            if len(found) >= at_least and time.monotonic() > deadline:
                break
        return AgreementTable(self.truth, found, self.selection.get("sort"))

    def table(self) -> Table:
        return self.ranking().table(slice_notes(self.selection))


@dataclass(frozen=True)
class Pair:
    selection: Selection
    truth: Measure
    other: Measure

    @cached_property
    def _stamp(self) -> Hashable:
        """Of these two scores only, so that a further one leaves their figures in the cache."""
        results = self.selection.results

        def stamp(measure: Measure) -> Hashable:
            scores = tuple((name, score.stamp) for name in results.runs if (score := results.score(name, measure)))
            return measure.name, measure.higher_is_better, scores

        return stamp(self.truth), stamp(self.other), self.selection.mask_digest

    def _scored(self, measure: Measure) -> Scored:
        results, eval_set = self.selection.results, self.selection.eval_set
        systems = results.statistics(measure)
        if results.origin(measure) != Score.Origin.COMPUTED:
            return measure, systems
        # A metric gives a reference full marks against itself, which says nothing about the metric.
        return measure, {
            name: own for name, own in systems.items() if not copies_its_reference(eval_set, results.runs[name])
        }

    @cached_property
    def found(self) -> ScoreAgreement:
        return cached(
            ("agreement", self._stamp),
            lambda: score_agreement(self._scored(self.other), self._scored(self.truth), self.selection.mask),
        )

    @cached_property
    def _paired(self) -> PairedScores:
        return cached(
            ("paired scores", self._stamp),
            lambda: pair_scores(self._scored(self.other), self._scored(self.truth), self.selection.mask),
        )

    @property
    def can_be_checked(self) -> bool:
        """Whether the other score could be a judge: it has values for single outputs, and they are not people's."""
        return bool(self.found.outputs) and self.selection.results.origin(self.other) != Score.Origin.PEOPLE

    @property
    def may_be_against_people(self) -> bool:
        """A score from elsewhere counts as people's only where the visitor has made it the truth."""
        origin = self.selection.results.origin(self.truth)
        return origin == Score.Origin.PEOPLE or (origin == Score.Origin.OUTSIDE and bool(self.selection.get("a")))

    @property
    def dispute_count(self) -> int:
        """How many are listed in each direction."""
        asked = self.selection.get("disputes") or str(FEW_DISPUTES)
        if not (asked.isdecimal() and len(asked) < 10 and int(asked) <= MOST_DISPUTES):
            raise InputError(f"`disputes` must be a whole number from 0 to {MOST_DISPUTES}, not {asked!r}.")
        return int(asked)

    @cached_property
    def disputes(self) -> dict[str, list[Dispute]]:
        sides = cached(("disputes", self._stamp), lambda: disputes(self._paired, self.other, self.truth, MOST_DISPUTES))
        return dict(zip(("overrated", "underrated"), (side[: self.dispute_count] for side in sides), strict=True))

    def disputed_rows(self) -> dict[str, list[tuple[Dispute, ExampleRow]]]:
        """Each row holds the one output that the scores disagree on."""
        positions = sorted({each.position for side in self.disputes.values() for each in side})
        rows = {row.position: row for row in load_rows(self.selection, positions, outside=[self.truth, self.other])}

        def narrowed(dispute: Dispute) -> ExampleRow:
            row = rows[dispute.position]
            return replace(row, outputs=[output for output in row.outputs if output.system == dispute.system])

        return {name: [(each, narrowed(each)) for each in side] for name, side in self.disputes.items()}

    def charts(self) -> list[ScatterChart]:
        """Each has one series, since dozens of systems cannot be told apart by colour."""
        paired, charts = self._paired, []
        title, axes = f"{self.other.label} and {self.truth.label}", (axis_title(self.other), axis_title(self.truth))
        if len(paired.points) > 1:
            systems = [
                Point(x, y, system, self.selection.url("examples", systems=system))
                for system, (x, y) in paired.points.items()
            ]
            charts.append(
                ScatterChart(
                    f"{title}, per system",
                    *axes,
                    {"Systems": systems},
                    size=9,
                    has_legend=False,
                    has_labels=True,
                )
            )
        # Four points would say less than the two-by-two table.
        if paired.outputs and not self.found.yes_or_no:
            outputs = self._output_points()
            part = f" ({len(outputs):,} of {paired.outputs:,})" if len(outputs) < paired.outputs else ""
            charts.append(
                ScatterChart(f"{title}, per output{part}", *axes, {"Outputs": outputs}, size=5, has_legend=False)
            )
        return charts

    def _output_points(self) -> list[Point]:
        paired = self._paired
        pages = [self.selection.url("examples", systems=system, index=()) for system in paired.systems]
        cells = np.random.default_rng(0).permutation(np.flatnonzero(np.isfinite(paired.truth)))[:MOST_POINTS]
        return [
            Point(
                float(paired.other[row, column]),
                float(paired.truth[row, column]),
                f"{paired.systems[row]}, example {paired.positions[column] + 1}",
                f"{pages[row]}&index={paired.positions[column]}",
            )
            for row, column in zip(*np.unravel_index(cells, paired.truth.shape), strict=True)
        ]

    def to_json(self) -> dict[str, Any]:
        def described(dispute: Dispute) -> dict[str, Any]:
            return {"system": dispute.system, "index": dispute.position, "a": dispute.truth, "b": dispute.other}

        return {
            "a": self.truth.name,
            "b": self.other.name,
            **self.found.to_json(),
            "points": {system: {"a": y, "b": x} for system, (x, y) in self.found.correlations.points.items()},
            **{name: list(map(described, side)) for name, side in self.disputes.items()},
        }
