"""Each reference beside its hypothesis, as strings that rapidfuzz compares at full speed."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.text.batches import Batch, Splitter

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


def word_pairs(batch: Batch, texts: Sequence[str], splitter: Splitter) -> Pairs:
    """One character stands for each word."""
    from scoring.text.kernels.words import number_words

    hypotheses, references = splitter(texts), batch.references(splitter)
    lengths = [checked_lengths(each, "words") for each in (references.lengths, batch.per_reference(hypotheses.lengths))]
    in_hypotheses, in_references = number_words(*hypotheses, *references, batch.first_reference)
    return Pairs(
        _spell(in_references, references.offsets), _repeat(batch, _spell(in_hypotheses, hypotheses.offsets)), *lengths
    )


def character_pairs(batch: Batch, texts: Sequence[str], prepare: Callable[[Sequence[str]], list[str]]) -> Pairs:
    references, hypotheses = batch.references(prepare), _repeat(batch, prepare(texts))
    return Pairs(references, hypotheses, _lengths(references), _lengths(hypotheses))


def _spell(numbers: NDArray[np.uint32], offsets: NDArray[np.int64]) -> list[str]:
    text = numbers.tobytes().decode("utf-32-le", "surrogatepass")
    return [text[start:end] for start, end in pairwise(offsets.tolist())]


def _repeat(batch: Batch, hypotheses: list[str]) -> list[str]:
    if len(hypotheses) == len(batch.reference_texts):
        return hypotheses
    return batch.per_reference(np.array(hypotheses, dtype=object)).tolist()


def _lengths(lines: Sequence[str]) -> NDArray[np.int64]:
    return checked_lengths(np.fromiter(map(len, lines), np.int64), "characters")


def checked_lengths(lengths: NDArray[np.int64], unit: str) -> NDArray[np.int64]:
    if (longest := lengths.max(initial=0)) > MAX_LENGTH:
        raise InputError(f"A text of {longest:,} {unit} is too long to align; the limit is {MAX_LENGTH:,}.")
    return lengths
