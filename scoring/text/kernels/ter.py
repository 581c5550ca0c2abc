"""TER's edits: a greedy search for block shifts, then an edit distance confined to a beam around the diagonal.

The limits and the order of preference are sacreBLEU's, since they decide the result. The cost of trying a shift is
not: distances are kept from both ends, so only the rows of the words that move are worked out again.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Words = NDArray[np.uint32]
Indices = NDArray[np.int64]
Costs = NDArray[np.int32]
Flags = NDArray[np.bool_]

BEAM = 25
MAX_SHIFT_LENGTH = 10
MAX_SHIFT_DISTANCE = 50
MAX_CANDIDATES = 1000
UNREACHABLE = 1 << 29


class Table(NamedTuple):
    """Distances between the first i hypothesis words and the first j reference words, for low[i] <= j < high[i]."""

    # The reference word that column j adds; column 0 adds none.
    column_words: Words
    low: Indices
    high: Indices
    # Row i starts at column low[i].
    cells: Costs
    # The row being worked on, by column.
    row: Costs


class Alignment(NamedTuple):
    hypothesis_wrong: Flags
    reference_wrong: Flags
    # How many hypothesis words are used up once the first j reference words are.
    consumed: Indices


@kernel
def count_edits(
    hypotheses: Words,
    hypothesis_offsets: Indices,
    references: Words,
    reference_offsets: Indices,
    first_reference: Indices,
) -> Indices:
    """The edits that turn its example's hypothesis into each reference. Arrays are laid out as in `ngrams`."""
    edits = np.empty(len(reference_offsets) - 1, np.int64)
    for example in range(len(hypothesis_offsets) - 1):
        hypothesis = hypotheses[hypothesis_offsets[example] : hypothesis_offsets[example + 1]]
        for index in range(first_reference[example], first_reference[example + 1]):
            edits[index] = _edits(
                hypothesis.copy(), references[reference_offsets[index] : reference_offsets[index + 1]]
            )
    return edits


@register_jitable
def _edits(words: Words, reference: Words) -> int:
    """Shifts `words` in place for as long as that pays and candidates are left."""
    size = len(words)
    if size == 0 or len(reference) == 0:
        return size + len(reference)
    forward, backward = _tables(size, reference)
    candidates = np.empty((MAX_CANDIDATES + MAX_SHIFT_LENGTH, 3), np.int64)
    budget, shifts = MAX_CANDIDATES, 0
    changed_from, changed_to = 0, size
    while True:
        _fill(forward, words, changed_from)
        distance = _cell(forward, size, len(reference))
        count = _list_shifts(words, reference, _align(forward, words, reference), candidates, budget)
        budget -= count
        if count == 0 or budget <= 0:
            return shifts + distance
        _fill(backward, words[::-1].copy(), size - changed_to)
        shifted_distance, start, length, target = _best_shift(forward, backward, words, candidates[:count])
        if shifted_distance >= distance:
            return shifts + distance
        changed_from, middle, changed_to = _rotation(start, length, target, size)
        _rotate(words, changed_from, middle, changed_to)
        shifts += 1


@register_jitable
def _tables(size: int, reference: Words) -> tuple[Table, Table]:
    """A table from the start of both texts, and one over the same cells from their ends."""
    columns = len(reference) + 1
    slope = len(reference) / size
    beam = math.ceil(slope / 2 + BEAM) if slope / 2 > BEAM else BEAM
    low, high = np.zeros(size + 1, np.int64), np.zeros(size + 1, np.int64)
    for i in range(1, size + 1):
        diagonal = math.floor(i * slope)
        low[i], high[i] = max(0, diagonal - beam), min(columns, diagonal + beam)
    high[0] = high[1]
    mirrored_low, mirrored_high = np.empty_like(low), np.empty_like(high)
    for i in range(size + 1):
        mirrored_low[size - i], mirrored_high[size - i] = columns - high[i], columns - low[i]
    width = max(high[0], min(columns, 2 * beam))
    return _table(reference, low, high, width), _table(reference[::-1].copy(), mirrored_low, mirrored_high, width)


@register_jitable
def _table(reference: Words, low: Indices, high: Indices, width: int) -> Table:
    column_words = np.zeros(len(reference) + 1, np.uint32)
    for j in range(len(reference)):
        column_words[j + 1] = reference[j]
    cells = np.empty((len(low), width), np.int32)
    for j in range(high[0]):
        cells[0, j] = j
    return Table(column_words, low, high, cells, np.empty(len(column_words), np.int32))


@register_jitable(forceinline=True)
def _cell(table: Table, i: int, j: int) -> int:
    return table.cells[i, j - table.low[i]] if table.low[i] <= j < table.high[i] else UNREACHABLE


@register_jitable(forceinline=True)
def _load_row(table: Table, i: int) -> None:
    for j in range(table.low[i], table.high[i]):
        table.row[j] = table.cells[i, j - table.low[i]]


