"""A system's human score on a whole set, from a random rated sample and a metric (PPI++, Angelopoulos et al. 2023)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.metric import Floats
from scoring.stats.bootstrap import Estimate, Groups
from scoring.stats.sample_means import Sample

MIN_LABELS = 10
_UNSEEN_MISTAKES = 2


@dataclass(frozen=True, slots=True)
class PoweredMean:
    """Neither estimate has an interval when the labels come from too few groups, or are scores that are all equal."""

    powered: Estimate
    labels_only: Estimate
    # The tuned lambda: units of the human score for one unit of the metric.
    weight: float
    labelled: int
    unlabelled: int


def prediction_powered_mean(
    human: ArrayLike, metric: ArrayLike, groups: Groups | None = None, *, full_marks: float | None = None
) -> PoweredMean | None:
    """Both hold a value per example, NaN where there is none, as `Measure.sentence_scores` gives them.

    The rated examples, or their `groups`, must have been drawn at random. The estimate is for the examples that the
    metric covers. `None` with fewer than MIN_LABELS of them rated, or fewer than two unrated.
    Give `full_marks` if people said only right or wrong, with that value or 0.
    """
    labels, scores = np.asarray(human, dtype=np.float64), np.asarray(metric, dtype=np.float64)
    known = np.isfinite(scores)
    labels, scores, groups = labels[known], scores[known], (np.arange(len(known)) if groups is None else groups)[known]
    rated = ~np.isnan(labels)
    labels, seen, unseen = labels[rated], scores[rated], scores[~rated]
    n, others = len(labels), len(unseen)
    if n < MIN_LABELS or others < 2:
        return None
    alone = labels_alone(labels, groups[rated], full_marks)
    if np.ptp(labels) == 0 or np.ptp(seen) == 0:
        return PoweredMean(alone, alone, 0.0, n, others)
    # Not clipped to 0..1, so that the metric may have any scale and either direction.
    weight = float(np.cov(labels, seen, ddof=0)[0, 1] / ((1 + n / others) * scores.var(ddof=1)))
    rest = Sample(labels - weight * seen, groups[rated])
    # The weight was fitted to the same labels: that takes a degree of freedom and adds an error of its own.
    variance = rest.variance(fitted=2) * (1 + 1 / max(rest.groups - 3, 1))
    variance += weight**2 * Sample(unseen, groups[~rated]).variance(fitted=1)
    mean = float(labels.mean() + weight * (unseen.mean() - seen.mean()))
    return PoweredMean(_estimate(rest, mean, variance, 2, full_marks), alone, weight, n, others)


def labels_alone(labels: Floats, groups: Groups, full_marks: float | None = None) -> Estimate:
    if np.ptp(labels) == 0 and full_marks is None:
        return Estimate(float(labels[0]))
    sample = Sample(labels, groups)
    return _estimate(sample, float(labels.mean()), sample.variance(fitted=1), 1, full_marks)


def _estimate(sample: Sample, mean: float, variance: float, fitted: int, full_marks: float | None) -> Estimate:
    if full_marks is None:
        return sample.estimate(mean, variance, fitted=fitted)
    # A sample often has none of a good judge's rare mistakes, and then shows no spread at all.
    unseen = _UNSEEN_MISTAKES * (full_marks / sample.groups) ** 2
    return sample.estimate(mean, variance + unseen, fitted=fitted).within(0, full_marks)
