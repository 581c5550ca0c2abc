"""The tests of all pairs of systems. Each system is resampled once for all those that cover the same examples."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from scoring.metric import Mask
from scoring.stats.differing_groups import count_differing
from scoring.stats.intervals import ALPHA, Resamples
from scoring.stats.significance import Difference, Gap, MeanScores
from scoring.stats.verdicts import find_verdicts


@dataclass(frozen=True, eq=False)
class PairTests(Mapping[tuple[str, str], Difference]):
    """The difference of every pair that has one, in both orders. It holds no matrix of a metric.

    The verdicts are known at once. Most intervals and p-values are worked out only when they are asked for.
    """

    scores: Mapping[str, float]
    # Each system's row and column in the arrays.
    places: Mapping[str, int]
    # How many examples each pair is compared on, or 0 for a pair without a difference.
    examples: NDArray[np.int64]
    # The score of the row's system minus that of the column's, on those examples.
    deltas: NDArray[np.float64]
    tested: Mask
    significant: Mask
    differing: NDArray[np.int64]
    # For each system with an interval, its resamples on each part.
    resamples: Mapping[str, Sequence[Resamples]]
    # The pairs that cover different examples, which these resamples cannot test.
    uneven: dict[tuple[str, str], Difference] = field(default_factory=dict)

    @classmethod
    def of(cls, mean: MeanScores, wanted: Mask | None = None) -> "PairTests":
        """`wanted` is symmetric, and follows the order of `mean.scores`. Without it, all pairs are."""
        systems = list(mean.scores)
        shape = (len(systems), len(systems))
        wanted = ~np.eye(len(systems), dtype=bool) if wanted is None else wanted
        found = {system: [each for part in mean.parts if (each := part.resample(system))] for system in systems}
        tests = cls(
            mean.scores,
            {system: place for place, system in enumerate(systems)},
            examples=np.zeros(shape, dtype=np.int64),
            deltas=np.zeros(shape),
            tested=np.zeros(shape, dtype=bool),
            significant=np.zeros(shape, dtype=bool),
            differing=np.zeros(shape, dtype=np.int64),
            resamples={system: own for system, own in found.items() if len(own) == len(mean.parts)},
        )
        alike: dict[Hashable, list[str]] = defaultdict(list)
        for system in systems:
            covers = (np.packbits(part.coverage(system)).tobytes() for part in mean.parts)
            alike[system in tests.resamples, *covers].append(system)
        for cohort in alike.values():
            tests._test_alike(mean, cohort, wanted)
        tests._test_uneven(mean, list(alike.values()), wanted)
        return tests

    def _test_alike(self, mean: MeanScores, systems: Sequence[str], wanted: Mask) -> None:
        places = [self.places[system] for system in systems]
        block, scores = np.ix_(places, places), np.array([self.scores[system] for system in systems])
        wanted = wanted[block]
        self.examples[block] = wanted * sum(int(part.coverage(systems[0]).sum()) for part in mean.parts)
        self.deltas[block] = scores[:, None] - scores
        if systems[0] not in self.resamples or not wanted.any():
            return
        for part in mean.parts:
            rows = [part.rows(system) for system in systems]
            self.differing[block] += count_differing(rows, part.coverage(systems[0]), part.bootstrap.groups)
        apart, doubtful = find_verdicts(scores, [self.resamples[system] for system in systems], wanted)
        # As in `Gap.least_p`.
        may_be_apart = 2.0 ** (1 - np.minimum(self.differing[block], 64)) < ALPHA
        self.tested[block] = wanted
        for a, b in np.argwhere(np.triu(doubtful & may_be_apart)):
            apart[a, b] = apart[b, a] = self[systems[a], systems[b]].significant
        self.significant[block] = apart & may_be_apart

    def _test_uneven(self, mean: MeanScores, cohorts: Sequence[Sequence[str]], wanted: Mask) -> None:
        def shared_groups(pair: tuple[Sequence[str], Sequence[str]]) -> list[int]:
            a, b = pair[0][0], pair[1][0]
            return [part.bootstrap.count_groups(part.coverage(a) & part.coverage(b)) for part in mean.parts]

        # Equally many groups have the same draws, which take longer to make than a test does.
        for first, second in sorted(combinations(cohorts, 2), key=shared_groups):
            for pair in product(first, second):
                a, b = sorted(pair, key=self.places.__getitem__)
                both = [self.places[a], self.places[b]], [self.places[b], self.places[a]]
                if wanted[both].all() and (found := mean.difference(a, b)):
                    self.uneven[a, b] = found
                    self.examples[both], self.deltas[both] = found.examples, (found.delta, -found.delta)
                    self.tested[both], self.significant[both] = found.p_value is not None, found.significant

    def __getitem__(self, pair: tuple[str, str]) -> Difference:
        a, b = pair
        at = self.places[a], self.places[b]
        if not self.examples[at]:
            raise KeyError(pair)
        if at[0] > at[1]:
            return self[b, a].reversed()
        if pair in self.uneven:
            return self.uneven[pair]
        paired = None
        if a in self.resamples:
            paired = Resamples.mean([x - y for x, y in zip(self.resamples[a], self.resamples[b], strict=True)])
        return Gap(self.scores[a], self.scores[b], int(self.examples[at]), paired, int(self.differing[at])).test()

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return self.pairs(self.examples > 0)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.examples))

    def pairs(self, chosen: Mask) -> Iterator[tuple[str, str]]:
        systems = list(self.places)
        return ((systems[a], systems[b]) for a, b in np.argwhere(chosen).tolist())

    def without_tests(self, scores: Mapping[str, float]) -> "PairTests":
        """Its differences are those of `scores`, with no interval or p-value. The verdicts stay."""
        values = np.array([scores[system] for system in self.places])
        return replace(self, scores=scores, deltas=values[:, None] - values, resamples={}, uneven={})

    @property
    def nbytes(self) -> int:
        arrays = [self.examples, self.deltas, self.tested, self.significant, self.differing]
        arrays += [each.errors for own in self.resamples.values() for each in own]
        return sum(array.nbytes for array in arrays) + 300 * len(self.uneven)
