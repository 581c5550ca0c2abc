"""A system's human score on a whole set, from a random rated sample and a metric (PPI++, Angelopoulos et al. 2023)."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from scoring.metric import Floats
from scoring.stats.bootstrap import Estimate, Groups
from scoring.stats.intervals import ALPHA, MIN_GROUPS, effective_groups, skewness

MIN_LABELS = 10


@dataclass(frozen=True, slots=True)
class PoweredMean:
    """Neither estimate has an interval when all the labels are equal, or come from too few groups."""

    powered: Estimate
    labels_only: Estimate
    # The tuned lambda: units of the human score for one unit of the metric.
    weight: float
    labelled: int
    unlabelled: int


def prediction_powered_mean(human: ArrayLike, metric: ArrayLike, groups: Groups | None = None) -> PoweredMean | None:
    """Both hold a value per example, NaN where there is none, as `Measure.sentence_scores` gives them.

    The rated examples, or their `groups`, must have been drawn at random. The estimate is for the examples that the
    metric covers. `None` with fewer than MIN_LABELS of them rated, or fewer than two unrated.
    """
    labels, scores = np.asarray(human, dtype=np.float64), np.asarray(metric, dtype=np.float64)
    known = np.isfinite(scores)
    labels, scores, groups = labels[known], scores[known], (np.arange(len(known)) if groups is None else groups)[known]
    rated = ~np.isnan(labels)
    labels, seen, unseen = labels[rated], scores[rated], scores[~rated]
    n, others = len(labels), len(unseen)
    if n < MIN_LABELS or others < 2:
        return None
    if np.ptp(labels) == 0:
        return PoweredMean(Estimate(float(labels[0])), Estimate(float(labels[0])), 0.0, n, others)
    sample = _Sample(labels, groups[rated])
    alone = sample.estimate(float(labels.mean()), sample.variance(fitted=1), fitted=1)
    if np.ptp(seen) == 0:
        return PoweredMean(alone, alone, 0.0, n, others)
    # Not clipped to 0..1, so that the metric may have any scale and either direction.
    weight = float(np.cov(labels, seen, ddof=0)[0, 1] / ((1 + n / others) * scores.var(ddof=1)))
    rest = _Sample(labels - weight * seen, groups[rated])
    # The weight was fitted to the same labels: that takes a degree of freedom and adds an error of its own.
    variance = rest.variance(fitted=2) * (1 + 1 / max(rest.groups - 3, 1))
    variance += weight**2 * _Sample(unseen, groups[~rated]).variance(fitted=1)
    powered = rest.estimate(float(labels.mean() + weight * (unseen.mean() - seen.mean())), variance, fitted=2)
    return PoweredMean(powered, alone, weight, n, others)


class _Sample:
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

    def estimate(self, mean: float, variance: float, *, fitted: int) -> Estimate:
        """Student's interval, stretched on the side of the sample's long tail by Hall's (1992) transformation."""
        if self.groups < MIN_GROUPS:
            return Estimate(mean)
        quantile = _student_quantile(max(self._effective - fitted, 2))
        below = above = quantile
        if abs(skew := skewness(self._errors)) > 1e-6:
            bend = abs(skew) / sqrt(self.groups)
            stretched = max(quantile, 3 / bend * (1 - float(np.cbrt(1 - bend * (quantile + bend / 6)))))
            below, above = (quantile, stretched) if skew > 0 else (stretched, quantile)
        return Estimate(mean, mean - below * sqrt(variance), mean + above * sqrt(variance))


def _student_quantile(freedom: float) -> float:
    """Fisher's expansion, which is within 0.001 from 8 degrees of freedom on, and within 0.1 from 2."""
    z = NormalDist().inv_cdf(1 - ALPHA / 2)
    terms = ((z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
