"""Counts the n-grams that hypotheses share with their references.

Hypothesis i is `hypotheses[hypothesis_offsets[i]:hypothesis_offsets[i + 1]]`. References are laid out likewise, and
those of example i are numbered from `first_reference[i]` up to `first_reference[i + 1]`. A token is a code point, or a
number from `words.number_words`.

A reference and its hypothesis are joined into one text, whose positions are sorted by the n-gram that starts there.
Each order takes one pass of a radix sort, which splits each group of equal n-grams by the token that follows. Nothing
is hashed, and no branch depends on the text, so a token costs the same in a line of any length and of any content.

Up to four orders are counted faster in a short reference, whose positions are then the bits of a few integers.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Ids = NDArray[np.uint32]
Indices = NDArray[np.int64]
Counts = NDArray[np.int32]
Bits = NDArray[np.uint64]

# The symbols of the joined text. The reference's own tokens follow these two.
_NOT_IN_REFERENCE, _END_OF_REFERENCE = 0, 1
# A strip is 64 tokens of the reference, so it holds all the n-grams that start in its first 61.
_FEW_ORDERS, _STRIP_STARTS = 4, 61
# Each strip takes a pass over the hypothesis. Sorting is faster than five.
_SHORT_REFERENCE = 4 * _STRIP_STARTS
_ONE = np.uint64(1)


class Joined(NamedTuple):
    """A hypothesis and then a reference, in small symbols. Each ends with one that the other lacks."""

    text: Ids
    # By position: -1 in the hypothesis, and 1 in the reference.
    steps: NDArray[np.int8]
    # By symbol, how often it is in the text.
    sizes: Ids


class Sorting(NamedTuple):
    # Each of these two has a sorted half, and a half for the next pass.
    positions: Ids
    opens_group: NDArray[np.uint8]
    # By symbol: where its next position goes, and the stock that `_sort_further` describes.
    cursors: Ids
    stocks: NDArray[np.uint64]
    # By order and position: whether all references so far have left that n-gram of the hypothesis unmatched.
    missed: NDArray[np.bool_]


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
    room = _longest(hypothesis_offsets) + _longest(reference_offsets) + 2
    symbols = np.zeros(max(_highest(hypotheses), _highest(references)) + 1, np.uint32)
    joined = Joined(np.empty(room + orders, np.uint32), np.empty(room, np.int8), np.empty(room, np.uint32))
    sorting = Sorting(
        np.empty(2 * room, np.uint32),
        np.empty(2 * room, np.uint8),
        np.empty(room, np.uint32),
        np.empty(room, np.uint64),
        np.empty((orders, room if pooled else 0), np.bool_),
    )
    has_few_orders = orders <= _FEW_ORDERS
    places_of = np.zeros(len(symbols) if has_few_orders else 0, np.uint64)
    unmatched = np.empty(_FEW_ORDERS * room if has_few_orders else 0, np.int8)
    for example in range(examples):
        hypothesis = hypotheses[hypothesis_offsets[example] : hypothesis_offsets[example + 1]]
        remembers = pooled and first_reference[example + 1] - first_reference[example] > 1
        if remembers:
            sorting.missed[:, : len(hypothesis) + 1] = True
        for index in range(first_reference[example], first_reference[example + 1]):
            reference = references[reference_offsets[index] : reference_offsets[index + 1]]
            row = example if pooled else index
            if has_few_orders and len(reference) <= _SHORT_REFERENCE and not remembers:
                found = _match_in_strips(hypothesis, reference, places_of, unmatched)
                for order in range(orders):
                    matches[row, order] = found[order]
                continue
            size = len(hypothesis) + len(reference) + 2
            alphabet = _join(hypothesis, reference, orders, symbols, joined)
            _start_sorting(sorting, len(hypothesis) + 1, size)
            for order in range(orders):
                missed = _sort_further(joined, sorting, size, alphabet, order, remembers)
                matches[row, order] = len(hypothesis) + 1 - missed
    return matches


# Getting the GIL back from another thread would take longer than this does.
@partial(kernel, releases_gil=False)
def count_ngrams(lengths: Indices, orders: int) -> Counts:
    """How many n-grams of each order there are in lines of these lengths. NumPy is slow along such short rows."""
    totals = np.empty((len(lengths), orders), np.int32)
    for line in range(len(lengths)):
        for order in range(orders):
            totals[line, order] = max(lengths[line] - order, 0)
    return totals


@register_jitable
def _longest(offsets: Indices) -> int:
    longest = 0
    for line in range(len(offsets) - 1):
        longest = max(longest, offsets[line + 1] - offsets[line])
    return longest


@register_jitable
def _highest(tokens: Ids) -> np.int64:
    highest = np.uint32(0)
    for position in range(len(tokens)):
        highest = max(highest, tokens[position])
    return np.int64(highest)


@register_jitable(_nrt=False)
def _match_in_strips(
    hypothesis: Ids, reference: Ids, places_of: Bits, unmatched: NDArray[np.int8]
) -> tuple[int, int, int, int]:
    """Each n-gram of the hypothesis takes the first equal one of the reference that is still free.

    `places_of` has, by token, the places in the strip that hold it. It is all zeros before and after.
    `unmatched` has, by position and order, all bits set until that n-gram has taken one.
    """
    for cell in range(_FEW_ORDERS * len(hypothesis)):
        unmatched[cell] = -1
    found = 0, 0, 0, 0
    starts = (_ONE << np.uint64(_STRIP_STARTS)) - _ONE
    for top in range(0, len(reference), _STRIP_STARTS):
        strip = reference[top : top + 64]
        for place in range(len(strip)):
            places_of[strip[place]] |= _ONE << np.uint64(place)
        # For each order, where the n-gram that starts at this position of the hypothesis starts in the strip.
        one = two = three = np.uint64(0)
        free_1 = free_2 = free_3 = free_4 = starts
        for position in range(len(hypothesis) - 1, -1, -1):
            own, cell = places_of[hypothesis[np.uint64(position)]], _FEW_ORDERS * position
            one, two, three, four = own, own & one >> _ONE, own & two >> _ONE, own & three >> _ONE
            free_1 = _take(one, free_1, unmatched, cell)
            free_2 = _take(two, free_2, unmatched, cell + 1)
            free_3 = _take(three, free_3, unmatched, cell + 2)
            free_4 = _take(four, free_4, unmatched, cell + 3)
        found = (
            found[0] + _count_bits(starts ^ free_1),
            found[1] + _count_bits(starts ^ free_2),
            found[2] + _count_bits(starts ^ free_3),
            found[3] + _count_bits(starts ^ free_4),
        )
        for place in range(len(strip)):
            places_of[strip[place]] = 0
    return found


@register_jitable(forceinline=True, _nrt=False)
def _take(equal: np.uint64, free: np.uint64, unmatched: NDArray[np.int8], cell: int) -> np.uint64:
    """What is free afterwards."""
    wanted = np.int64(unmatched[np.uint64(cell)])
    offered = equal & np.uint64(wanted) & free
    unmatched[np.uint64(cell)] = wanted * (offered == 0)
    return free ^ (offered & ~(offered - _ONE))


@register_jitable(forceinline=True)
def _count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits &= bits - _ONE
        count += 1
    return count


@register_jitable(_nrt=False)
def _join(hypothesis: Ids, reference: Ids, orders: int, symbols: Ids, joined: Joined) -> int:
    """Returns the number of symbols. `symbols` is a table by token, which is all zeros before and after."""
    text, steps, sizes = joined
    middle, size = len(hypothesis) + 1, len(hypothesis) + len(reference) + 2
    alphabet = 2
    for position in range(len(reference)):
        known = symbols[reference[position]]
        symbols[reference[position]] = text[np.uint64(middle + position)] = known | alphabet * (known == 0)
        alphabet += known == 0
    for position in range(len(hypothesis)):
        text[position] = symbols[hypothesis[position]]
    for position in range(len(reference)):
        symbols[reference[position]] = _NOT_IN_REFERENCE
    text[middle - 1], text[size - 1] = _NOT_IN_REFERENCE, _END_OF_REFERENCE
    # The text is a ring, so that every order has the same number of each symbol.
    for position in range(orders):
        text[size + position] = text[position]
    for symbol in range(alphabet):
        sizes[symbol] = 0
    for position in range(size):
        sizes[text[position]] += 1
        steps[position] = 1 if position >= middle else -1
    return alphabet


@register_jitable(_nrt=False)
def _start_sorting(sorting: Sorting, middle: int, size: int) -> None:
    """One group of all positions, the reference's first."""
    for index in range(size):
        sorting.positions[index] = index + middle - (size if index + middle >= size else 0)
        sorting.opens_group[index] = 0


