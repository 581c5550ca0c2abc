"""Lets a set's other metrics go on when one lacks its program, its model or its endpoint."""

from collections.abc import Sized

from scoring.errors import InputError, Unavailable
from scoring.metric import Metric


class LeftOut:
    def __init__(self, metrics: Sized) -> None:
        self._count = len(metrics)
        self.warnings: list[str] = []

    def note(self, metric: Metric, error: InputError) -> None:
        """Any other failure is raised, and so is this one if it leaves no metric."""
        is_not_set_up = (metric.neural or metric.sends_text) and isinstance(error, Unavailable)
        if not is_not_set_up or len(self.warnings) + 1 == self._count:
            raise error
        self.warnings.append(f"{metric.name} was left out. {error}")
