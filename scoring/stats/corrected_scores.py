"""A judge's score of a whole set, corrected by people's scores of a random sample; and how large that must be."""

from bisect import bisect_left
from math import sqrt

import numpy as np

from scoring.metric import Floats
from scoring.stats.bootstrap import Groups
from scoring.stats.prediction_powered import MIN_LABELS, PoweredMean, labels_alone, prediction_powered_mean
from scoring.stats.sample_means import student_bound

# What a plan assumes until people have rated. A judge's own scores are often bunched closer than people's.
ASSUMED_CORRELATION = 0.5
LEAST_SPREAD = 20
# The correlation of people's scores within a document. WMT24's ESA ratings of a system have about this.
ASSUMED_LIKENESS = 0.25


def corrected_score(
    people: Floats, judge: Floats, groups: Groups | None = None, *, full_marks: float | None = None
) -> PoweredMean | None:
    """Both have a value or NaN for each example that the system answered. See `prediction_powered_mean`.

    An output that the judge left unscored gets its mean, and people's scores correct that guess as they do any other.
    Where people scored all, or all but one, their own mean is the result.
    """
    is_known, is_rated = np.isfinite(judge), np.isfinite(people)
    if is_rated.sum() < MIN_LABELS or not is_known.any():
        return None
    filled = np.where(is_known, judge, judge[is_known].mean())
    if found := prediction_powered_mean(people, filled, groups, full_marks=full_marks):
        return found
    units = np.flatnonzero(is_rated) if groups is None else groups[is_rated]
    alone = labels_alone(people[is_rated], units, full_marks)
    return PoweredMean(alone, alone, 0.0, int(is_rated.sum()), int((~is_rated).sum()))


def expected_margin(
    rated: int, total: int, spread: float, correlation: float = ASSUMED_CORRELATION, groups: Groups | None = None
) -> float:
    """Half the width of the interval, if people score `rated` of `total` examples, which may come in `groups`.

    `spread` is the standard deviation of people's scores, and `correlation` theirs with the judge's.
    """
    mates = _mates(rated, groups)
    units = max(rated / (1 + mates), 4)
    variance = spread**2 / rated * (1 - correlation**2 * (1 - rated / total) + ASSUMED_LIKENESS * mates)
    return student_bound(units - 2) * sqrt(variance * (1 + 1 / (units - 3)))


def _mates(rated: int, groups: Groups | None) -> float:
    """How many others of its group a rated example is expected to have in the sample."""
    if groups is None or len(groups) < 2:
        return 0
    sizes = np.bincount(groups)
    return float(sizes @ (sizes - 1)) / len(groups) * (rated - 1) / (len(groups) - 1)


def examples_needed(
    margin: float, total: int, spread: float, correlation: float = ASSUMED_CORRELATION, groups: Groups | None = None
) -> int:
    """How many of `total` examples people must score for an interval of ± `margin`. If none is enough, all."""

    def is_enough(rated: int) -> bool:
        return expected_margin(rated, total, spread, correlation, groups) <= margin

    return min(total, MIN_LABELS + bisect_left(range(MIN_LABELS, total), True, key=is_enough))


def examples_needed_after(found: PoweredMean, margin: float, groups: Groups | None = None) -> int | None:
    """In all, by the width and the correlation that the sample shows. `None` if it has no interval."""
    powered, alone = found.powered.margin, found.labels_only.margin
    if powered is None or not alone:
        return None
    rated, total = found.labelled, found.labelled + found.unlabelled
    if powered <= margin or rated == total:
        return rated
    correlation = sqrt(min(1, max(0, 1 - (powered / alone) ** 2) / (1 - rated / total)))
    spread = powered / expected_margin(rated, total, 1, correlation, groups)
    return max(rated + 1, examples_needed(margin, total, spread, correlation, groups))
