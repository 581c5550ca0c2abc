"""What the ranking metrics share."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.data import Example, Output
from scoring.metric import Floats, Gold, Measure, Metric, Statistics
from scoring.ranking.questions import is_query
from scoring.version import __version__


def mean(totals: Floats) -> Floats:
    return totals[..., 0] / np.maximum(totals[..., 1], 1)


def percent(totals: Floats) -> Floats:
    return 100 * mean(totals)


@dataclass(frozen=True, kw_only=True)
class RankingMetric(Metric):
    """The mean of one value per example."""

    kinds = ("ranking",)
    citation = "Das et al. (2017), Visual Dialog; trec_eval"
    scores_examples_alone = True
    weighs_all_examples = True

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, percent),)

    @abstractmethod
    def value(self, example: Example, output: Output) -> float | None:
        """`None` leaves the example out."""

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        values = np.array([self.value(*pair) for pair in zip(gold.examples, outputs, strict=True)], dtype=np.float64)
        covered = ~np.isnan(values)
        return Statistics(np.column_stack([np.where(covered, values, 0), covered]), covered)

    def signature(self, gold: Gold) -> str:
        rules = "as:trec_eval|absent:0" if any(map(is_query, gold.examples[:1])) else "as:visdial|ties:index"
        return f"{rules}|by:evalhub-{__version__}"
