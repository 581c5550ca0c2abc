"""How common each n-gram is in a set's references. Importing this module loads numba."""

from typing import NamedTuple

import numpy as np

from scoring.metric import Gold
from scoring.text.batches import Batch, Splitter, batches
from scoring.text.kernels import weighted
from scoring.text.kernels.weighted import Counts, Indices, Prints
from scoring.text.kernels.words import fingerprint
from scoring.text.tokens import Spellings


class Ngrams(NamedTuple):
    """The n-grams of some lines, as `kernels.weighted` takes them."""

    prints: Prints
    counts: Counts
    offsets: Indices

    @classmethod
    def of(cls, words: Spellings, orders: int) -> "Ngrams":
        prints = _fingerprints(words, orders)
        return cls(prints, weighted.count_in_lines(prints, words.offsets), words.offsets)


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
    tokens = sum(int(batch.references(splitter).offsets[-1]) for batch in batches(gold))
    keys, values = weighted.make_table(np.concatenate(repeated), np.concatenate(frequencies))
    return NgramIndex(keys, values, tokens)


def _fingerprints(words: Spellings, orders: int) -> Prints:
    return weighted.fingerprint_ngrams(fingerprint(words.letters, words.bounds), words.offsets, orders)


def _occurrences(batch: Batch, splitter: Splitter, order: int, once_per_example: bool) -> Prints:
    references = batch.references(splitter)
    prints = _fingerprints(references, order)[-1:]
    if once_per_example:
        return prints[weighted.count_in_lines(prints, references.offsets[batch.first_reference]) > 0]
    return prints[prints != 0]
