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


def examples_needed(margin: float, total: int, spread: float, correlation: float = ASSUMED_CORRELATION) -> int:
    """How many of `total` examples people must score for an interval of ± `margin`. If none is enough, all.

    `spread` is the standard deviation of people's scores, and `correlation` theirs with the judge's.
    """

    def is_enough(rated: int) -> bool:
        variance = spread**2 / rated * (1 - correlation**2 * (1 - rated / total)) * (1 + 1 / (rated - 3))
        return student_bound(rated - 2) * sqrt(variance) <= margin

    return min(total, MIN_LABELS + bisect_left(range(MIN_LABELS, total), True, key=is_enough))


def examples_needed_after(found: PoweredMean, margin: float) -> int | None:
    """In all, by the spread and the correlation that the sample shows. `None` if it has no interval."""
    powered, alone = found.powered.margin, found.labels_only.margin
    if powered is None or not alone:
        return None
    rated, total = found.labelled, found.labelled + found.unlabelled
    if powered <= margin or rated == total:
        return rated
    explained = min(1, max(0, 1 - (powered / alone) ** 2) / (1 - rated / total))
    spread = max(alone, powered) / student_bound(rated - 1) * sqrt(rated)
    return max(rated + 1, examples_needed(margin, total, spread, sqrt(explained)))
