"""What a list of texts is made of: counts, lengths, token frequencies and frequent n-grams.

    corpus = Corpus.of(texts, "13a")
    corpus.counts(), corpus.top_ngrams(2, 10), corpus.frequency_curve(), bin_lengths({"A": corpus.lengths})

Texts are tokenised once, into four bytes a token. All else is a pass over that array, or one sort of it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.metric import Mask

ORDERS = (1, 2, 3, 4)

Integers = NDArray[np.integer[Any]]
Keys = NDArray[np.uint64]

_BATCH_LINES = 512
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class Counts:
    sentences: int
    tokens: int
    # Code points, spaces included.
    characters: int
    distinct_tokens: int
    # Sentences without a token.
    empty: int


@dataclass(frozen=True, slots=True)
class Ngram:
    # Its tokens, with a space between. No token holds a space.
    text: str
    count: int
    # How many of the texts hold it.
    examples: int


@dataclass(frozen=True, slots=True)
class Frequency:
    rank: int
    token: str
    count: int


@dataclass(frozen=True, slots=True)
class LengthBins:
    """Bin i holds the lengths from `edges[i]` to `edges[i + 1] - 1`. The last may be wider than the others."""

    edges: list[int]
    counts: dict[str, list[int]]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Tokenised texts. Each array but `ids` has one entry per text; a text that is not `present` has no tokens."""

    vocabulary: Sequence[str]
    # The tokens of all texts end to end, as places in `vocabulary`.
    ids: Integers
    sizes: Integers
    characters: Integers
    present: Mask

    @classmethod
    def of(cls, texts: Iterable[str | None], tokenizer: str = "13a") -> "Corpus":
        """`tokenizer` is one of `tokenizer_names.TOKENIZERS`. `None` is a missing text, not an empty one."""
        from scoring.text.tokens import Words

        places: dict[str, int] = defaultdict(count().__next__)
        ids, sizes, characters = [np.empty(0, np.int32)], list[int](), list[int]()
        remaining = iter(texts)
        while batch := list(islice(remaining, _BATCH_LINES)):
            lines = Words(tokenizer).strings([text or "" for text in batch])
            ids.append(np.fromiter(map(places.__getitem__, chain.from_iterable(lines)), np.int32))
            sizes += map(len, lines)
            characters += (-1 if text is None else len(text) for text in batch)
        widths = np.array(characters, np.int32)
        return cls(list(places), np.concatenate(ids), np.array(sizes, np.int32), widths.clip(0), widths >= 0)

    @property
    def nbytes(self) -> int:
        return self.ids.nbytes + 9 * len(self.sizes) + 70 * len(self.vocabulary)

    @property
    def lengths(self) -> Integers:
        """In tokens, of the texts that are present."""
        return self.sizes[self.present]

    def within(self, mask: Mask) -> "Corpus":
        """The same positions, with the texts outside `mask` missing."""
        ids = self.ids[mask.repeat(self.sizes)]
        return Corpus(self.vocabulary, ids, self.sizes * mask, self.characters * mask, self.present & mask)

    def owners(self) -> Integers:
        """For each token, the position of its text."""
        return np.arange(len(self.sizes), dtype=np.int32).repeat(self.sizes)

    def frequencies(self) -> Integers:
        """How often each entry of the vocabulary occurs."""
        return np.bincount(self.ids, minlength=len(self.vocabulary))

    def counts(self) -> Counts:
        return Counts(
            sentences=int(self.present.sum()),
            tokens=len(self.ids),
            characters=int(self.characters.sum(dtype=np.int64)),
            distinct_tokens=int(np.count_nonzero(self.frequencies())),
            empty=int((self.lengths == 0).sum()),
        )

    def frequency_curve(self, points: int = 80) -> list[Frequency]:
        """Tokens by falling frequency: all, or up to `points` of them, evenly spread on a logarithmic axis."""
        frequencies = self.frequencies()
        ranked = np.argsort(-frequencies, kind="stable")[: np.count_nonzero(frequencies)]
        ranks: Iterable[int] = range(1, len(ranked) + 1)
        if len(ranked) > points:
            ranks = np.unique(np.geomspace(1, len(ranked), points).round().astype(int)).tolist()
        return [
            Frequency(rank, self.vocabulary[ranked[rank - 1]], int(frequencies[ranked[rank - 1]])) for rank in ranks
        ]

    def ngram_keys(self, order: int) -> tuple[Keys, Integers]:
        """A 64-bit fingerprint of each n-gram that lies within one text, and the place in `ids` where it starts."""
        owners, room = self.owners(), max(len(self.ids) - order + 1, 0)
        starts = np.flatnonzero(owners[:room] == owners[order - 1 :]).astype(np.int32)
        return self.keys_at(starts, order), starts

    def keys_at(self, starts: Integers, order: int) -> Keys:
        keys = np.ones(len(starts), np.uint64)
        for step in range(order):
            keys = mixed(keys)
            keys += self.ids[starts + step].astype(np.uint32)
        return keys

    def spell(self, start: int, order: int) -> str:
        return " ".join(self.vocabulary[token] for token in self.ids[start : start + order].tolist())

    def top_ngrams(self, order: int, limit: int) -> list[Ngram]:
        """The most frequent first. Of equally frequent ones, the one that occurs earlier."""
        keys, starts = self.ngram_keys(order)
        if not len(keys) or limit < 1:
            return []
        distinct, counts = np.unique(keys, return_counts=True)
        least = np.sort(counts)[-limit:][0]
        frequent = among(keys, distinct[counts >= least])
        keys, starts = keys[frequent], starts[frequent]
        # A stable sort keeps each n-gram's occurrences in the order of the texts.
        by_key = np.argsort(keys, kind="stable")
        keys, starts = keys[by_key], starts[by_key]
        firsts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
        counts, owners = np.diff(firsts, append=len(keys)), self.owners()[starts]
        best = np.lexsort((starts[firsts], -counts))[:limit]
        is_in_another_text = np.r_[True, (keys[1:] != keys[:-1]) | (owners[1:] != owners[:-1])]
        examples = np.add.reduceat(is_in_another_text, firsts, dtype=np.int64)
        found = zip(starts[firsts[best]].tolist(), counts[best].tolist(), examples[best].tolist(), strict=True)
        return [Ngram(self.spell(start, order), times, texts) for start, times, texts in found]

    def find(self, ngram: str) -> Integers:
        """The places in `ids` where `ngram` starts. It is given as whole tokens with spaces between them."""
        tokens = ngram.split()
        if not tokens or not all(token in self.vocabulary for token in tokens):
            return np.zeros(0, np.int64)
        room = max(len(self.ids) - len(tokens) + 1, 0)
        starts = np.flatnonzero(self.ids[:room] == self.vocabulary.index(tokens[0]))
        for step, token in enumerate(tokens[1:], 1):
            starts = starts[self.ids[starts + step] == self.vocabulary.index(token)]
        ends = self.sizes.cumsum()
        return starts[starts + len(tokens) <= ends[ends.searchsorted(starts, side="right")]]

    def occurrences(self, ngram: str) -> Integers:
        """How often each text holds `ngram`."""
        owners = self.sizes.cumsum().searchsorted(self.find(ngram), side="right")
        return np.bincount(owners, minlength=len(self.sizes))


