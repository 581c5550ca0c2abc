"""Counts the n-grams that hypotheses share with their references.

Hypothesis i is `hypotheses[hypothesis_offsets[i]:hypothesis_offsets[i + 1]]`. References are laid out likewise, and
those of example i are numbered from `first_reference[i]` up to `first_reference[i + 1]`.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Ids = NDArray[np.unsignedinteger]
Indices = NDArray[np.int64]
Counts = NDArray[np.int32]
Keys = NDArray[np.uint64]
Small = NDArray[np.uint32]

# A sparse table makes probing rare, and a mispredicted probe costs more than clearing the spare slots.
SLOTS_PER_NGRAM = 8


class Candidates(NamedTuple):
    """The n-grams of one side that can still match: where each ends, and the table slot that stands for it."""

    ends: Small
    slots: Small


class Workspace(NamedTuple):
    keys: Keys
    # How often each slot's n-gram is in the reference, and how often the hypothesis has used it so far.
    supply: Small
    demand: Small
    hypothesis: Candidates
    reference: Candidates
    # By order and end position: whether a reference has matched this n-gram of the hypothesis.
    matched: NDArray[np.bool_]


@kernel
def count_matches(
    hypotheses: Ids,
    hypothesis_offsets: Indices,
    references: Ids,
    reference_offsets: Indices,
    first_reference: Indices,
    orders: int,
    pooled: bool,
) -> Counts:
    """Clipped matches per order: a row per reference or, if `pooled`, per example, clipped by the highest count."""
    examples = len(hypothesis_offsets) - 1
    matches = np.zeros((examples if pooled else len(reference_offsets) - 1, orders), np.int32)
    space = _workspace(_longest(hypothesis_offsets), _longest(reference_offsets), orders)
    for example in range(examples):
        hypothesis = hypotheses[hypothesis_offsets[example] : hypothesis_offsets[example + 1]]
        for index in range(first_reference[example], first_reference[example + 1]):
            if not pooled or index == first_reference[example]:
                space.matched[:, : len(hypothesis)] = False
            reference = references[reference_offsets[index] : reference_offsets[index + 1]]
            _add_matches(hypothesis, reference, space, matches[example if pooled else index])
    return matches


@register_jitable
def _longest(offsets: Indices) -> int:
    longest = 0
    for line in range(len(offsets) - 1):
        longest = max(longest, offsets[line + 1] - offsets[line])
    return longest


@register_jitable
def _table_size(ngrams: int) -> int:
    size = 16
    while size < SLOTS_PER_NGRAM * ngrams:
        size *= 2
    return size


@register_jitable
def _workspace(hypothesis_length: int, reference_length: int, orders: int) -> Workspace:
    size = _table_size(reference_length)
    return Workspace(
        np.empty(size, np.uint64),
        np.empty(size, np.uint32),
        np.empty(size, np.uint32),
        Candidates(np.empty(hypothesis_length, np.uint32), np.empty(hypothesis_length, np.uint32)),
        Candidates(np.empty(reference_length, np.uint32), np.empty(reference_length, np.uint32)),
        np.empty((orders, hypothesis_length), np.bool_),
    )


@register_jitable
def _add_matches(hypothesis: Ids, reference: Ids, space: Workspace, matches: Counts) -> None:
    """Order by order, growing only the n-grams that both sides have, since no other can lead to a longer match."""
    in_hypothesis = _start(space.hypothesis, len(hypothesis))
    in_reference = _start(space.reference, len(reference))
    for order in range(len(matches)):
        if in_hypothesis == 0 or in_reference == 0:
            return
        size = _table_size(in_reference)
        space.keys[:size] = 0
        space.supply[:size] = 0
        space.demand[:size] = 0
        _offer(reference, in_reference, space, size)
        matches[order] += _claim(hypothesis, in_hypothesis, space, size, order)
        in_hypothesis = _grow(space.hypothesis, in_hypothesis, space.supply, len(hypothesis))
        in_reference = _grow(space.reference, in_reference, space.demand, len(reference))


@register_jitable
def _start(candidates: Candidates, length: int) -> int:
    for position in range(length):
        candidates.ends[position] = position
        candidates.slots[position] = 0
    return length


@register_jitable
def _offer(reference: Ids, count: int, space: Workspace, size: int) -> None:
    ends, slots = space.reference
    for index in range(count):
        key = _key(slots[index], reference[ends[index]])
        slot = _find(space.keys, size, key)
        space.keys[slot] = key
        space.supply[slot] += 1
        slots[index] = slot


@register_jitable
def _claim(hypothesis: Ids, count: int, space: Workspace, size: int, order: int) -> int:
    """The k-th use of an n-gram matches if the reference has it k times. Returns how many match for the first time."""
    ends, slots = space.hypothesis
    new = 0
    for index in range(count):
        end = ends[index]
        slot = _find(space.keys, size, _key(slots[index], hypothesis[end]))
        space.demand[slot] += 1
        available = space.demand[slot] <= space.supply[slot]
        new += available > space.matched[order, end]
        space.matched[order, end] |= available
        slots[index] = slot
    return new


@register_jitable
def _grow(candidates: Candidates, count: int, on_other_side: Small, length: int) -> np.int64:
    """Keep the n-grams that the other side has and that can take one more token. Returns how many are left."""
    ends, slots = candidates
    kept = np.uint64(0)
    for index in range(count):
        end, slot = ends[index] + 1, slots[index]
        ends[kept], slots[kept] = end, slot
        kept += np.uint64((on_other_side[slot] > 0) & (end < length))
    return np.int64(kept)


@register_jitable
def _key(prefix_slot: int, token: int) -> np.uint64:
    """An n-gram is its prefix, known by the slot it had in the last order, and one more token. 0 means empty."""
    return (np.uint64(prefix_slot + 1) << np.uint64(32)) ^ np.uint64(token)


@register_jitable(forceinline=True)
def _find(keys: Keys, size: int, key: np.uint64) -> np.uint64:
    """The slot that holds `key`, or the empty one where it belongs."""
    mask = np.uint64(size - 1)
    slot = (key * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(36) & mask
    # One test for "neither empty nor equal": which of the two it is cannot be predicted.
    while min(keys[slot], keys[slot] ^ key) != 0:
        slot = (slot + np.uint64(1)) & mask
    return slot
