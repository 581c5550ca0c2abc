"""Metrics that compare an output with its gold and ignore the input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scoring.correction.lines import prepared_output
from scoring.correction.metrics.base import CorrectionMetric, mean, prepared_gold, with_count
from scoring.correction.text import characters
from scoring.data import Output
from scoring.metric import Gold, Measure, Statistics
from scoring.registry import register_metric


def _pairs(gold: Gold, outputs: Sequence[Output]) -> Iterator[tuple[str, str]]:
    return zip(map(prepared_output, gold.examples, outputs), gold.derive(prepared_gold), strict=True)


@register_metric
@dataclass(frozen=True, kw_only=True)
class SequenceAccuracy(CorrectionMetric):
    name = "sequence_accuracy"
    label = "Sequence accuracy"
    summary = "The share of lines that are wholly right."
    kinds = ("wsc", "sec", "seds")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, lambda totals: 100 * mean(totals), may_be_right_or_wrong=True),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        return Statistics.complete(with_count([text == correct for text, correct in _pairs(gold, outputs)]))


@register_metric
@dataclass(frozen=True, kw_only=True)
class Mned(CorrectionMetric):
    name = "mned"
    label = "MNED"
    summary = "Mean normalised edit distance: character edits over the length of the longer line, from 0 to 1."
    kinds = ("sec",)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, mean, higher_is_better=False, decimals=4),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        from rapidfuzz.distance import Levenshtein

        distances = [Levenshtein.normalized_distance(*map(characters, pair)) for pair in _pairs(gold, outputs)]
        return Statistics.complete(with_count(distances))
