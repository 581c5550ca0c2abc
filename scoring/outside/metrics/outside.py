"""A score from elsewhere as a matrix, so that intervals, slices and significance work as for any metric."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.data import Output, OutsideScore
from scoring.errors import InputError
from scoring.metric import Floats, Gold, Mask, Measure, Metric, Statistics, mean_of_totals
from scoring.registry import register_metric

# The key of `Statistics.detail` for a score that was given only for the whole set.
_WHOLE = "whole"
# These end the name of an outside score that is shown beside another of its name.
OUTSIDE = " (outside)"
SELF_REPORTED = " (self-reported)"


@register_metric
@dataclass(frozen=True, kw_only=True)
class Outside(Metric):
    """The options name and describe the one measure."""

    name = "outside"
    label = "Outside score"
    summary = "The mean of a number per example that was computed elsewhere."
    kinds = ()
    weighs_all_examples = True

    measure: str = "score"
    higher_is_better: bool = True
    by_people: bool = False
    decimals: int = 2
    # True for what a submitter to a benchmark says of their own system.
    self_reported: bool = False

    @property
    def measures(self) -> tuple[Measure, ...]:
        is_unmarked = self.self_reported and not self.measure.endswith(SELF_REPORTED)
        label = self.measure + SELF_REPORTED if is_unmarked else self.measure
        formulas = (mean_of_totals, _of_row, _of_whole)
        return (
            Measure(self.measure, label, *formulas, self.higher_is_better, self.decimals, may_be_right_or_wrong=True),
        )

    @property
    def direction(self) -> str:
        return "higher" if self.higher_is_better else "lower"

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        raise InputError("An outside score is brought from elsewhere, and cannot be computed from outputs.")

    def signature(self, gold: Gold) -> str:
        return f"outside:{self.measure.removesuffix(OUTSIDE)}|mean:examples|better:{self.direction}"

    def signature_of(self, gold: Gold, matrices: Iterable[Statistics]) -> str:
        are_whole = {whole_score(each) is not None for each in matrices if each.covered.any()}
        return of_whole_set(self.signature(gold)) if are_whole == {True} else self.signature(gold)


def of_whole_set(signature: str) -> str:
    """For a score that was given only for the whole set, and so need not be a mean."""
    return signature.replace("mean:examples", "level:set")


def outside_statistics(score: OutsideScore, examples: int) -> Statistics:
    if score.whole is not None:
        return Statistics(np.zeros((examples, 2)), np.ones(examples, dtype=bool), {_WHOLE: np.array([score.whole])})
    if len(score.values) != examples:
        raise ValueError(f"There are {len(score.values)} values for {examples} examples.")
    covered = np.array([value is not None for value in score.values], dtype=bool)
    return Statistics(np.column_stack([[value or 0.0 for value in score.values], covered]), covered)


def whole_score(statistics: Statistics) -> float | None:
    """`None` if there is a value per example."""
    return float(statistics.detail[_WHOLE][0]) if _WHOLE in statistics.detail else None


def _of_row(rows: Floats) -> Floats:
    return np.where(rows[..., 1] > 0, rows[..., 0], np.nan)


def _of_whole(statistics: Statistics, mask: Mask) -> float:
    return float(statistics.detail[_WHOLE][0]) if mask.all() else np.nan
