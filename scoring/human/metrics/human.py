"""Human scores as a matrix, so that intervals, slices and significance work as for any metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.data import Output
from scoring.errors import InputError
from scoring.metric import Gold, Measure, Metric, Statistics, mean_of_totals
from scoring.registry import register_metric


@register_metric
@dataclass(frozen=True, kw_only=True)
class Human(Metric):
    """The options name and describe the one measure; the defaults are those of an MQM penalty."""

    name = "human"
    label = "Human score"
    summary = "The mean over the rated items of what their raters gave them."
    kinds = ()
    # Nobody who submits a system chooses what is rated, and a rating says nothing of the references.
    weighs_all_examples = True

    measure: str = "mqm"
    title: str = "MQM"
    higher_is_better: bool = False
    decimals: int = 2
    # On how many of its ratings people were shown a model's suggestions, which sway them.
    swayed: int = 0
    # The taxonomy that weighs its errors, if that is a task's own edition.
    weights: str = ""

    @property
    def measures(self) -> tuple[Measure, ...]:
        title = f"{self.title}, with a model's suggestions" if self.swayed else self.title
        return (Measure(self.measure, title, mean_of_totals, None, None, self.higher_is_better, self.decimals),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        raise InputError("Human scores come from ratings and cannot be computed from outputs.")

    def signature(self, gold: Gold) -> str:
        swayed = f"|model-suggestions:{self.swayed}" if self.swayed else ""
        return f"human:{self.measure}|mean:raters,items|{self._scale()}{swayed}"

    def _scale(self) -> str:
        better = "higher" if self.higher_is_better else "lower"
        return f"better:{better}|weights:{self.weights}" if self.weights else f"better:{better}"


# Ratings from Appraise have this name on every set, so that sets can be averaged.
ESA = Human(measure="esa", title="ESA", higher_is_better=True, decimals=1)


def human_statistics(values: Mapping[int, float], examples: int) -> Statistics:
    """One system's matrix for a set of `examples`, from its value at each rated position."""
    if not all(0 <= position < examples for position in values):
        raise ValueError(f"A rated position lies outside the set's {examples} examples.")
    rows = np.zeros((examples, 2))
    rows[list(values), 0] = list(values.values())
    rows[list(values), 1] = 1
    return Statistics(rows, rows[:, 1] > 0)
