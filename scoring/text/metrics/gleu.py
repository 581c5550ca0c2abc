"""GLEU. A row holds the n-grams shared with the best reference, and the n-grams of the longer of the two."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.metric import Gold, Measure, Statistics, ratio
from scoring.registry import register_metric
from scoring.text import options
from scoring.text.batches import Batch, count_rows
from scoring.text.signature import NLTK, tool_signature
from scoring.text.token_metric import CasedTokenMetric, percentage


@register_metric
@dataclass(frozen=True, kw_only=True)
class Gleu(CasedTokenMetric):
    name = "gleu"
    label = "GLEU"
    summary = "Google's BLEU for single sentences: the lower of n-gram precision and recall."
    citation = "Wu et al. (2016), Google's Neural Machine Translation System"
    scores_examples_alone = True
    weighs_all_examples = True

    max_ngram_order: Annotated[int, "The length of the longest n-grams, from 1 to 20."] = 4

    def __post_init__(self) -> None:
        super().__post_init__()
        options.check_number(self, "max_ngram_order", 1, 20, whole=True)

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, percentage),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        return count_rows(gold, outputs, threads, self._rows)

    def signature(self, gold: Gold) -> str:
        return tool_signature(gold, NLTK, {**self.token_fields, "order": self.max_ngram_order})

    def _rows(self, batch: Batch, texts: list[str]) -> NDArray[np.int32]:
        from scoring.text.kernels.ngrams import count_matches

        hypotheses, references = batch.words(self.splitter, texts)
        orders = self.max_ngram_order
        matches = count_matches(*hypotheses, *references, batch.first_reference, orders, False).sum(axis=1)
        longer = np.maximum(batch.per_reference(hypotheses.lengths), references.lengths)
        ngrams = np.maximum(longer[:, None] - np.arange(orders), 0).sum(axis=1)
        best = batch.best_references(np.where(ngrams > 0, ratio(matches, ngrams), -1))
        return np.column_stack([matches[best], ngrams[best]]).astype(np.int32)
