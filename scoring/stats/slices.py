"""Compares two systems on many slices, with a correction.

Without one, chance alone would make one slice in twenty look significant.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.metric import Measure, Statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.intervals import ALPHA, MIN_GROUPS, RESAMPLES
from scoring.stats.significance import Difference, Gap


@dataclass(frozen=True, slots=True)
class SliceTest:
    difference: Difference
    # The p-value before the correction, or `None` for a measure that has no test.
    p_value: float | None


def assess_slice(bootstrap: Bootstrap, measure: Measure, a: Statistics, b: Statistics) -> SliceTest | None:
    """`None` when the two share too little of the slice.

    A correction multiplies small p-values, and counting resamples gives none below 2/2001, nor trustworthy ones on
    a small slice. So the tail comes from Student's t, with the resamples' standard error.
    """
    gap = Gap.between(bootstrap, measure, a, b)
    if gap is None or bootstrap.count_groups(bootstrap.mask & a.covered & b.covered) < MIN_GROUPS:
        return None
    difference = gap.test()
    if gap.resamples is None or difference.p_value is None:
        return SliceTest(difference, None)
    tail = student_p(difference.delta / max(gap.resamples.standard_error, 1e-12), gap.resamples.total_freedom)
    least = difference.p_value if difference.p_value > 2 / (RESAMPLES + 1) else gap.least_p
    return SliceTest(difference, max(tail, least))


def student_p(t: float, freedom: float) -> float:
    """The two-sided p-value of Student's t, by Wallace's (1959) normal approximation."""
    z = (8 * freedom + 1) / (8 * freedom + 3) * math.sqrt(freedom * math.log1p(t * t / freedom))
    return math.erfc(z / math.sqrt(2))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Adjust p-values so that the chance of any false alarm stays under the level, however the slices overlap."""
    tested = sorted((p, at) for at, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, at) in enumerate(tested):
        adjusted[at] = highest = max(highest, min(1.0, p * (len(tested) - rank)))
    return adjusted


def is_significant(p_value: float | None) -> bool:
    return p_value is not None and p_value < ALPHA