@register_jitable(_nrt=False)
def _sort_further(joined: Joined, sorting: Sorting, size: int, alphabet: int, order: int, remembers: bool) -> int:
    """Sort the n-grams by one more token. Returns how many positions of the hypothesis find no match.

    The sort is stable. So in each group the reference's n-grams come first and add to a stock, from which those of the
    hypothesis take. A stock is counted from a floor that rises with each group, which empties all stocks at once.
    """
    positions, opens_group, cursors, stocks, missed = sorting
    source, target = (size, 0) if order % 2 else (0, size)
    for symbol in range(alphabet):
        cursors[symbol], stocks[symbol] = target, 0
        target += joined.sizes[symbol]
    last_symbols, floor, misses = joined.text[order:], np.uint64(1), 0
    for index in range(np.uint64(source), np.uint64(source + size)):
        position = positions[index]
        symbol = last_symbols[position]
        floor += np.uint64(opens_group[index]) << np.uint64(32)
        cursor, stock = cursors[symbol], stocks[symbol]
        positions[cursor], opens_group[cursor], cursors[symbol] = position, stock < floor, cursor + 1
        stock = max(stock, floor) + np.uint64(joined.steps[position])
        stocks[symbol] = max(stock, floor)
        is_missed: Any = stock < floor
        if remembers:
            is_missed = missed[order, position] = is_missed & missed[order, position]
        misses += is_missed
    return misses
