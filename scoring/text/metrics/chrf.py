"""chrF. A row holds (hypothesis, reference, matching) n-grams for each character order, then each word order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Annotated

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.errors import InputError
from scoring.execution import small_jobs
from scoring.metric import Floats, Gold, Measure, Metric, Statistics, ratio
from scoring.registry import register_metric
from scoring.text import options, small_counts
from scoring.text.batches import Batch, count_rows
from scoring.text.signature import sacrebleu_signature
from scoring.text.token_metric import by_columns

if TYPE_CHECKING:
    from scoring.text.tokens import Tokens

DEFAULT_BETA = 2
EPSILON = 1e-16


@register_metric
@dataclass(frozen=True, kw_only=True)
class Chrf(Metric):
    name = "chrf"
    label = "chrF"
    summary = "F-score of character n-grams, with recall weighted above precision."
    citation = "Popović (2015), chrF: character n-gram F-score for automatic MT evaluation"
    kinds = ("generation",)
    scores_examples_alone = True
    weighs_all_examples = True
    counts_small_jobs = True

    char_order: Annotated[int, "The length of the longest character n-grams, from 0 to 20."] = 6
    word_order: Annotated[int, "The length of the longest word n-grams, from 0 to 20."] = 0
    beta: Annotated[float, "The weight of recall against precision, from 0 to 100."] = DEFAULT_BETA
    lowercase: Annotated[bool, "Whether to ignore letter case."] = False
    whitespace: Annotated[bool, "Whether spaces count as characters."] = False
    eps_smoothing: Annotated[bool, "Whether to average an F-score per order, as chrF++'s script does."] = False

    def __post_init__(self) -> None:
        options.check_number(self, "char_order", 0, 20, whole=True)
        options.check_number(self, "word_order", 0, 20, whole=True)
        options.check_number(self, "beta", 0, 100)
        options.check_flags(self, "lowercase", "whitespace", "eps_smoothing")
        if self.char_order == self.word_order == 0:
            raise InputError(f"{self.name}'s options char_order and word_order cannot both be 0.")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, self._score),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        if small_jobs.is_running():
            return count_rows(gold, outputs, 1, self._small_rows)
        return count_rows(gold, outputs, threads, self._rows)

    def signature(self, gold: Gold) -> str:
        fields = {
            "case": "lc" if self.lowercase else "mixed",
            "eff": not self.eps_smoothing,
            "nc": self.char_order,
            "nw": self.word_order,
            "space": self.whitespace,
        }
        return sacrebleu_signature(gold, fields, {"beta": f"{self.beta:g}"} if self.beta != DEFAULT_BETA else None)

    def _small_rows(self, batch: Batch, texts: list[str]) -> NDArray[np.int32]:
        rows = small_counts.chrf_rows(batch, texts, self.char_order, self.word_order, self.lowercase, self.whitespace)
        return rows[batch.best_references(self._score(rows.astype(np.float64)))]

    def _rows(self, batch: Batch, texts: list[str]) -> NDArray[np.int32]:
        from scoring.text.tokens import Characters, ChrfWords

        levels = []
        if self.char_order:
            characters = Characters(self.lowercase, self.whitespace)
            levels.append(_count(batch, characters(texts), batch.references(characters), self.char_order))
        if self.word_order:
            levels.append(_count(batch, *batch.words(ChrfWords(self.lowercase), texts), self.word_order))
        rows = np.hstack(levels)
        if not batch.has_several_references:
            return rows
        return rows[batch.best_references(self._score(rows.astype(np.float64)))]

    def _score(self, sums: Floats) -> Floats:
        # This also picks the best reference, where a last bit can break a tie: keep the order of operations.
        sums = by_columns(sums)
        hypothesis, reference, matches = sums[..., 0::3], sums[..., 1::3], sums[..., 2::3]
        precision, recall = ratio(matches, hypothesis), ratio(matches, reference)
        if self.eps_smoothing:
            precision, recall = np.where(hypothesis > 0, precision, EPSILON), np.where(reference > 0, recall, EPSILON)
            per_order = self._f_score(precision, recall, undefined=EPSILON)
            return 100 * _sum_in_order(per_order) / per_order.shape[-1]
        orders = ((hypothesis > 0) & (reference > 0)).sum(axis=-1)
        precision, recall = ratio(_sum_in_order(precision), orders), ratio(_sum_in_order(recall), orders)
        return 100 * self._f_score(precision, recall, undefined=0.0)

    def _f_score(self, precision: Floats, recall: Floats, undefined: float) -> Floats:
        weight = self.beta**2
        denominator = weight * precision + recall
        return np.where(denominator > 0, ratio((1 + weight) * precision * recall, denominator), undefined)


def _sum_in_order(values: Floats) -> Floats:
    """Add from left to right, since `sum` would add in pairs and round differently."""
    return reduce(np.add, (values[..., order] for order in range(values.shape[-1])))


def _count(batch: Batch, hypotheses: "Tokens", references: "Tokens", orders: int) -> NDArray[np.int32]:
    """The columns of one level, characters or words, with a row for each reference."""
    from scoring.text.kernels.ngrams import count_matches, count_ngrams

    in_reference = count_ngrams(references.lengths, orders)
    in_hypothesis = count_ngrams(batch.per_reference(hypotheses.lengths), orders)
    rows = np.empty((len(in_reference), 3 * orders), np.int32)
    # An order that the reference is too short for does not count against the hypothesis.
    rows[:, 0::3] = np.where(in_reference > 0, in_hypothesis, 0)
    rows[:, 1::3] = in_reference
    rows[:, 2::3] = count_matches(*hypotheses, *references, batch.first_reference, orders, False)
    return rows
