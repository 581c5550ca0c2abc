"""The examples that do most to put each of two systems ahead."""

import math
from dataclasses import dataclass, replace

import numpy as np
from django.db.models import Sum
from django.db.models.functions import Length
from django.utils.functional import cached_property

from evalhub.analysis.comparison import Comparison, Diff
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import Prediction
from scoring.metric import Floats, Measure, Statistics
from scoring.stats.contributions import contributions, estimated_contributions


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

    def _scores_both(self, measure: Measure) -> bool:
        results, pair = self.comparison.selection.results, (self.comparison.a, self.comparison.b)
        scores = (results.sentence_scores(system, measure) for system in pair)
        return all(own is not None and np.isfinite(own[self.comparison.shared]).any() for own in scores)

    @property
    def is_stand_in(self) -> bool:
        return self.measure is not None and self.measure.name != self.comparison.measure.name

    @property
    def is_estimate(self) -> bool:
        return self.measure is not None and not all(map(self.measure.adds_up, self._matrices(self.measure)))

    def _matrices(self, measure: Measure) -> tuple[Statistics, Statistics]:
        systems = self.comparison.selection.results.statistics(measure)
        return systems[self.comparison.a], systems[self.comparison.b]

    def _lengths(self) -> Floats:
        """Of both outputs together, in characters."""
        selection = self.comparison.selection
        runs = [selection.runs.get(system) for system in (self.comparison.a, self.comparison.b)]

        def count() -> Floats:
            lengths = np.zeros(selection.eval_set.size)
            stored = Prediction.objects.filter(run__in=runs, position__lt=len(lengths))
            found = dict(stored.values_list("position").annotate(length=Sum(Length("text"))))
            lengths[list(found)] = list(found.values())
            return lengths

        return cached(("output lengths", selection.stamp), count)

    @cached_property
    def amounts(self) -> Floats:
        """Per example, what it adds to a's lead."""
        if self.measure is None:
            return np.zeros(0)
        bootstrap, (a, b) = self.comparison.average.bootstrap, self._matrices(self.measure)
        if self.is_estimate:
            return estimated_contributions(bootstrap, self.measure, a, b, self._lengths())
        return contributions(bootstrap, self.measure, a, b)

    def diffs(self, *, for_a: bool, count: int) -> list[Diff]:
        lead = self.amounts if for_a else -self.amounts
        positions = [int(at) for at in np.argsort(-lead, kind="stable")[:count] if lead[at] > 0]
        found = self.comparison.diffs(positions) if positions else []
        return [replace(diff, amount=_written(lead[diff.row.position])) for diff in found]


def _written(amount: float) -> str:
    """With at least two significant digits, since one example of a large set moves a score very little."""
    return f"{amount:.{max(2, 1 - math.floor(math.log10(amount)))}f}"
