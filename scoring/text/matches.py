"""Which of the references' n-grams and words a system gets right, kept so that any two systems compare quickly.

    references = References([Corpus.of(texts) for texts in streams])
    a, b = references.match(Corpus.of(first)), references.match(Corpus.of(second))
    references.leads(a, b, mask, limit=10)

As in BLEU, an n-gram is right at most as often as one of the example's references holds it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scoring.metric import Floats, Mask, Measure, Statistics, ratio
from scoring.text.corpus_stats import ORDERS, Corpus, Integers, Keys, among, mixed

# A word belongs to the last band that its frequency in the references reaches.
FREQUENCY_BANDS = (1, 2, 3, 5, 10, 100, 1000)


def _f1(totals: Floats) -> Floats:
    return 200 * ratio(totals[..., 0], totals[..., 1] + totals[..., 2])


WORD_F1 = Measure("word_f1", "Word F1", _f1, decimals=1)


@dataclass(frozen=True, eq=False)
class Matches:
    """One system against the references."""

    # For each token of the references, bit n - 1 is set if the n-gram that starts there is right.
    bits: NDArray[np.uint8]
    # By example and frequency band: the words that are right, in the reference, and in the output.
    words: Integers
    covered: Mask

    @property
    def nbytes(self) -> int:
        return self.bits.nbytes + self.words.nbytes + self.covered.nbytes

    def band(self, number: int) -> Statistics:
        """The matrix of `WORD_F1`."""
        return Statistics(self.words[:, number], self.covered)

    def more_words(self, other: "Matches", band: int) -> Mask:
        """The examples in which this system has more of the band's words right."""
        return self.covered & other.covered & (self.words[:, band, 0] > other.words[:, band, 0])


@dataclass(frozen=True, slots=True)
class Lead:
    """An n-gram that one system gets right more often than the other."""

    text: str
    order: int
    # How often only this system has it right, and how often only the other.
    gained: int
    lost: int
    # In how many examples it was gained.
    examples: int


