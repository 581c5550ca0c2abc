"""Compares flags with gold flags, pooled over all lines. 1 is the positive class."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.correction.metrics.base import CorrectionMetric, f1, precision, prepared_gold, recall
from scoring.data import Output
from scoring.errors import InputError
from scoring.metric import Floats, Gold, Measure, Statistics, ratio
from scoring.registry import register_metric

# The output's flag and the gold's flag for each column: TP, FP, FN and TN.
_CELLS = (("1", "1"), ("1", "0"), ("0", "1"), ("0", "0"))


def _or_perfect(score: Floats, rows: Floats) -> Floats:
    return np.where(rows[..., 1] + rows[..., 2] == 0, 100.0, score)


def _accuracy(totals: Floats) -> Floats:
    return 100 * ratio(totals[..., 0] + totals[..., 3], totals.sum(axis=-1))


@dataclass(frozen=True, kw_only=True)
class _FlagMetric(CorrectionMetric):
    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        rows = []
        for number, (output, correct) in enumerate(zip(outputs, gold.derive(prepared_gold), strict=True), 1):
            flags, expected = output.text.split(), correct.split()
            # A line that a system does not cover arrives empty.
            if flags and (len(flags) != len(expected) or not {*flags, *expected} <= {"0", "1"}):
                raise InputError(f"Line {number} must have as many flags as its gold, each of them 0 or 1.")
            cells = Counter(zip(flags, expected, strict=False))
            rows.append([cells[cell] for cell in _CELLS])
        return Statistics.complete(np.array(rows, dtype=np.int32))


@register_metric
@dataclass(frozen=True, kw_only=True)
class BinaryF1(_FlagMetric):
    name = "binary_f1"
    label = "F1"
    summary = "F1 of the words or lines that were flagged as misspelt."
    kinds = ("sedw", "seds")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (
            Measure(self.name, self.label, f1, of_row=lambda rows: _or_perfect(f1(rows), rows)),
            Measure("binary_precision", "Precision", precision),
            Measure("binary_recall", "Recall", recall),
        )


@register_metric
@dataclass(frozen=True, kw_only=True)
class WordAccuracy(_FlagMetric):
    name = "word_accuracy"
    label = "Word accuracy"
    summary = "The share of words with the right flag."
    kinds = ("sedw",)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, _accuracy, of_row=lambda rows: _or_perfect(_accuracy(rows), rows)),)
