"""BLEU. A row holds the hypothesis length, the closest reference length, matches per order and totals per order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.execution import small_jobs
from scoring.metric import Floats, Gold, Measure, Statistics, ratio
from scoring.registry import register_metric
from scoring.text import options, small_counts
from scoring.text.batches import Batch, count_rows
from scoring.text.signature import sacrebleu_signature
from scoring.text.token_metric import CasedTokenMetric, by_columns

SMOOTHING_METHODS = ("exp", "floor", "add-k", "none")
DEFAULT_SMOOTH_VALUES = {"floor": 0.1, "add-k": 1.0}
DEFAULT_ORDER = 4


@register_metric
@dataclass(frozen=True, kw_only=True)
class Bleu(CasedTokenMetric):
    name = "bleu"
    label = "BLEU"
    summary = "Precision of word n-grams, with a penalty for outputs shorter than the reference."
    citation = "Papineni et al. (2002), BLEU: a Method for Automatic Evaluation of Machine Translation"
    scores_examples_alone = True
    weighs_all_examples = True
    counts_small_jobs = True

    smooth_method: Annotated[str, "`exp`, `floor`, `add-k` or `none`."] = "exp"
    smooth_value: Annotated[float | None, "From 0 to 100. By default 0.1 for `floor` and 1 for `add-k`."] = None
    max_ngram_order: Annotated[int, "The length of the longest n-grams, from 1 to 20."] = DEFAULT_ORDER
    effective_order: Annotated[bool, "Whether to skip orders longer than the output, as sentence scores do."] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        options.check_flags(self, "effective_order")
        options.check_choice(self, "smooth_method", SMOOTHING_METHODS)
        options.check_number(self, "max_ngram_order", 1, 20, whole=True)
        if self.smooth_value is not None:
            options.check_number(self, "smooth_value", 0, 100)

    @property
    def measures(self) -> tuple[Measure, ...]:
        corpus = partial(self._score, effective_order=self.effective_order)
        return (Measure(self.name, self.label, corpus, of_row=partial(self._score, effective_order=True)),)

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        if small_jobs.is_running():
            return count_rows(gold, outputs, 1, self._small_rows)
        return count_rows(gold, outputs, threads, self._rows)

    def signature(self, gold: Gold) -> str:
        smooth = self.smooth_method
        unlisted: dict[str, float] = {"order": self.max_ngram_order} if self.max_ngram_order != DEFAULT_ORDER else {}
        if smooth in DEFAULT_SMOOTH_VALUES:
            smooth += f"[{self._smooth_value:.2f}]"
            if round(self._smooth_value, 2) != self._smooth_value:
                unlisted["smooth_value"] = self._smooth_value
        fields = {
            "case": "lc" if self.lowercase else "mixed",
            "eff": self.effective_order,
            "tok": self.tokenizer_signature,
            "smooth": smooth,
        }
        return sacrebleu_signature(gold, fields, unlisted)

    def _small_rows(self, batch: Batch, texts: list[str]) -> NDArray[np.int32]:
        return small_counts.bleu_rows(batch, texts, self.tokenizer, self.lowercase, self.max_ngram_order)

    def _rows(self, batch: Batch, texts: list[str]) -> NDArray[np.int32]:
        from scoring.text.kernels.ngrams import count_matches, count_ngrams

        hypotheses, references = batch.words(self.splitter, texts)
        matches = count_matches(*hypotheses, *references, batch.first_reference, self.max_ngram_order, True)
        lengths, orders = hypotheses.lengths, self.max_ngram_order
        rows = np.empty((len(lengths), 2 + 2 * orders), np.int32)
        rows[:, 0], rows[:, 1] = lengths, closest_lengths(batch, lengths, references.lengths)
        rows[:, 2 : 2 + orders], rows[:, 2 + orders :] = matches, count_ngrams(lengths, orders)
        return rows

    @property
    def _smooth_value(self) -> float:
        return DEFAULT_SMOOTH_VALUES[self.smooth_method] if self.smooth_value is None else self.smooth_value

    def _score(self, sums: Floats, effective_order: bool) -> Floats:
        orders = self.max_ngram_order
        sums = by_columns(sums)
        matches, totals = sums[..., 2 : 2 + orders], sums[..., 2 + orders :]
        precisions, present = self._precisions(matches, totals)
        counted = present if effective_order else np.ones_like(present)
        logs = np.log(np.where(precisions > 0, precisions, 1), order="C")
        mean = np.exp(ratio(logs.sum(axis=-1), counted.sum(axis=-1)))
        nonzero = matches.any(axis=-1) & ((precisions > 0) | ~counted).all(axis=-1)
        return np.where(nonzero, 100 * brevity_penalty(sums[..., 0], sums[..., 1]) * mean, 0.0)

    def _precisions(self, matches: Floats, totals: Floats) -> tuple[Floats, NDArray[np.bool_]]:
        """The smoothed precision of each order, and whether the hypothesis has that order at all."""
        if self.smooth_method == "add-k":
            added = np.where(np.arange(self.max_ngram_order) > 0, self._smooth_value, 0)
            matches, totals = matches + added, totals + added
        elif self.smooth_method == "floor":
            matches = np.where(matches == 0, self._smooth_value, matches)
        elif self.smooth_method == "exp":
            # The orders without a match are the highest ones. They count as 1/2, 1/4 and so on.
            halves = 0.5 ** np.arange(self.max_ngram_order + 1)
            unmatched = matches == 0
            fractions = np.multiply.outer(halves[1:], 1 / halves[(~unmatched).sum(axis=-1)].T).T
            matches = np.where(unmatched, fractions, matches)
        return ratio(matches, totals), totals > 0


def closest_lengths(batch: Batch, hypotheses: NDArray[np.int64], references: NDArray[np.int64]) -> NDArray[np.int64]:
    """The reference length closest to each hypothesis length; the shorter of two that are equally close."""
    if not batch.has_several_references:
        return references
    excess = references - batch.per_reference(hypotheses)
    return references[batch.best_references(-2 * np.abs(excess) - (excess > 0))]


def brevity_penalty(hypothesis_length: Floats, reference_length: Floats) -> Floats:
    shortfall = np.where(hypothesis_length > 0, np.exp(1 - ratio(reference_length, hypothesis_length)), 0.0)
    return np.where(hypothesis_length < reference_length, shortfall, 1.0)