@register_jitable(forceinline=True)
def _advance(table: Table, i: int, word: np.uint32) -> None:
    """Turn the working row from row i - 1 into row i, which adds `word`."""
    row, low, high = table.row, table.low[i], table.high[i]
    for j in range(table.high[i - 1], high):
        row[j] = UNREACHABLE
    diagonal = row[low - 1] if low > table.low[i - 1] else UNREACHABLE
    left = UNREACHABLE
    for j in range(np.uint64(low), np.uint64(high)):
        above = row[j]
        left = min(min(diagonal + (table.column_words[j] != word), above + 1), left + 1)
        row[j] = left
        diagonal = above


@register_jitable
def _fill(table: Table, words: Words, unchanged: int) -> None:
    """Work out the rows after the first `unchanged` words."""
    _load_row(table, unchanged)
    for i in range(unchanged + 1, len(words) + 1):
        _advance(table, i, words[i - 1])
        low = table.low[i]
        for j in range(table.high[i] - low):
            table.cells[i, j] = table.row[np.uint64(low + j)]


@register_jitable
def _align(table: Table, words: Words, reference: Words) -> Alignment:
    """Walk a cheapest path backwards, preferring to pair words, then to drop a hypothesis word."""
    i, j = len(words), len(reference)
    hypothesis_wrong, reference_wrong = np.ones(i, np.bool_), np.ones(j, np.bool_)
    consumed = np.zeros(j + 1, np.int64)
    while i > 0 and j > 0:
        cost, differ = _cell(table, i, j), words[i - 1] != reference[j - 1]
        consumed[j] = i
        if _cell(table, i - 1, j - 1) + differ == cost:
            i, j = i - 1, j - 1
            hypothesis_wrong[i] = reference_wrong[j] = differ
        elif _cell(table, i - 1, j) + 1 == cost:
            i -= 1
        else:
            j -= 1
    return Alignment(hypothesis_wrong, reference_wrong, consumed)


@register_jitable
def _list_shifts(words: Words, reference: Words, alignment: Alignment, candidates: Indices, budget: int) -> int:
    """List (start, length, target) for phrases that the reference has nearby and that are wrong on both sides."""
    count = 0
    for start in range(len(words)):
        for place in range(max(0, start - MAX_SHIFT_DISTANCE), min(len(reference), start + MAX_SHIFT_DISTANCE + 1)):
            if words[start] != reference[place]:
                continue
            wrong_here = wrong_there = False
            for last in range(min(MAX_SHIFT_LENGTH, len(words) - start, len(reference) - place)):
                if words[start + last] != reference[place + last]:
                    break
                wrong_here |= alignment.hypothesis_wrong[start + last]
                wrong_there |= alignment.reference_wrong[place + last]
                in_place = start < alignment.consumed[place + 1] <= start + last + 1
                if wrong_here and wrong_there and not in_place:
                    count = _add_targets(candidates, count, start, last + 1, alignment.consumed, place)
                    if count >= budget:
                        return count
    return count


@register_jitable
def _add_targets(candidates: Indices, count: int, start: int, length: int, consumed: Indices, place: int) -> int:
    """A phrase may go to each hypothesis position that lines up with its `place` in the reference."""
    for j in range(place, place + length + 1):
        if j == place or consumed[j] != consumed[j - 1]:
            candidates[count, 0], candidates[count, 1], candidates[count, 2] = start, length, consumed[j]
            count += 1
    return count


@register_jitable
def _best_shift(forward: Table, backward: Table, words: Words, candidates: Indices) -> tuple[int, int, int, int]:
    """The lowest distance; among equals the longest phrase, then the earliest start, then the earliest target."""
    best = (UNREACHABLE, 0, 0, 0)
    for index in range(len(candidates)):
        start, length, target = candidates[index, 0], candidates[index, 1], candidates[index, 2]
        first, middle, end = _rotation(start, length, target, len(words))
        rank = (_rotated_distance(forward, backward, words, first, middle, end), -length, start, target)
        if rank < best:
            best = rank
    return best[0], best[2], -best[1], best[3]


@register_jitable
def _rotation(start: int, length: int, target: int, size: int) -> tuple[int, int, int]:
    """A shift as (first, middle, end): `words[first:middle]` and `words[middle:end]` change places."""
    if target < start:
        return target, start, start + length
    if target > start + length:
        return start, start + length, target
    return start, start + length, min(size, target + length)


@register_jitable(forceinline=True)
def _rotated_word(words: Words, first: int, middle: int, end: int, position: int) -> np.uint32:
    source = position + middle - first
    return words[source if source < end else source - (end - first)]


@register_jitable
def _rotate(words: Words, first: int, middle: int, end: int) -> None:
    before = words.copy()
    for position in range(first, end):
        words[position] = _rotated_word(before, first, middle, end, position)


@register_jitable
def _rotated_distance(forward: Table, backward: Table, words: Words, first: int, middle: int, end: int) -> int:
    """Run the moved words on from row `first`, and meet the unchanged rest of the text at row `end`."""
    _load_row(forward, first)
    for position in range(first, end):
        _advance(forward, position + 1, _rotated_word(words, first, middle, end, position))
    best, last = UNREACHABLE, forward.high[end] - 1
    for j in range(forward.low[end], last + 1):
        best = min(best, forward.row[j] + backward.cells[len(words) - end, last - j])
    return best
