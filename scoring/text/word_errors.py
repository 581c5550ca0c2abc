"""The substitutions, insertions and deletions behind a WER or a CER, for one output and for a whole run."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.metric import Gold, Mask
from scoring.text.metrics.error_rates import ErrorRate

SUBSTITUTION, INSERTION, DELETION = ERROR_KINDS = ("substitution", "insertion", "deletion")


class Confusion(NamedTuple):
    """What the reference has, and what the output has in its place. An insertion or a deletion has one side empty."""

    reference: str
    output: str

    @property
    def kind(self) -> str:
        if self.reference and self.output:
            return SUBSTITUTION
        return DELETION if self.reference else INSERTION


class Error(NamedTuple):
    # How many words of the output come before it.
    place: int
    confusion: Confusion


@dataclass(frozen=True)
class Alignment:
    """An output's words and its errors, in order. Under CER, each character is a word."""

    words: Sequence[str]
    errors: Sequence[Error]

    @cached_property
    def counts(self) -> dict[str, int]:
        found = Counter(error.confusion.kind for error in self.errors)
        return {kind: found[kind] for kind in ERROR_KINDS}

    @property
    def reference_length(self) -> int:
        return len(self.words) + self.counts[DELETION] - self.counts[INSERTION]

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Each word of the reference beside that of the output. A right word stands on both sides."""
        done = 0
        for place, confusion in self.errors:
            yield from ((word, word) for word in self.words[done:place])
            yield confusion
            done = place + bool(confusion.output)
        yield from ((word, word) for word in self.words[done:])


def align(metric: ErrorRate, gold: Gold, outputs: Sequence[Output | None]) -> Iterator[Alignment]:
    """The edits that `metric` counts, for each example. A missing output has no words and no errors."""
    counted = metric.counted_words(gold, [output.text if output else "" for output in outputs])
    for output, (reference, words) in zip(outputs, counted, strict=True):
        yield Alignment([], []) if output is None else Alignment(words, list(_errors(reference, words)))


def _errors(reference: list[str], words: list[str]) -> Iterator[Error]:
    from rapidfuzz.distance import Levenshtein

    for edit in Levenshtein.editops(reference, words):
        expected = "" if edit.tag == "insert" else reference[edit.src_pos]
        yield Error(edit.dest_pos, Confusion(expected, "" if edit.tag == "delete" else words[edit.dest_pos]))


@dataclass(frozen=True, eq=False)
class RunWords:
    """The words of all outputs of a run, as places in the vocabulary of its `RunErrors`."""

    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]

    @property
    def nbytes(self) -> int:
        return self.ids.nbytes + self.offsets.nbytes


@dataclass(frozen=True, eq=False)
class RunErrors:
    """All errors of a run, in the order of its examples. The vocabulary starts with the empty word."""

    vocabulary: Sequence[str]
    # One entry for each error.
    positions: NDArray[np.int32]
    places: NDArray[np.int32]
    reference_ids: NDArray[np.int32]
    output_ids: NDArray[np.int32]
    # One entry for each example.
    reference_lengths: NDArray[np.int32]

    @property
    def nbytes(self) -> int:
        return 4 * self.positions.nbytes + self.reference_lengths.nbytes + 150 * len(self.vocabulary)

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self.vocabulary, count()))

    def confusions(self, mask: Mask) -> Counter[Confusion]:
        """How often each confusion occurs in the examples of `mask`."""
        kept, words = mask[self.positions], self.vocabulary
        codes = self.reference_ids[kept].astype(np.int64) * len(words) + self.output_ids[kept]
        distinct, counts = np.unique(codes, return_counts=True)
        found = (Confusion(words[code // len(words)], words[code % len(words)]) for code in distinct.tolist())
        return Counter(dict(zip(found, counts.tolist(), strict=True)))

    def positions_of(self, confusion: Confusion) -> NDArray[np.int32]:
        """The example of each occurrence."""
        reference, output = (self._ids.get(word, -1) for word in confusion)
        return self.positions[(self.reference_ids == reference) & (self.output_ids == output)]

    def alignment(self, position: int, words: RunWords) -> Alignment:
        def spelt(ids: NDArray[np.int32]) -> list[str]:
            return [self.vocabulary[each] for each in ids.tolist()]

        own = slice(*self.positions.searchsorted([position, position + 1]))
        confusions = map(Confusion, spelt(self.reference_ids[own]), spelt(self.output_ids[own]))
        output = spelt(words.ids[words.offsets[position] : words.offsets[position + 1]])
        return Alignment(output, list(map(Error, self.places[own].tolist(), confusions)))


def collect(alignments: Iterable[Alignment]) -> tuple[RunErrors, RunWords]:
    """The alignments of all examples, as arrays."""
    ids: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    errors, lengths, words, offsets = array("i"), array("i"), array("i"), [0]
    for position, alignment in enumerate(alignments):
        for place, (reference, output) in alignment.errors:
            errors.extend((position, place, ids[reference], ids[output]))
        lengths.append(alignment.reference_length)
        words.extend(map(ids.__getitem__, alignment.words))
        offsets.append(len(words))
    positions, places, reference_ids, output_ids = np.array(errors, np.int32).reshape(-1, 4).T.copy()
    return (
        RunErrors(list(ids), positions, places, reference_ids, output_ids, np.array(lengths, np.int32)),
        RunWords(np.array(words, np.int32), np.array(offsets, np.int64)),
    )
