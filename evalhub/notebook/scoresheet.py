"""Scores a dataset for one notebook cell, and collects the warnings and failures to show above it."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from scoring import registry
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.evaluation.evaluate import MetricResult, evaluate_set
from scoring.metric import Gold, Metric

MetricNames = str | Iterable[str] | None


def choose_metrics(names: MetricNames, dataset: Dataset) -> list[Metric]:
    """An unknown metric is skipped with a warning, as in VizSeq."""
    chosen: dict[str, Metric] = {}
    for name in names.split(",") if isinstance(names, str) else names or ():
        try:
            for known in registry.metric_names([name], dataset.kind):
                chosen[known] = registry.create_metric(known, dataset.settings)
        except InputError as error:
            warnings.warn(f"Skipped a metric. {error}", stacklevel=4)
    return list(chosen.values())


@dataclass
class Scoresheet:
    dataset: Dataset
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._gold = Gold(self.dataset.examples)
        self.warnings += self.dataset.warnings

    def score(self, metrics: Iterable[Metric], positions: Sequence[int] | None = None) -> list[MetricResult]:
        """A metric that fails is noted in `failures`, and the others go on."""
        systems = self.dataset.outputs_by_system
        results = evaluate_set(self._gold, metrics, systems, positions=positions, on_failure=self._note_failure)
        self.warnings += [warning for result in results for warning in result.warnings]
        return results

    def _note_failure(self, metric: Metric, error: InputError) -> None:
        self.failures.append(f"{metric.label} failed. {error}")
