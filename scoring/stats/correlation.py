"""Measures how well a metric agrees with human scores."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.metric import Floats, Mask, Measure
from scoring.stats.intervals import DECIMALS
from scoring.stats.paired_scores import PairedScores, Scored


@dataclass(frozen=True, slots=True)
class Correlation:
    """Three coefficients of `n` points, or their means over `n` examples. They are `None` if one side is constant."""

    n: int
    pearson: float | None = None
    kendall: float | None = None
    pairwise_accuracy: float | None = None


@dataclass(frozen=True, slots=True)
class MetricAgreement:
    """Positive means that the metric prefers what people prefer, whichever way the two scales run."""

    systems: Correlation
    # All items of all systems as one list.
    pooled: Correlation
    # Among the systems on one example, averaged over the examples where that is defined.
    grouped: Correlation
    # Each system's metric score and human score, on their own scales, over the items that have both.
    points: dict[str, tuple[float, float]]


def correlate(x: ArrayLike, y: ArrayLike) -> Correlation:
    """Pearson's r, Kendall's tau-b and pairwise accuracy over the positions where neither side is NaN."""
    a, b = (np.round(np.asarray(side, dtype=np.float64), DECIMALS) for side in (x, y))
    both = ~(np.isnan(a) | np.isnan(b))
    a, b, n = a[both], b[both], int(both.sum())
    if n < 2 or np.ptp(a) == 0 or np.ptp(b) == 0:
        return Correlation(n)
    rank_a, rank_b = (np.unique(side, return_inverse=True)[1] for side in (a, b))
    pairs = n * (n - 1) // 2
    tied_a, tied_b, tied_both = _ties(rank_a), _ties(rank_b), _ties(rank_a * n + rank_b)
    discordant = _inversions(rank_b[np.lexsort((rank_b, rank_a))])
    concordant = pairs - tied_a - tied_b + tied_both - discordant
    kendall = (concordant - discordant) / sqrt((pairs - tied_a) * (pairs - tied_b))
    return Correlation(n, float(np.corrcoef(a, b)[0, 1]), kendall, (concordant + tied_both) / pairs)


def metric_agreement(metric: Scored, human: Scored, mask: Mask | None = None) -> MetricAgreement:
    """Each side is a measure with its matrices by system. Only items that both sides cover are used."""
    return correlate_levels(PairedScores.of(metric, human, mask), metric[0], human[0])


def correlate_levels(paired: PairedScores, measure: Measure, truth: Measure) -> MetricAgreement:
    sign = 1 if measure.higher_is_better == truth.higher_is_better else -1
    a, b, points = sign * paired.other, paired.truth, paired.points
    systems = correlate([sign * x for x, _ in points.values()], [y for _, y in points.values()])
    return MetricAgreement(systems, correlate(a, b), _grouped(a, b), points)


def _grouped(a: Floats, b: Floats) -> Correlation:
    """Rows are systems. All three coefficients follow from sums over pairs of rows, taken for all columns at once."""
    both = ~(np.isnan(a) | np.isnan(b))
    usable = both.sum(axis=0) > 1
    a, b, both = a[:, usable], b[:, usable], both[:, usable]
    sums = np.zeros((8, a.shape[1]))
    for i in range(1, len(a)):
        pair = both[i] & both[:i]
        x, y = np.where(pair, a[i] - a[:i], 0), np.where(pair, b[i] - b[:i], 0)
        terms = (x * y, x * x, y * y, np.sign(x * y), x != 0, y != 0, pair & (np.sign(x) == np.sign(y)), pair)
        sums += np.array([term.sum(axis=0) for term in terms])
    xy, xx, yy, balance, untied_x, untied_y, agreeing, pairs = sums[:, (sums[1] > 0) & (sums[2] > 0)]
    if not len(pairs):
        return Correlation(0)
    coefficients = (xy / np.sqrt(xx * yy), balance / np.sqrt(untied_x * untied_y), agreeing / pairs)
    return Correlation(len(pairs), *(float(values.mean()) for values in coefficients))


def _ties(ranks: NDArray[Any]) -> int:
    counts = np.unique(ranks, return_counts=True)[1]
    return int((counts * (counts - 1) // 2).sum())


def _inversions(ranks: NDArray[Any]) -> int:
    """Count the pairs in falling order. Each is counted at the highest bit in which its two ranks differ."""
    total = 0
    for bit in reversed(range(int(ranks.max()).bit_length())):
        # `ranks` is by now stably sorted by the higher bits.
        prefix, ones = ranks >> (bit + 1), (ranks >> bit) & 1
        ones_before = np.cumsum(ones) - ones
        total += int((ones_before - ones_before[np.searchsorted(prefix, prefix)])[ones == 0].sum())
        ranks = ranks[np.argsort(ranks >> bit, kind="stable")]
    return total
