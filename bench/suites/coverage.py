"""How often a 95% interval holds the true score, in seeded simulations with few, unequal and skewed documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import erfc, sqrt
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scoring.metric import Floats, Measure, Statistics, ratio
from scoring.stats.bootstrap import Bootstrap, Estimate
from scoring.stats.significance import Difference, compare

ONLY_BY_NAME = True
TARGET = 0.93
TRIALS = 4000
DOCUMENTS = (8, 12, 20, 40, 85)
MEAN = Measure("mean", "Mean", lambda totals: ratio(totals[..., 0], totals[..., 1]))
# The share of the variance that the examples of one document have in common.
_SHARED = 0.4
# The documents that WMT24's English-Czech raters saw: two in three have one segment, and most others eight to ten.
_WMT_SIZES = np.repeat([1, 5, 6, 7, 8, 9, 10], [57, 3, 1, 2, 7, 1, 14])


@dataclass(frozen=True)
class Scenario:
    """Skewed scores are exponential, as penalties roughly are. Every score has the true mean 1."""

    name: str
    sizes: Sequence[int] | NDArray[np.int_]
    skewed: bool = False
    # Whether it is the difference from a second system, whose scores are as skewed and have the true mean 1/2.
    paired: bool = False
    # Into how many tags the documents are dealt, for a mean over tags.
    tags: int = 0

    def covers(self, documents: int, chance: np.random.Generator) -> bool:
        groups = np.repeat(np.arange(documents), chance.choice(self.sizes, documents))
        tags = [groups % self.tags == tag for tag in range(self.tags)]
        bootstrap, own = Bootstrap(np.ones(len(groups), dtype=bool), groups, average=tags), self._system(groups, chance)
        found: Estimate | Difference | None = (
            compare(bootstrap, MEAN, own, self._system(groups, chance, 0.5))
            if self.paired
            else bootstrap.estimate(MEAN, own)
        )
        assert found and found.low is not None and found.high is not None
        return found.low <= (0.5 if self.paired else 1) <= found.high

    def coverage(self, documents: int, trials: int = TRIALS) -> float:
        chance = np.random.default_rng(documents)
        return sum(self.covers(documents, chance) for _ in range(trials)) / trials

    def _system(self, groups: NDArray[np.int_], chance: np.random.Generator, scale: float = 1) -> Statistics:
        normal = sqrt(_SHARED) * chance.normal(size=groups[-1] + 1)[groups]
        normal += sqrt(1 - _SHARED) * chance.normal(size=len(groups))
        values: Floats = -np.log([erfc(each / sqrt(2)) / 2 for each in normal]) if self.skewed else 1 + normal
        return Statistics.complete(np.column_stack([scale * values, np.ones(len(groups))]))


SCENARIOS = (
    Scenario("Score: equal documents, normal", [5]),
    Scenario("Score: equal documents, skewed", [5], skewed=True),
    Scenario("Score: single examples, skewed", [1], skewed=True),
    Scenario("Score: unequal documents, normal", _WMT_SIZES),
    Scenario("Score: unequal documents, skewed", _WMT_SIZES, skewed=True),
    Scenario("Difference: equal documents, normal", [5], paired=True),
    Scenario("Difference: unequal documents, skewed", _WMT_SIZES, skewed=True, paired=True),
    Scenario("Mean over 4 tags: unequal documents, skewed", _WMT_SIZES, skewed=True, tags=4),
    Scenario("Its difference", _WMT_SIZES, skewed=True, paired=True, tags=4),
)


@dataclass(frozen=True)
class Row:
    name: str
    shares: Sequence[float]

    @property
    def passed(self) -> bool:
        return min(self.shares) >= TARGET

    def __str__(self) -> str:
        cells = "   ".join(f"{count}: {share:.1%}" for count, share in zip(DOCUMENTS, self.shares, strict=True))
        return f"{self.name:<44} {cells}   {'ok' if self.passed else 'MISSED'}"


def run(data: Path) -> Iterator[Row]:
    for scenario in SCENARIOS:
        yield Row(scenario.name, [scenario.coverage(documents) for documents in DOCUMENTS])
