"""The paired bootstrap. Every system is resampled with the same seeded draws, so their scores can be subtracted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.metric import Floats, Formula, Mask, Measure, Statistics
from scoring.stats.intervals import MIN_GROUPS, RESAMPLES, Resamples, interval
from scoring.stats.right_or_wrong import unanimous_interval

SEED = 12345
# Above this many groups they are summed into random buckets first, so that the cost stops growing.
MAX_BUCKETS = 1024
_EXACT_IN_SINGLE = 2**24

Groups = NDArray[np.integer[Any]]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A score with its 95% interval. Too few groups give none, nor does a measure that is no function of sums."""

    score: float
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, score: float, resamples: Resamples | None) -> "Estimate":
        return cls(score, *interval(resamples.around(score))) if resamples else cls(score)

    @property
    def margin(self) -> float | None:
        """Half the interval's width."""
        return None if self.low is None or self.high is None else (self.high - self.low) / 2

    def within(self, lowest: float, highest: float) -> "Estimate":
        low, high = (None if bound is None else min(max(bound, lowest), highest) for bound in (self.low, self.high))
        return Estimate(min(max(self.score, lowest), highest), low, high)


@lru_cache(maxsize=4)
def _weights(buckets: int, seed: int) -> Floats:
    """How often each resample draws each bucket."""
    draws = np.random.default_rng(seed).integers(buckets, size=(RESAMPLES, buckets))
    draws += np.arange(RESAMPLES)[:, None] * buckets
    return np.bincount(draws.ravel(), minlength=RESAMPLES * buckets).reshape(RESAMPLES, buckets).astype(np.float64)


@lru_cache(maxsize=4)
def _single_weights(buckets: int, seed: int) -> NDArray[np.float32]:
    return _weights(buckets, seed).astype(np.float32)


class _Draws:
    """Resamples of the mean over some non-empty parts of a set, whose groups are drawn together."""

    def __init__(self, parts: Sequence[Mask], labels: Groups, seed: int) -> None:
        self._seed = seed
        self._positions = [np.flatnonzero(part) for part in parts]
        distinct = np.unique(labels[np.logical_or.reduce(parts)])
        self._buckets = min(len(distinct), MAX_BUCKETS)
        bucket_of = np.arange(len(distinct))
        if len(distinct) > MAX_BUCKETS:
            bucket_of = np.random.default_rng(seed).permutation(len(distinct)) % MAX_BUCKETS
        self._members = [bucket_of[distinct.searchsorted(labels[positions])] for positions in self._positions]
        self._sizes = np.array([np.bincount(members, minlength=self._buckets) for members in self._members])

    def resample(self, formula: Formula, rows: NDArray[Any]) -> Resamples | None:
        """`None` if the score is undefined in some resample."""
        parts = len(self._sizes)
        errors, lowest, highest = np.zeros(RESAMPLES), np.inf, -np.inf
        for positions, members, sizes in zip(self._positions, self._members, self._sizes, strict=True):
            sums = np.column_stack([np.bincount(members, column, self._buckets) for column in rows[positions].T])
            # Only among overlapping parts can a resample miss a whole part. That part then keeps its score.
            drawn = self._totals(sizes) > 0 if parts > 1 else slice(None)
            scores = formula(self._totals(sums)[drawn])
            if np.isnan(scores).any():
                return None
            errors[drawn] += scores - formula(sums.sum(axis=0))
            with np.errstate(all="ignore"):
                seen = np.concatenate([scores, formula(sums[sizes > 0])])
            lowest, highest = min(lowest, np.nanmin(seen)), max(highest, np.nanmax(seen))
        shares = (self._sizes / self._sizes.sum(axis=1, keepdims=True)).sum(axis=0)
        return Resamples.of(errors / parts, shares, lowest, highest)

    def _totals(self, sums: NDArray[Any]) -> Floats:
        """Counts add up exactly in single precision while they are small, and that takes half the time."""
        if np.abs(sums).max() * self._buckets < _EXACT_IN_SINGLE and (sums == np.rint(sums)).all():
            return (_single_weights(self._buckets, self._seed) @ sums.astype(np.float32)).astype(np.float64)
        totals: Floats = _weights(self._buckets, self._seed) @ sums
        return totals


