"""The examples that do most to put each of two systems ahead."""

import math
from dataclasses import dataclass, replace

import numpy as np
from django.utils.functional import cached_property

from evalhub.analysis.comparison import Comparison, Diff
from evalhub.analysis.leads import are_estimates, leads
from scoring.metric import Floats, Measure


@dataclass(frozen=True)
class TopExamples:
    comparison: Comparison

    @cached_property
    def measure(self) -> Measure | None:
        """The compared measure or, if it has no sentence scores, one of the same metric or of the set that has."""
        compared, results = self.comparison.measure, self.comparison.selection.results
        if self.comparison.outcome is None:
            return None
        groups = (metric.measures for metric in results.metrics.values())
        related = next((group for group in groups if compared.name in {each.name for each in group}), ())
        candidates = (each for each in (compared, *related, *results.headlines) if each.name in results.measures)
        return next(filter(self._scores_both, candidates), None)

    @property
    def _pair(self) -> tuple[str, str]:
        return self.comparison.a, self.comparison.b

    def _scores_both(self, measure: Measure) -> bool:
        scores = (self.comparison.selection.results.sentence_scores(system, measure) for system in self._pair)
        return all(own is not None and np.isfinite(own[self.comparison.shared]).any() for own in scores)

    @property
    def is_stand_in(self) -> bool:
        return self.measure is not None and self.measure.name != self.comparison.measure.name

    @property
    def is_estimate(self) -> bool:
        return self.measure is not None and are_estimates(self.comparison.selection.results, self.measure, self._pair)

    @cached_property
    def amounts(self) -> Floats:
        """Per example, what it adds to a's lead."""
        if self.measure is None:
            return np.zeros(0)
        return leads(self.comparison.average, self.comparison.selection.results, self.measure, self._pair)

    def diffs(self, *, for_a: bool, count: int) -> list[Diff]:
        lead = self.amounts if for_a else -self.amounts
        positions = [int(at) for at in np.argsort(-lead, kind="stable")[:count] if lead[at] > 0]
        found = self.comparison.diffs(positions) if positions else []
        return [replace(diff, amount=_written(lead[diff.row.position])) for diff in found]


def _written(amount: float) -> str:
    """With at least two significant digits, since one example of a large set moves a score very little."""
    return f"{amount:.{max(2, 1 - math.floor(math.log10(amount)))}f}"
