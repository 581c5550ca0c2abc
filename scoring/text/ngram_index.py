"""How common each n-gram is in a set's references. Importing this module loads numba."""

from typing import NamedTuple

import numpy as np

from scoring.metric import Gold
from scoring.text.batches import Batch, Splitter, batches
from scoring.text.kernels import weighted
from scoring.text.kernels.weighted import Counts, Indices, Prints
from scoring.text.tokens import Tokens


class Ngrams(NamedTuple):
    """The n-grams of some lines, as `kernels.weighted` takes them."""

    prints: Prints
    counts: Counts
    offsets: Indices

    @classmethod
    def of(cls, tokens: Tokens, orders: int) -> "Ngrams":
        prints = weighted.fingerprint_ngrams(*tokens, orders)
        return cls(prints, weighted.count_in_lines(prints, tokens.offsets), tokens.offsets)


class NgramIndex(NamedTuple):
    """Holds only the n-grams that occur twice or more, since no metric tells one occurrence from none."""

    keys: Prints
    values: Counts
    tokens: int

    def frequencies(self, ngrams: Ngrams) -> Counts:
        return weighted.look_up(self.keys, self.values, ngrams.prints)


def ngram_index(gold: Gold, splitter: Splitter, orders: int, *, once_per_example: bool) -> NgramIndex:
    """Counts every occurrence, or the examples whose references hold the n-gram. Built once per set."""
    return gold.derive(_build, splitter, orders, once_per_example)


def _build(gold: Gold, splitter: Splitter, orders: int, once_per_example: bool) -> NgramIndex:
    repeated, frequencies = [], []
    # An order at a time, to keep the peak of memory low.
    for order in range(1, orders + 1):
        found = np.concatenate([_occurrences(batch, splitter, order, once_per_example) for batch in batches(gold)])
        prints, counts = np.unique(found, return_counts=True)
        repeated.append(prints[counts > 1])
        frequencies.append(counts[counts > 1])
    tokens = sum(len(batch.references(splitter).ids) for batch in batches(gold))
    keys, values = weighted.make_table(np.concatenate(repeated), np.concatenate(frequencies))
    return NgramIndex(keys, values, tokens)


def _occurrences(batch: Batch, splitter: Splitter, order: int, once_per_example: bool) -> Prints:
    references = batch.references(splitter)
    prints = weighted.fingerprint_ngrams(*references, order)[-1:]
    if once_per_example:
        return prints[weighted.count_in_lines(prints, references.offsets[batch.first_reference]) > 0]
    return prints[prints != 0]
