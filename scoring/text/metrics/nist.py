"""NIST. A row holds the hypothesis length, a reference length, information per order and n-grams per order.

Each order chooses its own reference, so the reference length is the mean of theirs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

import numpy as np

from scoring.data import Output
from scoring.metric import Floats, Gold, Measure, Statistics, ratio
from scoring.registry import register_metric
from scoring.text import options
from scoring.text.batches import Batch, count_rows
from scoring.text.signature import NLTK, tool_signature
from scoring.text.token_metric import CasedTokenMetric

if TYPE_CHECKING:
    from scoring.text.ngram_index import NgramIndex

# Halves the score of outputs that have two thirds of the references' length.
PENALTY_STEEPNESS = math.log(0.5) / math.log(2 / 3) ** 2


@register_metric
@dataclass(frozen=True, kw_only=True)
class Nist(CasedTokenMetric):
    name = "nist"
    label = "NIST"
    summary = "Precision of word n-grams, each weighted by how informative it is in the whole set's references."
    citation = "Doddington (2002), Automatic Evaluation of Machine Translation Quality Using N-gram Co-Occurrence"
    # Changing one reference changes the weights of every example.
    scores_examples_alone = False
    weighs_all_examples = True

    max_ngram_order: Annotated[int, "The length of the longest n-grams, from 1 to 20."] = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        options.check_number(self, "max_ngram_order", 1, 20, whole=True)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, self._score, decimals=3),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        from scoring.text.ngram_index import ngram_index

        index = ngram_index(gold, self.splitter, self.max_ngram_order, once_per_example=False)
        return count_rows(gold, outputs, threads, partial(self._rows, index))

    def signature(self, gold: Gold) -> str:
        return tool_signature(gold, NLTK, {**self.token_fields, "order": self.max_ngram_order})

    def _rows(self, index: "NgramIndex", batch: Batch, texts: list[str]) -> Floats:
        from scoring.text.kernels.weighted import information, weigh_matches
        from scoring.text.ngram_index import Ngrams

        orders = self.max_ngram_order
        hypotheses, references = self.splitter(texts), batch.references(self.splitter)
        offered = Ngrams.of(references, orders)
        weights = information(index.frequencies(offered), index.tokens)
        matched = weigh_matches(*Ngrams.of(hypotheses, orders), *offered, batch.first_reference, weights)
        best = batch.per_example(np.maximum, matched)
        # Of references that are equally informative, the longest is taken.
        is_best = matched == batch.per_reference(best)
        lengths = batch.per_example(np.maximum, np.where(is_best, references.lengths[:, None], 0))
        totals = np.maximum(hypotheses.lengths[:, None] - np.arange(orders), 0)
        return np.column_stack([hypotheses.lengths, lengths.mean(axis=1), best, totals])

    def _score(self, sums: Floats) -> Floats:
        orders = self.max_ngram_order
        per_ngram = ratio(sums[..., 2 : 2 + orders], sums[..., 2 + orders :])
        # Where either length is 0 nothing has matched, so any penalty will do.
        relative_length = ratio(sums[..., 0], sums[..., 1])
        shortfall = np.log(np.where((relative_length > 0) & (relative_length < 1), relative_length, 1))
        return per_ngram.sum(axis=-1) * np.exp(PENALTY_STEEPNESS * shortfall**2)