class References:
    """All references of a set as one corpus, one stream after the other."""

    def __init__(self, streams: Sequence[Corpus]) -> None:
        self.size = len(streams[0].sizes)
        self._places: dict[str, int] = {}
        for stream in streams:
            for token in stream.vocabulary:
                self._places.setdefault(token, len(self._places))
        columns = ((self._renumbered(each).ids, each.sizes, each.characters, each.present) for each in streams)
        self.corpus = Corpus(list(self._places), *map(np.concatenate, zip(*columns, strict=True)))

    @property
    def nbytes(self) -> int:
        return 2 * self.corpus.nbytes

    def _renumbered(self, corpus: Corpus) -> Corpus:
        """Give its tokens the numbers that the references use.

        All tokens that no reference has share one more number.
        """
        places = np.array([self._places.get(token, len(self._places)) for token in corpus.vocabulary], np.int32)
        return replace(corpus, ids=places[corpus.ids])

    @cached_property
    def _positions(self) -> Integers:
        """For each token, its example."""
        return self.corpus.owners() % self.size

    def _slots(self, corpus: Corpus, order: int) -> tuple[Keys, Integers]:
        """Rising fingerprints of "the k-th time that this example has this n-gram", and where each first starts."""
        keys, starts = corpus.ngram_keys(order)
        owners = corpus.owners()[starts].astype(np.uint64)
        # The text fills the high bits, so the keys are nearly sorted already.
        in_text = owners << np.uint64(36) | mixed(mixed(keys)) >> np.uint64(28)
        by_key = np.argsort(in_text, kind="stable")
        in_text, steps = in_text[by_key], np.arange(len(keys))
        repeats = steps - np.maximum.accumulate(np.where(in_text != np.roll(in_text, 1), steps, 0))
        slots = mixed(mixed(mixed(keys[by_key]) + repeats.astype(np.uint64))) >> np.uint64(24)
        distinct, firsts = np.unique(owners[by_key] % np.uint64(self.size) << np.uint64(40) | slots, return_index=True)
        return distinct, starts[by_key[firsts]]

    @cached_property
    def _wanted(self) -> dict[int, tuple[Keys, Integers]]:
        return {order: self._slots(self.corpus, order) for order in ORDERS}

    @cached_property
    def _first(self) -> Corpus:
        """Each example's first reference. Recall against all at once would ask for every wording."""
        present = self.corpus.present.reshape(-1, self.size)
        return self.corpus.within((present & (present.cumsum(axis=0) == 1)).ravel())

    @cached_property
    def _wanted_words(self) -> tuple[Keys, Integers]:
        return self._slots(self._first, 1)

    def match(self, outputs: Corpus) -> Matches:
        outputs = self._renumbered(outputs)
        bits = np.zeros(len(self.corpus.ids), np.uint8)
        for order, (wanted, starts) in self._wanted.items():
            bits[starts[among(wanted, self._slots(outputs, order)[0])]] |= 1 << order - 1
        has_reference = self.corpus.present.reshape(-1, self.size).any(axis=0)
        return Matches(bits, self._count_words(outputs), outputs.present & has_reference)

    def _count_words(self, outputs: Corpus) -> Integers:
        first, bands = self._first, len(FREQUENCY_BANDS)
        # Band -1 holds the words that no first reference has.
        band_of = np.searchsorted(FREQUENCY_BANDS, [*first.frequencies(), 0], side="right") - 1
        wanted, starts = self._wanted_words
        right = starts[among(wanted, self._slots(outputs, 1)[0])]

        def count(ids: Integers, owners: Integers) -> Integers:
            cells = (owners % self.size * bands + band_of[ids])[band_of[ids] >= 0]
            return np.bincount(cells, minlength=self.size * bands).reshape(-1, bands).astype(np.int32)

        owners = first.owners()
        tokens = ((first.ids[right], owners[right]), (first.ids, owners), (outputs.ids, outputs.owners()))
        return np.stack([count(*each) for each in tokens], axis=-1)

    def leads(self, a: Matches, b: Matches, mask: Mask, limit: int) -> tuple[list[Lead], list[Lead]]:
        """For a and for b: of each order, the `limit` n-grams with the largest lead, largest first."""
        differing = (a.bits ^ b.bits) * (mask & a.covered & b.covered)[self._positions]
        sides: tuple[list[Lead], list[Lead]] = ([], [])
        for order in ORDERS:
            starts = np.flatnonzero(differing & 1 << order - 1)
            distinct, ngram_of = np.unique(self.corpus.keys_at(starts, order), return_inverse=True)
            for_a = a.bits[starts] & 1 << order - 1 > 0
            for side, own in zip(sides, (for_a, ~for_a), strict=True):
                gained, lost = (np.bincount(ngram_of[each], minlength=len(distinct)) for each in (own, ~own))
                ahead = np.flatnonzero(gained > lost)
                best = ahead[np.lexsort((lost[ahead], lost[ahead] - gained[ahead]))[:limit]]
                shown = own & np.isin(ngram_of, best, kind="table")
                places, ngrams = starts[shown], ngram_of[shown]
                for ngram in best:
                    found = places[ngrams == ngram]
                    text, examples = self.corpus.spell(found[0], order), len(np.unique(self._positions[found]))
                    side.append(Lead(text, order, int(gained[ngram]), int(lost[ngram]), examples))
        return sides

    def gained(self, a: Matches, b: Matches, ngram: str) -> Mask:
        """The examples in which a has `ngram` right more often than b."""
        mask, order = np.zeros(self.size, dtype=bool), len(ngram.split())
        if order in ORDERS:
            starts = self.corpus.find(ngram)
            mask[self._positions[starts[a.bits[starts] & ~b.bits[starts] & 1 << order - 1 > 0]]] = True
        return mask & a.covered & b.covered
