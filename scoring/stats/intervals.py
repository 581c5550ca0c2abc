"""From a score's resamples to its interval and p-value, widened where the resamples rest on few groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from scoring.metric import Floats

RESAMPLES = 1000
ALPHA = 0.05
# Differences smaller than this are rounding noise of the formulas.
DECIMALS = 9

_NORMAL = np.abs([NormalDist().inv_cdf((rank + 1) / (RESAMPLES + 1)) for rank in range(RESAMPLES)])


@dataclass(frozen=True, eq=False)
class Resamples:
    """How far a score moves by chance. It has a row for each part that was resampled by itself; the rows add up."""

    # Each resample's distance from the score, scaled to the variance of a fresh sample.
    errors: Floats
    # For each row, the degrees of freedom of that variance.
    freedom: Floats

    @classmethod
    def of(cls, errors: Floats, shares: Floats) -> "Resamples":
        """`shares` holds each group's weight in the score. Unequal groups count as fewer (Kish, 1965)."""
        effective = max(float(shares.sum() ** 2 / (shares**2).sum()), 2.0)
        return cls(errors[None] * np.sqrt(effective / (effective - 1)), np.array([effective - 1]))

    @classmethod
    def mean(cls, parts: Sequence["Resamples"]) -> "Resamples":
        """Parts of one size have the same draws, so each is shifted by its place to make them independent."""
        rows = [row for part in parts for row in part.errors]
        errors = np.array([np.roll(row, place) for place, row in enumerate(rows)]) / len(parts)
        return cls(errors, np.concatenate([part.freedom for part in parts]))

    def __sub__(self, other: "Resamples") -> "Resamples":
        """Both must come from the same draws."""
        return Resamples(self.errors - other.errors, self.freedom)

    @property
    def standard_error(self) -> float:
        return float(self.errors.sum(axis=0).std())

    @cached_property
    def total_freedom(self) -> float:
        """By Satterthwaite's formula."""
        variances = self.errors.var(axis=1)
        spread = float((variances**2 / self.freedom).sum())
        return float(variances.sum() ** 2 / spread) if spread else float(self.freedom.sum())

    def around(self, score: float) -> Floats:
        """The resampled scores in rising order, each moved out by as much as Student's t exceeds the normal there."""
        errors = np.sort(self.errors.sum(axis=0))
        return np.sort(score + errors * student_quantile(_NORMAL, self.total_freedom) / _NORMAL)


def student_quantile(normal: Floats, freedom: float) -> Floats:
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
