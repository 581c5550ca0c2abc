"""The paired bootstrap. Every system is resampled with the same seeded draws, so their scores can be subtracted."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.metric import Floats, Mask, Measure, Statistics

RESAMPLES = 1000
SEED = 12345
ALPHA = 0.05
# Above this many groups they are summed into random buckets first, so that the cost stops growing.
MAX_BUCKETS = 2048
# Below this many groups a bootstrap interval is noticeably too narrow.
FEW_GROUPS = 30

Groups = NDArray[np.integer[Any]]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A score with its 95% interval. A measure that cannot be computed from summed rows has no interval."""

    score: float
    low: float | None = None
    high: float | None = None


def number_groups(size: int, named: Iterable[tuple[int, str]]) -> Groups | None:
    """A number per example from positions and their groups' names; `None` when every example stands alone."""
    numbers = np.arange(size)
    first_of: dict[str, int] = {}
    for position, group in named:
        if group:
            numbers[position] = first_of.setdefault(group, position)
    return numbers if first_of else None


@lru_cache(maxsize=4)
def _weights(buckets: int, seed: int) -> Floats:
    """How often each resample draws each bucket."""
    draws = np.random.default_rng(seed).integers(buckets, size=(RESAMPLES, buckets))
    draws += np.arange(RESAMPLES)[:, None] * buckets
    return np.bincount(draws.ravel(), minlength=RESAMPLES * buckets).reshape(RESAMPLES, buckets).astype(np.float64)


class _Draws:
    """Resamples of one non-empty selection of examples."""

    def __init__(self, mask: Mask, groups: Groups | None, seed: int) -> None:
        self._positions = np.flatnonzero(mask)
        self._seed = seed
        labels = self._positions if groups is None else groups[self._positions]
        distinct, self._bucket_of = np.unique(labels, return_inverse=True)
        self._buckets = min(len(distinct), MAX_BUCKETS)
        if len(distinct) > MAX_BUCKETS:
            self._bucket_of = np.random.default_rng(seed).permutation(len(distinct))[self._bucket_of] % MAX_BUCKETS

    def totals(self, rows: NDArray[Any]) -> Floats:
        columns = [np.bincount(self._bucket_of, column, self._buckets) for column in rows[self._positions].T]
        return _weights(self._buckets, self._seed) @ np.column_stack(columns)


class Bootstrap:
    """Resamples one slice of a set. `groups` numbers the examples that must be drawn together."""

    def __init__(self, mask: Mask, groups: Groups | None = None, seed: int = SEED) -> None:
        self.mask = mask
        self.groups = groups
        self._seed = seed
        self._draws: dict[bytes, _Draws] = {}
        self._totals: dict[tuple[Statistics, bytes], Floats] = {}

    def count_groups(self, mask: Mask) -> int:
        return int(mask.sum()) if self.groups is None else len(np.unique(self.groups[mask]))

    def resample(self, measure: Measure, statistics: Statistics, within: Mask) -> Floats | None:
        """The score in each resample of `within`, a non-empty part of the slice that the system covers."""
        if measure.of_totals is None or not measure.adds_up(statistics):
            return None
        selection = np.packbits(within).tobytes()
        if selection not in self._draws:
            self._draws[selection] = _Draws(within, self.groups, self._seed)
        if (statistics, selection) not in self._totals:
            self._totals[statistics, selection] = self._draws[selection].totals(statistics.rows)
        return measure.of_totals(self._totals[statistics, selection])

    def estimate(self, measure: Measure, statistics: Statistics) -> Estimate | None:
        """`None` when the system covers nothing of the slice."""
        score = measure.score(statistics, self.mask)
        if score is None:
            return None
        samples = self.resample(measure, statistics, self.mask & statistics.covered)
        if samples is None or np.isnan(samples).any():
            return Estimate(score)
        return Estimate(score, *interval(samples))


def interval(samples: Floats) -> tuple[float, float]:
    """The bounds are order statistics, chosen so that they leave out 0 exactly when `p_value` is below ALPHA."""
    outside = int(np.ceil(ALPHA / 2 * (len(samples) + 1))) - 2
    ordered = np.sort(samples)
    return float(ordered[outside]), float(ordered[-1 - outside])


def p_value(differences: Floats) -> float:
    """Two-sided: twice the share of resamples on the far side of 0. It is never 0, as the resamples are finite."""
    tail = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1.0, 2 * (tail + 1) / (len(differences) + 1))