def mixed(keys: Keys) -> Keys:
    """Scatters the bits, and keeps distinct keys distinct."""
    keys = keys * _MIX
    keys ^= keys >> np.uint64(29)
    return keys


def among(keys: Keys, rising: Keys) -> Mask:
    """A faster `np.isin` for candidates that are already sorted."""
    if not len(rising):
        return np.zeros(len(keys), dtype=bool)
    return rising.take(rising.searchsorted(keys), mode="clip") == keys


def length_buckets(lengths: Integers, count: int = 5) -> list[tuple[int, int]]:
    """The least and most tokens of up to `count` buckets of about equal size, or nothing if there would be only one."""
    if not len(lengths):
        return []
    highs = np.unique(np.quantile(lengths, np.arange(1, count + 1) / count, method="inverted_cdf")).astype(int).tolist()
    lows = [int(lengths.min()), *(high + 1 for high in highs[:-1])]
    return list(zip(lows, highs, strict=True)) if len(highs) > 1 else []


def bin_lengths(lengths: Mapping[str, Integers | Sequence[int]], bins: int = 50) -> LengthBins:
    """Whole-number bins, the same for all. The longest 0.5% share the last, or one outlier would flatten the rest."""
    arrays = {name: np.asarray(values, np.int64) for name, values in lengths.items()}
    filled = [values for values in arrays.values() if len(values)] or [np.zeros(1, np.int64)]
    usual = max(int(np.quantile(values, 0.995, method="higher")) for values in filled)
    width = usual // bins + 1
    edges = list(range(0, usual + width + 1, width))
    if (longest := max(int(values.max()) for values in filled)) >= edges[-1]:
        edges.append(longest + 1)
    last = len(edges) - 2
    counts = {
        name: np.bincount((values // width).clip(max=last), minlength=last + 1) for name, values in arrays.items()
    }
    return LengthBins(edges, {name: values.tolist() for name, values in counts.items()})
