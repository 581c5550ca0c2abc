"""RIBES. A row holds the score against the best reference, from 0 to 1, and 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from scoring.data import Output
from scoring.metric import Floats, Gold, Measure, Statistics, ratio
from scoring.registry import register_metric
from scoring.text import options
from scoring.text.batches import Batch, count_rows
from scoring.text.signature import NLTK, tool_signature
from scoring.text.token_metric import CasedTokenMetric, percentage, rows_for_mean


@register_metric
@dataclass(frozen=True, kw_only=True)
class Ribes(CasedTokenMetric):
    name = "ribes"
    label = "RIBES"
    summary = "How well the order of words agrees with the reference. Made for languages that differ in word order."
    citation = "Isozaki et al. (2010), Automatic Evaluation of Translation Quality for Distant Language Pairs"
    scores_examples_alone = True
    weighs_all_examples = True

    alpha: Annotated[float, "The exponent of precision, from 0 to 1."] = 0.25
    beta: Annotated[float, "The exponent of the brevity penalty, from 0 to 1."] = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        options.check_number(self, "alpha", 0, 1)
        options.check_number(self, "beta", 0, 1)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, percentage),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        return count_rows(gold, outputs, threads, self._rows)

    def signature(self, gold: Gold) -> str:
        return tool_signature(gold, NLTK, {**self.token_fields, "alpha": float(self.alpha), "beta": float(self.beta)})

    def _rows(self, batch: Batch, texts: list[str]) -> Floats:
        from scoring.text.kernels.ribes import count_rising_pairs

        hypotheses, references = batch.words(self.splitter, texts)
        aligned, rising = count_rising_pairs(*hypotheses, *references, batch.first_reference).T
        lengths = batch.per_reference(hypotheses.lengths)
        order = ratio(rising, aligned * (aligned - 1) / 2)
        brevity = np.exp(np.minimum(0, 1 - references.lengths / np.maximum(1, lengths)))
        scores = order * ratio(aligned, lengths) ** self.alpha * brevity**self.beta
        return rows_for_mean(batch.per_example(np.maximum, scores))
