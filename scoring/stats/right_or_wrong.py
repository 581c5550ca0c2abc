"""Scores that only say whether an output is right, such as accuracy, and the table of two systems by such a score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.metric import Floats, Mask, Measure
from scoring.stats.intervals import ALPHA, DECIMALS

# Shares, such as exact match, are on a scale from 0 to 100.
_FULL_MARKS = (1.0, 100.0)


@dataclass(frozen=True, slots=True)
class TwoByTwo:
    """Numbers of examples, by which of the systems a and b has them right."""

    both_right: int
    only_a_right: int
    only_b_right: int
    both_wrong: int
    # One of the systems has no score for them, or neither has.
    left_out: int


def full_marks(scores: Iterable[Floats]) -> float | None:
    """The one value besides 0 in the sentence scores of some systems, if that is 1 or 100 and there is no other."""
    others: set[float] = set()
    for own in scores:
        values = np.round(own, DECIMALS)
        others.update(np.unique(values[np.isfinite(values) & (values != 0)])[:2].tolist())
        if len(others) > 1:
            return None
    full = others.pop() if others else _FULL_MARKS[0]
    return full if full in _FULL_MARKS else None


def is_right_or_wrong(measure: Measure, scores: Sequence[Floats]) -> bool:
    """`scores` are sentence scores on the whole set, so that the answer is the same for every slice."""
    if not measure.may_be_right_or_wrong or full_marks(scores) is None:
        return False
    has_right, has_wrong = (any(verdicts(measure, own)[side].any() for own in scores) for side in (0, 1))
    # Where lower is better, one value says too little: a rank of 1 everywhere is no mistake.
    return (has_right or has_wrong) if measure.higher_is_better else (has_right and has_wrong)


def verdicts(measure: Measure, scores: Floats) -> tuple[Mask, Mask]:
    """The examples that are right, and those that are wrong. One without a score is neither."""
    values = np.round(scores, DECIMALS)
    full, zero = values > 0, values == 0
    return (full, zero) if measure.higher_is_better else (zero, full)


def unanimous_interval(score: float, scores: Floats, groups: int) -> tuple[float, float]:
    """Where all of a slice is right, or all is wrong, resamples show no spread. This is Clopper and Pearson's interval.

    `scores` are the system's sentence scores on the whole set. Unless one is right, they do not tell the scale.
    """
    full = full_marks([scores])
    if full is None or not (scores > 0).any() or round(score, DECIMALS) not in (0, full):
        return score, score
    reach = full * (1 - (ALPHA / 2) ** (1 / groups))
    return (score - reach, score) if score else (score, reach)


def two_by_two(measure: Measure, a: Floats, b: Floats, mask: Mask | None = None) -> TwoByTwo | None:
    """From two systems' `Measure.sentence_scores`. `None` unless they say only right or wrong."""
    if not is_right_or_wrong(measure, [a, b]):
        return None
    chosen = np.ones(len(a), dtype=bool) if mask is None else mask
    both, only_a, only_b, neither = (
        int((chosen & of_a & of_b).sum()) for of_a in verdicts(measure, a) for of_b in verdicts(measure, b)
    )
    return TwoByTwo(both, only_a, only_b, neither, int(chosen.sum()) - both - only_a - only_b - neither)
