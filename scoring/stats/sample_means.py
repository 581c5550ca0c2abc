"""The interval of a small sample's mean, by formula, for estimates that are no function of a metric's rows."""

from math import sqrt
from statistics import NormalDist

import numpy as np

from scoring.metric import Floats
from scoring.stats.bootstrap import Estimate, Groups
from scoring.stats.intervals import ALPHA, MIN_GROUPS, effective_groups, skewness


class Sample:
    """Values that are independent only between groups. `fitted` counts the parameters that were fitted to them."""

    def __init__(self, values: Floats, groups: Groups) -> None:
        group_of = np.unique(groups, return_inverse=True)[1]
        # What each group adds to the error of the mean.
        self._errors = np.bincount(group_of, values - values.mean()) / len(values)
        self._effective = effective_groups(np.bincount(group_of).astype(np.float64))
        self.groups = len(self._errors)

    def variance(self, *, fitted: int) -> float:
        """Of the mean."""
        return float(self._errors @ self._errors) * self.groups / max(self.groups - fitted, 1)

    def estimate(self, mean: float, variance: float, *, fitted: int, alpha: float = ALPHA) -> Estimate:
        """Student's interval, stretched on the side of the sample's long tail by Hall's (1992) transformation."""
        if self.groups < MIN_GROUPS:
            return Estimate(mean)
        quantile = student_bound(max(self._effective - fitted, 2), alpha)
        below = above = quantile
        if abs(skew := skewness(self._errors)) > 1e-6:
            bend = abs(skew) / sqrt(self.groups)
            stretched = max(quantile, 3 / bend * (1 - float(np.cbrt(1 - bend * (quantile + bend / 6)))))
            below, above = (quantile, stretched) if skew > 0 else (stretched, quantile)
        return Estimate(mean, mean - below * sqrt(variance), mean + above * sqrt(variance))


def student_bound(freedom: float, alpha: float = ALPHA) -> float:
    """Fisher's expansion, which is within 0.001 from 8 degrees of freedom on, and within 0.1 from 2."""
    z = NormalDist().inv_cdf(1 - alpha / 2)
    terms = ((z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
