"""Which pairs of many systems differ significantly, by array arithmetic on each system's resamples.

A verdict needs no sorted resamples. Widening keeps the order within a tail, so a pair is apart exactly when few enough
of its errors reach the one that is widened to the size of its gap. Moments of a difference follow from products.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scoring.metric import Floats, Mask
from scoring.stats.intervals import DECIMALS, OUTSIDE, Resamples, bound_widening

# A difference up to this is rounded to 0.
_ZERO = 0.5 * 10.0**-DECIMALS
# Products lose too many digits where a difference varies by less than this share of what its two sides do.
_LEAST_VARIANCE = 1e-5
# So many resamples are looked at to see that errors fall on both sides of 0.
_GLANCE = 250
# How many systems are held against one at a time, so that their errors stay in the processor's cache.
_BLOCK = 32


def find_verdicts(scores: Floats, resamples: Sequence[Sequence[Resamples]], wanted: Mask) -> tuple[Mask, Mask]:
    """Whether each wanted pair is apart, and whether that is in doubt, so that the pair must be tested by itself.

    `resamples` has those of each system on each part of a mean, all with the same draws.
    """
    means = [Resamples.mean(parts) for parts in resamples]
    errors = np.array([each.errors.sum(axis=0) for each in means])
    gaps = scores[:, None] - scores
    skew, is_imprecise = _skewness(errors)
    reach = (np.abs(gaps) - _ZERO) / bound_widening(np.sign(gaps) * skew, _freedom(means), means[0].groups)
    apart, is_lopsided = np.zeros_like(wanted), np.zeros_like(wanted)
    # Each pair is looked at once, from the side of its higher score.
    from_above = wanted & ((gaps > 0) | np.triu(gaps == 0, 1))
    for a, below in enumerate(map(np.flatnonzero, from_above)):
        for start in range(0, len(below), _BLOCK):
            b = below[start : start + _BLOCK]
            against = errors[b] - errors[a]
            apart[a, b] = _count(against >= reach[a, b, None]) <= OUTSIDE
            first = against[:, :_GLANCE]
            is_lopsided[a, b] = np.minimum(_count(first >= 0), _count(first <= 0)) <= OUTSIDE
    apart |= _least_gaps(resamples) > _ZERO
    apart &= from_above & (gaps > _ZERO)
    doubtful = from_above & (is_lopsided | (is_imprecise & (gaps > _ZERO)))
    return apart | apart.T, doubtful | doubtful.T


def _count(rows: Mask) -> NDArray[np.uint16]:
    counts: NDArray[np.uint16] = rows.view(np.uint8).sum(axis=1, dtype=np.uint16)
    return counts


def _variances(centred: Floats) -> tuple[Floats, Floats]:
    """For each pair of rows, the variance of their difference, and the sum of their own."""
    products = centred @ centred.T / centred.shape[1]
    own = products.diagonal()[:, None] + products.diagonal()
    return np.maximum(own - 2 * products, 0), own


def _centred(errors: Floats) -> Floats:
    centred: Floats = errors - errors.mean(axis=1, keepdims=True)
    return centred


def _skewness(errors: Floats) -> tuple[Floats, Mask]:
    """That of each row minus each other row, and where it cannot be trusted."""
    centred = _centred(errors)
    variances, own = _variances(centred)
    mixed = centred**2 @ centred.T / centred.shape[1]
    third = mixed.diagonal()[:, None] - 3 * mixed + 3 * mixed.T - mixed.diagonal()
    skew = np.divide(third, variances**1.5, out=np.zeros_like(third), where=variances > 1e-100)
    return skew, variances < _LEAST_VARIANCE * own


def _freedom(means: Sequence[Resamples]) -> Floats:
    """`Resamples.total_freedom` of each difference."""
    total, spread = np.zeros((2, len(means), len(means)))
    freedom = means[0].freedom
    for row, own in enumerate(freedom if len(freedom) > 1 else ()):
        variances, _ = _variances(_centred(np.array([each.errors[row] for each in means])))
        total += variances
        spread += variances**2 / own
    found: Floats = np.divide(total**2, spread, out=np.full_like(total, freedom.sum()), where=spread > 0)
    return found


def _least_gaps(resamples: Sequence[Sequence[Resamples]]) -> Floats:
    """For each pair, the difference below which its interval never goes."""
    least = np.full((len(resamples), len(resamples)), np.inf)
    for part in zip(*resamples, strict=True):
        lowest, highest = np.array([(each.lowest, each.highest) for each in part]).T
        np.minimum(least, lowest[:, None] - highest, out=least)
    return least
