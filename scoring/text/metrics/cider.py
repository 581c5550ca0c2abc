"""CIDEr-D, which COCO's tables call CIDEr. A row holds the sentence score and 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from scoring.data import Output
from scoring.metric import Floats, Gold, Measure, Statistics, ratio
from scoring.registry import register_metric
from scoring.text.batches import Batch, Splitter, count_rows
from scoring.text.signature import PYCOCOEVALCAP, tool_signature
from scoring.text.token_metric import TokenMetric, quotient, rows_for_mean

if TYPE_CHECKING:
    from scoring.text.ngram_index import NgramIndex

ORDERS = 4
SIGMA = 6


@register_metric
@dataclass(frozen=True, kw_only=True)
class Cider(TokenMetric):
    name = "cider"
    label = "CIDEr"
    summary = "Agreement with all references on n-grams, each weighted by how rare it is in the whole set; 0 to 10."
    citation = "Vedantam et al. (2015), CIDEr: Consensus-based Image Description Evaluation"
    # Changing one reference changes the weights of every example.
    scores_examples_alone = False
    weighs_all_examples = True

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, quotient, decimals=3),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        from scoring.text.ngram_index import ngram_index
        from scoring.text.tokens import PlainWords

        words = PlainWords(self.tokenizer)
        index = ngram_index(gold, words, ORDERS, once_per_example=True)
        # By the number of examples that hold an n-gram, which the index never gives as 0.
        rarity = np.log(max(1, len(gold)) / np.maximum(1, np.arange(len(gold) + 2)))
        return count_rows(gold, outputs, threads, partial(_rows, words, index, rarity))

    def signature(self, gold: Gold) -> str:
        fields = {"case": "lc", "tok": self.tokenizer_signature, "punct": False, "order": ORDERS, "sigma": SIGMA}
        return tool_signature(gold, PYCOCOEVALCAP, fields)

    def warnings(self, gold: Gold) -> list[str]:
        alone = "CIDEr weighs n-grams by how few examples have them, so a set of one example always scores 0."
        return [*super().warnings(gold), *([alone] if len(gold) == 1 else [])]


def _rows(words: Splitter, index: "NgramIndex", rarity: Floats, batch: Batch, texts: list[str]) -> Floats:
    from scoring.text.kernels.weighted import line_norms, weigh_matches
    from scoring.text.ngram_index import Ngrams

    hypotheses, references = words(texts), batch.references(words)
    used, offered = Ngrams.of(hypotheses, ORDERS), Ngrams.of(references, ORDERS)
    offered_rarity = rarity.take(index.frequencies(offered))
    offered_vectors = offered.counts * offered_rarity
    used_vectors = used.counts * rarity.take(index.frequencies(used))

    products = weigh_matches(*used, *offered, batch.first_reference, offered_vectors * offered_rarity)
    norms = batch.per_reference(line_norms(used_vectors, used.offsets)) * line_norms(offered_vectors, offered.offsets)
    gap = batch.per_reference(hypotheses.lengths) - references.lengths
    similarities = ratio(products, norms).mean(axis=1) * np.exp(-(gap**2) / (2 * SIGMA**2))
    return rows_for_mean(10 * batch.per_example(np.add, similarities) / batch.reference_counts)