@dataclass
class _Slice:
    """What has been worked out on one choice of examples."""

    draws: list[_Draws] | None = None
    scores: dict[tuple[Measure, Statistics], float | None] = field(default_factory=dict)
    resamples: dict[tuple[Measure, Statistics], Resamples | None] = field(default_factory=dict)


class Bootstrap:
    """Scores and resamples one slice of a set. `groups` numbers the examples that must be drawn together.

    With the masks of some tags in `average`, a score is the mean of the scores on those tags, each with one weight.
    """

    def __init__(
        self, mask: Mask, groups: Groups | None = None, seed: int = SEED, *, average: Sequence[Mask] = ()
    ) -> None:
        self.mask = mask & np.logical_or.reduce(average) if average else mask
        self.groups = groups
        self.average = average
        self._seed = seed
        self._slices: dict[bytes, _Slice] = {}
        # The latest slice that only some pairs share. There may be one for each pair, so no more are kept.
        self._shared: dict[bytes, _Slice] = {}

    def count_groups(self, mask: Mask) -> int:
        return int(mask.sum()) if self.groups is None else int(np.count_nonzero(np.bincount(self.groups[mask])))

    def has_enough(self, within: Mask) -> bool:
        """Whether there are enough groups for an interval. A tag of one group shows nothing of its own spread."""
        return self.count_groups(within) >= MIN_GROUPS and all(
            self.count_groups(within & tag) > 1 for tag in self.average
        )

    def score(self, measure: Measure, statistics: Statistics, within: Mask | None = None) -> float | None:
        """On the slice, or the part of it `within`. `None` when the system covers nothing of it, or of some tag."""
        within = self.mask if within is None else within
        found = self._slice(statistics, within & statistics.covered).scores
        if (key := (measure, statistics)) not in found:
            scores = [measure.score(statistics, part) for part in self._parts(within)]
            known = [score for score in scores if score is not None]
            found[key] = fmean(known) if len(known) == len(scores) else None
        return found[key]

    def resample(self, measure: Measure, statistics: Statistics, within: Mask | None = None) -> Resamples | None:
        """On what the system covers of the slice, or the part of that `within`. `None` where there is no interval."""
        if measure.of_totals is None or not measure.adds_up(statistics):
            return None
        within = self.mask & statistics.covered if within is None else within
        found = self._slice(statistics, within)
        if found.draws is None:
            found.draws = self._plan(within) if self.has_enough(within) else []
        if (key := (measure, statistics)) not in found.resamples:
            parts = [draws.resample(measure.of_totals, statistics.rows) for draws in found.draws]
            found.resamples[key] = mean_of(parts)
        return found.resamples[key]

    def estimate(self, measure: Measure, statistics: Statistics) -> Estimate | None:
        """`None` when the system has no score."""
        score = self.score(measure, statistics)
        if score is None:
            return None
        estimate = Estimate.of(score, self.resample(measure, statistics))
        if estimate.low is not None and estimate.low == estimate.high and measure.may_be_right_or_wrong:
            groups = self.count_groups(self.mask & statistics.covered)
            return Estimate(score, *unanimous_interval(score, measure.sentence_scores(statistics), groups))
        return estimate

    def _slice(self, statistics: Statistics, within: Mask) -> _Slice:
        key = np.packbits(within).tobytes()
        if key in self._slices or np.array_equal(within, self.mask & statistics.covered):
            return self._slices.setdefault(key, _Slice())
        found = self._shared.get(key) or _Slice()
        self._shared = {key: found}
        return found

    def _parts(self, within: Mask) -> list[Mask]:
        return [within & tag for tag in self.average] or [within]

    def _plan(self, within: Mask) -> list[_Draws]:
        """Each tag is resampled by itself, unless tags share a group: then their errors are not independent."""
        labels = np.arange(len(within)) if self.groups is None else self.groups
        parts = self._parts(within)
        if len(parts) > 1 and sum(map(self.count_groups, parts)) > self.count_groups(within):
            return [_Draws(parts, labels, self._seed)]
        return [_Draws([part], labels, self._seed) for part in parts]


def mean_of(parts: Sequence[Resamples | None]) -> Resamples | None:
    """The resamples of a mean over independent parts, if all of them have some."""
    known = [part for part in parts if part]
    return Resamples.mean(known) if known and len(known) == len(parts) else None
