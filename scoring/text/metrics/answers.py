"""SQuAD's exact match and token F1. A row holds the score against the best reference, from 0 to 1, and 1."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.formats.tokenizer_names import SPLIT_AT_SPACES
from scoring.metric import Floats, Gold, Measure, Statistics, ratio
from scoring.registry import register_metric
from scoring.text.batches import Batch, count_rows
from scoring.text.signature import TORCHMETRICS, tool_signature
from scoring.text.token_metric import TokenMetric, percentage, rows_for_mean

if TYPE_CHECKING:
    from scoring.text.tokens import Tokens


@dataclass(frozen=True, kw_only=True)
class AnswerMetric(TokenMetric):
    citation = "Rajpurkar et al. (2016), SQuAD: 100,000+ Questions for Machine Comprehension of Text"
    scores_examples_alone = True
    weighs_all_examples = True
    is_graded: ClassVar[bool] = True

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (Measure(self.name, self.label, percentage, may_be_right_or_wrong=not self.is_graded),)

    @property
    def splits_at_spaces(self) -> bool:
        return self.tokenizer in SPLIT_AT_SPACES or not (self.is_for_unspaced_text or self.tokenizer == "char")

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        from scoring.text.tokens import AnswerWords

        splitter = AnswerWords(characters=not self.splits_at_spaces)

        def rows(batch: Batch, texts: list[str]) -> Floats:
            scores = self._scores(batch, *batch.words(splitter, texts))
            return rows_for_mean(batch.per_example(np.maximum, scores))

        return count_rows(gold, outputs, threads, rows)

    def signature(self, gold: Gold) -> str:
        fields = {"case": "lc", "tok": "none" if self.splits_at_spaces else "char", "punct": False, "articles": False}
        return tool_signature(gold, TORCHMETRICS, fields)

    @abstractmethod
    def _scores(self, batch: Batch, hypotheses: "Tokens", references: "Tokens") -> NDArray[Any]:
        """The score against each reference."""


@register_metric
class ExactMatch(AnswerMetric):
    name = "exact_match"
    label = "Exact match"
    summary = "The share of answers that equal a reference, apart from case, punctuation and articles."
    is_graded = False

    def _scores(self, batch: Batch, hypotheses: "Tokens", references: "Tokens") -> NDArray[Any]:
        from scoring.text.kernels.answers import equal_references

        return equal_references(*hypotheses, *references, batch.first_reference)


@register_metric
class TokenF1(AnswerMetric):
    name = "token_f1"
    label = "Token F1"
    summary = "F1 of the words that an answer shares with the reference, apart from case, punctuation and articles."

    def _scores(self, batch: Batch, hypotheses: "Tokens", references: "Tokens") -> NDArray[Any]:
        from scoring.text.kernels.ngrams import count_matches

        shared = count_matches(*hypotheses, *references, batch.first_reference, 1, False)[:, 0]
        on_both_sides = batch.per_reference(hypotheses.lengths) + references.lengths
        # No answer is the right answer to a question that has none.
        return np.where(on_both_sides == 0, 1.0, ratio(2 * shared, on_both_sides))
