"""What the correction metrics share."""

from dataclasses import dataclass

import numpy as np

from scoring.correction.lines import is_lowercased, task_of
from scoring.correction.text import prepare
from scoring.errors import InputError
from scoring.metric import Floats, Gold, Metric, ratio
from scoring.version import __version__


@dataclass(frozen=True, kw_only=True)
class CorrectionMetric(Metric):
    citation = "text-correction-benchmarks 0.2.0, University of Freiburg"
    scores_examples_alone = True
    weighs_all_examples = True

    def signature(self, gold: Gold) -> str:
        task = next(map(task_of, gold.examples), "") or "any"
        case = "per-line" if any(map(is_lowercased, gold.examples)) else "mixed"
        return f"task:{task}|case:{case}|norm:nfkc|as:tcb-0.2.0|by:evalhub-{__version__}"


def prepared_gold(gold: Gold) -> list[str]:
    if any(len(example.references) != 1 for example in gold.examples):
        raise InputError("Correction metrics need exactly one correct line for each input (correct.txt, or --gold).")
    return [prepare(example.references[0]) for example in gold.examples]


# These take TP, FP and FN as the first three columns.
def f1(totals: Floats) -> Floats:
    return 100 * ratio(2 * totals[..., 0], 2 * totals[..., 0] + totals[..., 1] + totals[..., 2])


def precision(totals: Floats) -> Floats:
    return 100 * ratio(totals[..., 0], totals[..., 0] + totals[..., 1])


def recall(totals: Floats) -> Floats:
    return 100 * ratio(totals[..., 0], totals[..., 0] + totals[..., 2])


def mean(totals: Floats) -> Floats:
    """The mean of the last column but one. The last column counts the lines."""
    return ratio(totals[..., -2], totals[..., -1])


def with_count(values: Floats | list[float] | list[bool]) -> Floats:
    return np.column_stack([values, np.ones(len(values))])
