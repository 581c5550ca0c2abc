"""How far each example moves the difference between two systems' corpus scores."""

import numpy as np

from scoring.metric import Floats, Formula, Mask, Measure, Statistics
from scoring.stats.bootstrap import Bootstrap

# Beyond these lies rounding error, which must neither order equal examples nor turn a tie into a lead.
_DECIMALS = 12


def contributions(bootstrap: Bootstrap, measure: Measure, a: Statistics, b: Statistics) -> Floats:
    """Per example, how much of a's lead would go if both systems had given the same output there.

    That is the mean of two cases: a gives b's output, and b gives a's. It is negative where the example favours b,
    and 0 outside the shared slice. For a score that is a mean over examples, the amounts add up to the lead.
    """
    if measure.of_totals is None or not (measure.adds_up(a) and measure.adds_up(b)):
        raise ValueError(f"{measure.name} is no function of sums; see `estimated_contributions`.")
    found, parts = np.zeros(len(bootstrap.mask)), _parts(bootstrap, a, b)
    for part in parts:
        found[part] += _of_rows(measure.of_totals, a.rows[part].astype(np.float64), b.rows[part].astype(np.float64))
    return _as_leads(measure, found / len(parts))


def estimated_contributions(
    bootstrap: Bootstrap, measure: Measure, a: Statistics, b: Statistics, lengths: Floats
) -> Floats:
    """For a measure that is no function of sums: the gap in sentence scores, times the example's share of `lengths`."""
    gaps = measure.sentence_scores(a) - measure.sentence_scores(b)
    found, parts = np.zeros(len(bootstrap.mask)), _parts(bootstrap, a, b)
    for part in parts:
        found[part] += gaps[part] * lengths[part] / max(lengths[part].sum(), 1)
    return _as_leads(measure, found / len(parts))


def _parts(bootstrap: Bootstrap, a: Statistics, b: Statistics) -> list[Mask]:
    """The shared slice or, for a mean over tags, each tag's part of it."""
    shared = bootstrap.mask & a.covered & b.covered
    return [shared & tag for tag in bootstrap.average] or [shared]


def _of_rows(formula: Formula, a: Floats, b: Floats) -> Floats:
    total_a, total_b, change = a.sum(axis=0), b.sum(axis=0), a - b
    with np.errstate(all="ignore"):
        lost_by_a = formula(total_a) - formula(total_a - change)
        gained_by_b = formula(total_b + change) - formula(total_b)
    return (lost_by_a + gained_by_b) / 2


def _as_leads(measure: Measure, amounts: Floats) -> Floats:
    known: Floats = np.where(np.isfinite(amounts), amounts, 0).round(_DECIMALS)
    return known if measure.higher_is_better else -known
