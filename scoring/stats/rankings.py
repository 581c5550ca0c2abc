"""Systems in order, with the test of every pair, their ranges of ranks, and WMT's clusters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scoring.metric import Measure
from scoring.stats.bootstrap import Estimate
from scoring.stats.significance import Difference, MeanScores, Part, Standing


@dataclass(frozen=True)
class Ranking:
    """It holds no matrix, so it is cheap to keep."""

    measure: Measure
    # Best first.
    estimates: Mapping[str, Estimate]
    differences: Mapping[tuple[str, str], Difference]
    standings: Mapping[str, Standing]
    # The pairs of which the first is significantly better than the second.
    wins: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, measure: Measure, parts: Sequence[Part]) -> "Ranking":
        """By the mean over `parts`. A system that lacks one of them is not ranked."""
        mean = MeanScores(parts)
        sign = -1 if measure.higher_is_better else 1
        order = sorted(mean.scores, key=lambda system: (sign * mean.scores[system], system.casefold()))
        estimates = {system: estimate for system in order if (estimate := mean.estimate(system))}
        wins = frozenset(pair for pair in mean.differences if mean.beats(*pair))
        return cls(measure, estimates, mean.differences, mean.standings(), wins)

    @property
    def nbytes(self) -> int:
        return 400 * len(self.differences)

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
        differences = {
            (a, b): Difference(estimates[a].score, estimates[b].score, each.examples)
            for (a, b), each in self.differences.items()
        }
        return replace(self, estimates=estimates, differences=differences)
