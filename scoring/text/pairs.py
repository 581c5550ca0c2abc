"""Each reference beside its hypothesis, for edit distances. As strings, rapidfuzz compares them at full speed."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.text.batches import Batch, Splitter

if TYPE_CHECKING:
    from scoring.text.tokens import Tokens

# Comparing takes quadratic time. It takes seconds at a tenth of this length, the most that a file's line may have.
MAX_LENGTH = 1_000_000


class Pairs(NamedTuple):
    references: Sequence[str]
    hypotheses: Sequence[str]
    reference_lengths: NDArray[np.int64]
    hypothesis_lengths: NDArray[np.int64]

    def compare(self, scorer: Callable[..., int]) -> NDArray[np.int64]:
        """What one of rapidfuzz's scorers makes of each pair."""
        from rapidfuzz.process import cpdist

        return cpdist(self.references, self.hypotheses, scorer=scorer, dtype=np.int64).ravel()


class Differences(NamedTuple):
    edits: NDArray[np.int64]
    reference_lengths: NDArray[np.int64]
    hypothesis_lengths: NDArray[np.int64]


def word_differences(batch: Batch, texts: Sequence[str], splitter: Splitter, *, substitutes: bool) -> Differences:
    """For each reference, the words to insert, to delete and, if that is allowed, to substitute."""
    from scoring.text.kernels.distances import count_differences

    hypotheses, references = batch.words(splitter, texts)
    lengths = _word_counts(batch, hypotheses, references)
    return Differences(count_differences(*hypotheses, *references, batch.first_reference, substitutes), *lengths)


def word_pairs(batch: Batch, texts: Sequence[str], splitter: Splitter) -> Pairs:
    """One character stands for each word."""
    hypotheses, references = batch.words(splitter, texts)
    lengths = _word_counts(batch, hypotheses, references)
    return Pairs(_spell(*references), _repeat(batch, _spell(*hypotheses)), *lengths)


def character_pairs(batch: Batch, texts: Sequence[str], prepare: Callable[[Sequence[str]], list[str]]) -> Pairs:
    references, hypotheses = batch.references(prepare), _repeat(batch, prepare(texts))
    return Pairs(references, hypotheses, _lengths(references), _lengths(hypotheses))


def _word_counts(batch: Batch, hypotheses: "Tokens", references: "Tokens") -> list[NDArray[np.int64]]:
    lengths = [references.lengths, batch.per_reference(hypotheses.lengths)]
    if max(len(references.ids), len(hypotheses.ids)) <= MAX_LENGTH:
        return lengths
    return [checked_lengths(each, "words") for each in lengths]


def _spell(numbers: NDArray[np.uint32], offsets: NDArray[np.int64]) -> list[str]:
    text = numbers.tobytes().decode("utf-32-le", "surrogatepass")
    return [text[start:end] for start, end in pairwise(offsets.tolist())]


def _repeat(batch: Batch, hypotheses: list[str]) -> list[str]:
    if not batch.has_several_references:
        return hypotheses
    return batch.per_reference(np.array(hypotheses, dtype=object)).tolist()


def _lengths(lines: Sequence[str]) -> NDArray[np.int64]:
    return checked_lengths(np.fromiter(map(len, lines), np.int64), "characters")


def checked_lengths(lengths: NDArray[np.int64], unit: str) -> NDArray[np.int64]:
    if (longest := lengths.max(initial=0)) > MAX_LENGTH:
        raise InputError(f"A text of {longest:,} {unit} is too long to align; the limit is {MAX_LENGTH:,}.")
    return lengths
