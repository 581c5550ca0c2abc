"""Metrics of the rank of the true answer, or of a query's first relevant document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from scoring.data import Example, Output
from scoring.metric import Floats, Gold, Measure, Statistics
from scoring.ranking.metrics.base import RankingMetric, mean, percent
from scoring.ranking.questions import hits
from scoring.registry import register_metric


def _first_rank(example: Example, output: Output) -> int | None:
    return next((rank for rank, _ in hits(example, output)), None)


@register_metric
@dataclass(frozen=True, kw_only=True)
class Mrr(RankingMetric):
    name = "mrr"
    label = "MRR"
    summary = "Mean reciprocal rank of the true answer, or of the first relevant document."

    def value(self, example: Example, output: Output) -> float:
        rank = _first_rank(example, output)
        return 1 / rank if rank else 0


@register_metric
@dataclass(frozen=True, kw_only=True)
class MrrAt10(RankingMetric):
    name = "mrr@10"
    label = "MRR@10"
    summary = "MRR in which a rank beyond 10 scores 0, as MS MARCO's passage ranking reports it."

    def value(self, example: Example, output: Output) -> float:
        rank = _first_rank(example, output)
        return 1 / rank if rank and rank <= 10 else 0


@dataclass(frozen=True, kw_only=True)
class _Success(RankingMetric):
    cutoff: ClassVar[int]

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, percent, may_be_right_or_wrong=True),)

    def value(self, example: Example, output: Output) -> float:
        rank = _first_rank(example, output)
        return rank is not None and rank <= self.cutoff


@register_metric
@dataclass(frozen=True, kw_only=True)
class SuccessAt1(_Success):
    name = "r@1"
    label = "R@1"
    summary = "How often the true answer, or a relevant document, comes first."
    cutoff = 1


@register_metric
@dataclass(frozen=True, kw_only=True)
class SuccessAt5(_Success):
    name = "r@5"
    label = "R@5"
    summary = "How often the true answer, or a relevant document, is among the first 5."
    cutoff = 5


@register_metric
@dataclass(frozen=True, kw_only=True)
class SuccessAt10(_Success):
    name = "r@10"
    label = "R@10"
    summary = "How often the true answer, or a relevant document, is among the first 10."
    cutoff = 10


def _mean_if_all_found(totals: Floats) -> Floats:
    return np.where(totals[..., 2] > 0, np.nan, mean(totals))


@register_metric
@dataclass(frozen=True, kw_only=True)
class MeanRank(RankingMetric):
    name = "mean_rank"
    label = "Mean rank"
    summary = "Of the true answer, or of the first relevant document. Undefined if a query retrieves none."

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, _mean_if_all_found, higher_is_better=False),)

    def value(self, example: Example, output: Output) -> float | None:
        return _first_rank(example, output)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        """Leaving out the queries that found nothing would reward a system for failing."""
        found = super().statistics(gold, outputs)
        return Statistics.complete(np.column_stack([found.rows, ~found.covered]))
