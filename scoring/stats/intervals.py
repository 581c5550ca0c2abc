"""From a score's resamples to its interval and p-value, widened where the resamples rest on few groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from scoring.metric import Floats

# With 1,000, a bound of a skewed human score moved by a tenth of the interval from seed to seed.
RESAMPLES = 2000
ALPHA = 0.05
# Differences smaller than this are rounding noise of the formulas.
DECIMALS = 9
# From fewer groups, no interval holds the true score often enough. `python -m bench coverage` measures the others.
MIN_GROUPS = 8
# How much further the side of a long tail is moved. It was chosen in the same simulation, and fades with more groups.
_STRETCH = 10

# How many of the sorted resamples lie beyond each bound of an interval.
OUTSIDE = int(np.ceil(ALPHA / 2 * (RESAMPLES + 1))) - 2

# For each place among the sorted resamples, how many standard deviations out a normal distribution has it.
_NORMAL = np.abs([NormalDist().inv_cdf((rank + 1) / (RESAMPLES + 1)) for rank in range(RESAMPLES)])


@dataclass(frozen=True, eq=False)
class Resamples:
    """How far a score moves by chance. It has a row for each part that was resampled by itself; the rows add up."""

    # Each resample's distance from the score, scaled to the variance of a fresh sample.
    errors: Floats
    # For each row, the degrees of freedom of that variance.
    freedom: Floats
    groups: int
    # Scores that were seen, between which an interval stays. Widening could take it off the metric's scale.
    lowest: float = -np.inf
    highest: float = np.inf

    @classmethod
    def of(cls, errors: Floats, weights: Floats, lowest: float, highest: float) -> "Resamples":
        """`weights` holds each group's weight in the score."""
        groups, freedom = len(weights), max(effective_groups(weights) - 1, 1)
        return cls(errors[None] * np.sqrt(groups / (groups - 1)), np.array([freedom]), groups, lowest, highest)

    @classmethod
    def mean(cls, parts: Sequence["Resamples"]) -> "Resamples":
        """Parts of one size have the same draws, so each is shifted by its place to make them independent."""
        if len(parts) == 1:
            return parts[0]
        rows = [row for part in parts for row in part.errors]
        return cls(
            np.array([np.roll(row, place) for place, row in enumerate(rows)]) / len(parts),
            np.concatenate([part.freedom for part in parts]),
            sum(part.groups for part in parts),
            min(part.lowest for part in parts),
            max(part.highest for part in parts),
        )

    def __sub__(self, other: "Resamples") -> "Resamples":
        """Both must come from the same draws."""
        lowest, highest = self.lowest - other.highest, self.highest - other.lowest
        return Resamples(self.errors - other.errors, self.freedom, self.groups, lowest, highest)

    @property
    def standard_error(self) -> float:
        return float(self.errors.sum(axis=0).std())

    @property
    def total_freedom(self) -> float:
        """By Satterthwaite's formula."""
        if len(self.freedom) == 1:
            return float(self.freedom[0])
        variances = self.errors.var(axis=1)
        spread = float((variances**2 / self.freedom).sum())
        return float(variances.sum() ** 2 / spread) if spread else float(self.freedom.sum())

    def around(self, score: float) -> Floats:
        """The resampled scores in rising order, each moved out by as much as Student's t exceeds the normal there.

        A small sample seldom shows the whole of a long tail, so that side is moved further.
        """
        errors = np.sort(self.errors.sum(axis=0))
        skew = skewness(errors)
        stretch = np.where(errors * skew > 0, 1 + abs(skew) * _STRETCH / self.groups, 1)
        widened = errors * stretch * _student_quantiles(self.total_freedom) / _NORMAL
        return np.sort(score + widened).clip(min(self.lowest, score), max(self.highest, score))


def bound_widening(skew: Floats, freedom: Floats, groups: int) -> Floats:
    """The factor by which `Resamples.around` moves the lower bound of an interval out."""
    normal = _NORMAL[OUTSIDE]
    widening: Floats = (1 + np.maximum(-skew, 0) * _STRETCH / groups) * student_quantile(normal, freedom) / normal
    return widening


@lru_cache(maxsize=16)
def _student_quantiles(freedom: float) -> Floats:
    return student_quantile(_NORMAL, freedom)


def effective_groups(weights: Floats) -> float:
    """How many equal groups these are worth (Kish, 1965)."""
    return float(weights.sum() ** 2 / (weights**2).sum())


def skewness(values: Floats) -> float:
    centred = values - values.mean()
    squares = centred * centred
    variance = squares.mean()
    return float(squares @ centred / len(values) / variance**1.5) if variance > 1e-100 else 0.0


def student_quantile(normal: Floats, freedom: float | Floats) -> Floats:
    """The value of Student's t with the same tail as each positive normal value, by Wallace's (1959) approximation."""
    return np.sqrt(freedom * np.expm1((normal * (8 * freedom + 3) / (8 * freedom + 1)) ** 2 / freedom))


def interval(ordered: Floats) -> tuple[float, float]:
    """The bounds are order statistics, chosen so that they leave out 0 exactly when `p_value` is below ALPHA."""
    outside = int(np.ceil(ALPHA / 2 * (len(ordered) + 1))) - 2
    return float(ordered[outside]), float(ordered[-1 - outside])


def p_value(differences: Floats) -> float:
    """Two-sided: twice the share of resamples on the far side of 0. It is never 0, as the resamples are finite."""
    tail = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return min(1.0, 2 * (tail + 1) / (len(differences) + 1))
