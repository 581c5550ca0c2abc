"""Chooses among words and renames them. Lines and references are laid out as in `splitting` and `ngrams`."""

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Codes = NDArray[np.uint32]
Prints = NDArray[np.uint64]
Indices = NDArray[np.int64]


@kernel
def keep_words(codes: Codes, words: Indices, offsets: Indices, wanted: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """The words that hold a `wanted` code point, and the offsets that divide them into lines."""
    kept = np.empty_like(words)
    kept_offsets = np.zeros(len(offsets), np.int64)
    count = 0
    for line in range(len(offsets) - 1):
        for word in range(offsets[line], offsets[line + 1]):
            for position in range(words[word, 0], words[word, 1]):
                if wanted[codes[position]]:
                    kept[count, 0], kept[count, 1] = words[word, 0], words[word, 1]
                    count += 1
                    break
        kept_offsets[line + 1] = count
    return kept[:count], kept_offsets


@kernel
def number_words(
    hypotheses: Prints,
    hypothesis_offsets: Indices,
    references: Prints,
    reference_offsets: Indices,
    first_reference: Indices,
) -> tuple[Codes, Codes]:
    """Both sides in small numbers: a hypothesis counts its distinct words from 1, and any word that it lacks is 0."""
    in_hypotheses, in_references = np.empty(len(hypotheses), np.uint32), np.empty(len(references), np.uint32)
    for example in range(len(hypothesis_offsets) - 1):
        start, stop = hypothesis_offsets[example], hypothesis_offsets[example + 1]
        size = 16
        while size < 4 * (stop - start):
            size *= 2
        keys, numbers = np.empty(size, np.uint64), np.zeros(size, np.uint32)
        distinct = 0
        for position in range(start, stop):
            slot = _find(keys, numbers, hypotheses[position])
            if numbers[slot] == 0:
                distinct += 1
                keys[slot], numbers[slot] = hypotheses[position], distinct
            in_hypotheses[position] = numbers[slot]
        first, last = first_reference[example], first_reference[example + 1]
        for position in range(reference_offsets[first], reference_offsets[last]):
            in_references[position] = numbers[_find(keys, numbers, references[position])]
    return in_hypotheses, in_references


@register_jitable(forceinline=True)
def _find(keys: Prints, numbers: Codes, key: np.uint64) -> np.uint64:
    mask = np.uint64(len(keys) - 1)
    slot = key & mask
    while numbers[slot] != 0 and keys[slot] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot
