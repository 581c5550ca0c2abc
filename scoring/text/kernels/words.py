"""Turns words into numbers. Words are spelt as in `splitting`, and references are laid out as in `ngrams`."""

import numpy as np
from numba.extending import register_jitable
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Letters = NDArray[np.uint8]
Numbers = NDArray[np.uint32]
Chunks = NDArray[np.uint64]
Indices = NDArray[np.int64]

# By how many of a chunk's bytes belong to the word, what fills the others. UTF-8 has neither 0xFF nor 0xFE.
_FILLING = np.array([2**64 - 256**size for size in range(9)] + [0] * 8, np.uint64)
# Likewise for the chunk after that.
_TAIL_FILLING = np.concatenate([_FILLING[[0] * 8], _FILLING[:9]])
_LONG = np.uint64(0xFE)
# A sparse table makes probing rare, and a mispredicted probe costs more than clearing the spare slots. A large table
# is denser, to stay in the processor's cache.
_SLOTS_PER_WORD, _FEWEST_SLOTS_PER_WORD, _MANY_SLOTS = 16, 2, 2**16


@kernel
def number_words(
    hypotheses: Letters,
    hypothesis_bounds: Indices,
    hypothesis_offsets: Indices,
    references: Letters,
    reference_bounds: Indices,
    reference_offsets: Indices,
    first_reference: Indices,
) -> tuple[Numbers, Numbers]:
    """Both sides in small numbers: a hypothesis counts its distinct words from 1, and any word that it lacks is 0.

    Two words get the same number only if they have the same letters.
    """
    in_hypotheses = np.empty(len(hypothesis_bounds) - 1, np.uint32)
    in_references = np.empty(len(reference_bounds) - 1, np.uint32)
    longest = 0
    for example in range(len(hypothesis_offsets) - 1):
        longest = max(longest, hypothesis_offsets[example + 1] - hypothesis_offsets[example])
    # The table holds numbers. By number, there is a word's key, and a place where the hypothesis has that word.
    table, places = np.empty(_table_size(longest), np.uint32), np.empty(longest + 1, np.int64)
    heads, tails = np.zeros(longest + 1, np.uint64), np.zeros(longest + 1, np.uint64)
    spelt, other = _chunks(hypotheses), _chunks(references)
    for example in range(len(hypothesis_offsets) - 1):
        first, last = hypothesis_offsets[example], hypothesis_offsets[example + 1]
        size = _table_size(last - first)
        for slot in range(size):
            table[slot] = 0
        known = table, heads, tails, places, spelt, hypothesis_bounds
        distinct = 0
        for word in range(np.uint64(first), np.uint64(last)):
            slot, head, tail = _find(known, size, spelt, hypothesis_bounds, word)
            is_new = table[slot] == 0
            distinct += is_new
            number = np.uint32(table[slot] | distinct * is_new)
            in_hypotheses[word] = table[slot] = number
            heads[number], tails[number], places[number] = head, tail, word
        first, last = reference_offsets[first_reference[example]], reference_offsets[first_reference[example + 1]]
        for word in range(np.uint64(first), np.uint64(last)):
            in_references[word] = table[_find(known, size, other, reference_bounds, word)[0]]
    return in_hypotheses, in_references


@kernel
def fingerprint(letters: Letters, bounds: Indices) -> Chunks:
    """A 64-bit hash of each word, the same in every process."""
    chunks, prints = _chunks(letters), np.empty(len(bounds) - 1, np.uint64)
    for word in range(len(prints)):
        head, tail = _key(chunks, bounds[word], bounds[word + 1])
        prints[word] = _mix(_mix(head) ^ tail)
    return prints


@register_jitable
def _table_size(words: int) -> int:
    size = 16
    while size < max(min(_SLOTS_PER_WORD * words, _MANY_SLOTS), _FEWEST_SLOTS_PER_WORD * words):
        size *= 2
    return size


@register_jitable
def _chunks(letters: Letters) -> Chunks:
    """For each place, the eight bytes that start there, as one integer."""
    return as_strided(letters[:8].view(np.uint64), (len(letters) - 7,), (1,))


@register_jitable(forceinline=True, _nrt=False)
def _chunk(chunks: Chunks, start: int, end: int) -> np.uint64:
    return chunks[np.uint64(start)] | _FILLING[np.uint64(min(end - start, 8))]


@register_jitable(forceinline=True, _nrt=False)
def _key(chunks: Chunks, start: int, end: int) -> tuple[np.uint64, np.uint64]:
    """A word of up to 16 bytes is its own key. The tail of a longer one is a hash that starts with `_LONG`."""
    length = min(np.uint64(end - start), np.uint64(16))
    head, tail = chunks[np.uint64(start)] | _FILLING[length], chunks[np.uint64(start + 8)] | _TAIL_FILLING[length]
    if end - start > 16:
        for place in range(start + 16, end, 8):
            tail = _mix(tail) ^ _chunk(chunks, place, end)
        tail = _mix(tail) << np.uint64(8) | _LONG
    return head, tail


@register_jitable
def _mix(state: np.uint64) -> np.uint64:
    """MurmurHash3's last step."""
    state = (state ^ state >> np.uint64(33)) * np.uint64(0xFF51AFD7ED558CCD)
    state = (state ^ state >> np.uint64(33)) * np.uint64(0xC4CEB9FE1A85EC53)
    return state ^ state >> np.uint64(33)


@register_jitable(forceinline=True, _nrt=False)
def _find(
    known: tuple[Numbers, Chunks, Chunks, Indices, Chunks, Indices],
    size: int,
    chunks: Chunks,
    bounds: Indices,
    word: np.uint64,
) -> tuple[np.uint64, np.uint64, np.uint64]:
    """The slot that holds the word's number, or the empty one where it belongs, and the word's key."""
    table, heads, tails, places, known_chunks, known_bounds = known
    start, end = bounds[word], bounds[word + np.uint64(1)]
    head, tail = _key(chunks, start, end)
    mixed = head * np.uint64(0x9E3779B97F4A7C15) + tail * np.uint64(0xC4CEB9FE1A85EC53)
    slot = (mixed >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)
    while True:
        number = table[slot]
        difference = (heads[number] ^ head) | (tails[number] ^ tail)
        if end - start > 16 and number != 0 and difference == 0:
            known_start, known_end = known_bounds[places[number]], known_bounds[places[number] + 1]
            difference = np.uint64(known_end - known_start != end - start)
            for step in range(8, min(end - start, known_end - known_start), 8):
                difference |= _chunk(chunks, start + step, end) ^ _chunk(known_chunks, known_start + step, known_end)
        # One test for "empty or equal": which of the two it is cannot be predicted.
        if min(np.uint64(number), difference) == 0:
            return slot, head, tail
        slot = (slot + np.uint64(1)) & np.uint64(size - 1)
