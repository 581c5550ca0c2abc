"""N-grams that carry weights from the whole set. Lines and references are laid out as in `ngrams`.

A two-dimensional array has a row per order and a column per token: the n-gram that starts there. An n-gram is known by
a 64-bit fingerprint, which is 0 where the line ends too soon.
"""

import math

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Prints = NDArray[np.uint64]
Indices = NDArray[np.int64]
Counts = NDArray[np.int32]
Floats = NDArray[np.float64]


@kernel
def fingerprint_ngrams(tokens: Prints, offsets: Indices, orders: int) -> Prints:
    prints = np.zeros((orders, len(tokens)), np.uint64)
    for line in range(len(offsets) - 1):
        for start in range(offsets[line], offsets[line + 1]):
            state = np.uint64(0x13198A2E03707344)
            for order in range(min(orders, offsets[line + 1] - start)):
                state = (state ^ tokens[start + order]) * np.uint64(0x9E3779B97F4A7C15)
                state ^= state >> np.uint64(29)
                prints[order, start] = state
    return prints


@kernel
def count_in_lines(prints: Prints, offsets: Indices) -> Counts:
    """How often each n-gram is in its line, written where it first occurs; 0 elsewhere."""
    counts = np.zeros(prints.shape, np.int32)
    for line in range(len(offsets) - 1):
        size = _table_size(offsets[line + 1] - offsets[line])
        keys, first = np.empty(size, np.uint64), np.empty(size, np.int64)
        for order in range(len(prints)):
            keys[:] = 0
            for position in range(offsets[line], offsets[line + 1]):
                key = prints[order, position]
                if key != 0:
                    slot = _find(keys, key)
                    if keys[slot] == 0:
                        keys[slot], first[slot] = key, position
                    counts[order, first[slot]] += 1
    return counts


@kernel
def make_table(prints: Prints, counts: Indices) -> tuple[Prints, Counts]:
    """A hash table for `look_up`, in which every other n-gram has the count 1."""
    size = _table_size(len(prints))
    keys, values = np.zeros(size, np.uint64), np.ones(size, np.int32)
    for index in range(len(prints)):
        slot = _find(keys, prints[index])
        keys[slot], values[slot] = prints[index], counts[index]
    return keys, values


@kernel
def look_up(keys: Prints, values: Counts, prints: Prints) -> Counts:
    found = np.ones(prints.shape, np.int32)
    for position in range(prints.shape[1]):
        for order in range(len(prints)):
            found[order, position] = values[_find(keys, prints[order, position])]
            # What is rare stays rare as it grows.
            if found[order, position] == 1:
                break
    return found


@kernel
def information(frequencies: Counts, tokens: int) -> Floats:
    """The bits that each n-gram's last word adds to its prefix. numpy's logarithm would round ties unlike Python's."""
    bits = np.zeros(frequencies.shape)
    for order in range(len(frequencies)):
        for position in range(frequencies.shape[1]):
            prefixes = frequencies[order - 1, position] if order else tokens
            if prefixes > 1:
                bits[order, position] = math.log(prefixes / frequencies[order, position]) / math.log(2.0)
    return bits


@kernel
def weigh_matches(
    hypothesis_prints: Prints,
    hypothesis_counts: Counts,
    hypothesis_offsets: Indices,
    reference_prints: Prints,
    reference_counts: Counts,
    reference_offsets: Indices,
    first_reference: Indices,
    weights: Floats,
) -> Floats:
    """By reference and order, the sum over shared n-grams of the lower count times the weight in the reference."""
    sums = np.zeros((len(reference_offsets) - 1, len(weights)))
    for example in range(len(hypothesis_offsets) - 1):
        for line in range(first_reference[example], first_reference[example + 1]):
            size = _table_size(reference_offsets[line + 1] - reference_offsets[line])
            keys, places = np.empty(size, np.uint64), np.empty(size, np.int64)
            for order in range(len(weights)):
                keys[:] = 0
                for place in range(reference_offsets[line], reference_offsets[line + 1]):
                    if reference_counts[order, place]:
                        slot = _find(keys, reference_prints[order, place])
                        keys[slot], places[slot] = reference_prints[order, place], place
                for position in range(hypothesis_offsets[example], hypothesis_offsets[example + 1]):
                    slot = _find(keys, hypothesis_prints[order, position])
                    if keys[slot] != 0:
                        shared = min(hypothesis_counts[order, position], reference_counts[order, places[slot]])
                        sums[line, order] += shared * weights[order, places[slot]]
    return sums


@kernel
def line_norms(values: Floats, offsets: Indices) -> Floats:
    """By line and order, the Euclidean length of `values`."""
    norms = np.empty((len(offsets) - 1, len(values)))
    for line in range(len(offsets) - 1):
        for order in range(len(values)):
            squares = 0.0
            for position in range(offsets[line], offsets[line + 1]):
                squares += values[order, position] * values[order, position]
            norms[line, order] = math.sqrt(squares)
    return norms


@register_jitable
def _table_size(ngrams: int) -> int:
    size = 16
    while size < 3 * ngrams:
        size *= 2
    return size


@register_jitable(forceinline=True)
def _find(keys: Prints, key: np.uint64) -> np.uint64:
    """The slot that holds `key`, or the empty one where it belongs."""
    mask = np.uint64(len(keys) - 1)
    slot = key & mask
    while min(keys[slot], keys[slot] ^ key) != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot
