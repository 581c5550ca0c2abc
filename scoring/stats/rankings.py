"""Systems in order, with the test of every pair, their ranges of ranks, and WMT's clusters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scoring.metric import Measure, Statistics
from scoring.natural_order import in_natural_order, natural_key
from scoring.stats.bootstrap import Bootstrap, Estimate
from scoring.stats.pair_tests import PairTests
from scoring.stats.significance import MeanScores, Part


@dataclass(frozen=True, slots=True)
class Standing:
    """The ranks that a system may hold, given the systems that are significantly better and worse."""

    best_rank: int
    worst_rank: int
    tied_with: tuple[str, ...]


@dataclass(frozen=True)
class Ranking:
    """It holds no matrix, so it is cheap to keep."""

    measure: Measure
    # Best first.
    estimates: Mapping[str, Estimate]
    differences: PairTests
    # Only systems with an interval have one. A pair that has no test is neither tied nor apart.
    standings: Mapping[str, Standing]
    # The pairs of which the first is significantly better than the second.
    wins: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, measure: Measure, parts: Sequence[Part]) -> "Ranking":
        """By the mean over `parts`. A system that lacks one of them is not ranked."""
        mean = MeanScores(parts)
        sign = -1 if measure.higher_is_better else 1
        order = sorted(mean.scores, key=lambda system: (sign * mean.scores[system], natural_key(system)))
        estimates = {system: estimate for system in order if (estimate := mean.estimate(system))}
        tests = PairTests.of(mean)
        wins = tests.significant & ((tests.deltas > 0) == measure.higher_is_better)
        systems = np.array(in_natural_order(tests.places), dtype=object)
        ties = (tests.tested & ~tests.significant)[:, [tests.places[system] for system in systems]]
        standings = {
            system: Standing(1 + int(wins[:, at].sum()), len(order) - int(wins[at].sum()), tuple(systems[ties[at]]))
            for system, at in tests.places.items()
            if system in tests.resamples
        }
        return cls(measure, estimates, tests, standings, frozenset(tests.pairs(wins)))

    @property
    def nbytes(self) -> int:
        return self.differences.nbytes + 120 * len(self.wins)

    @cached_property
    def clusters(self) -> dict[str, int]:
        """Counted from 1. A cluster ends where every system above is significantly better than every system below."""
        order, found, cluster, reach = list(self.estimates), {}, 0, -1
        for place, system in enumerate(order):
            if place > reach:
                cluster += 1
            found[system] = cluster
            unbeaten = (other for other in range(place, len(order)) if (system, order[other]) not in self.wins)
            reach = max(reach, *unbeaten)
        return found if self.standings else {}

    def with_rounded(self, scores: Mapping[str, float]) -> "Ranking":
        """For hidden gold: all numbers follow from `scores`, which the public may see. The verdicts stay."""
        decimals = self.measure.decimals
        estimates = {}
        for system, exact in self.estimates.items():
            score = scores[system]
            low, high = (bound and round(score + bound - exact.score, decimals) for bound in (exact.low, exact.high))
            estimates[system] = Estimate(round(score, decimals), low, high)
        rounded = {system: estimate.score for system, estimate in estimates.items()}
        return replace(self, estimates=estimates, differences=self.differences.without_tests(rounded))


def standings(bootstrap: Bootstrap, measure: Measure, systems: Mapping[str, Statistics]) -> Mapping[str, Standing]:
    """Test every pair on one slice. Empty where there are no tests."""
    return Ranking.of(measure, [Part(bootstrap, measure, systems)]).standings
