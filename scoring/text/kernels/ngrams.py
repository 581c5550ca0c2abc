"""Counts the n-grams that hypotheses share with their references.

Hypothesis i is `hypotheses[hypothesis_offsets[i]:hypothesis_offsets[i + 1]]`. References are laid out likewise, and
those of example i are numbered from `first_reference[i]` up to `first_reference[i + 1]`. A token is a code point, or a
number from `words.number_words`.

A reference and its hypothesis are joined into one text, whose positions are sorted by the n-gram that starts there.
Each order takes one pass of a radix sort, which splits each group of equal n-grams by the token that follows. Nothing
is hashed, and no branch depends on the text, so a token costs the same in a line of any length and of any content.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Ids = NDArray[np.uint32]
Indices = NDArray[np.int64]
Counts = NDArray[np.int32]

# The symbols of the joined text. The reference's own tokens follow these two.
_NOT_IN_REFERENCE, _END_OF_REFERENCE = 0, 1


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
    for example in range(examples):
        hypothesis = hypotheses[hypothesis_offsets[example] : hypothesis_offsets[example + 1]]
        remembers = pooled and first_reference[example + 1] - first_reference[example] > 1
        if remembers:
            sorting.missed[:, : len(hypothesis) + 1] = True
        for index in range(first_reference[example], first_reference[example + 1]):
            reference = references[reference_offsets[index] : reference_offsets[index + 1]]
            size = len(hypothesis) + len(reference) + 2
            alphabet = _join(hypothesis, reference, orders, symbols, joined)
            _start_sorting(sorting, len(hypothesis) + 1, size)
            for order in range(orders):
                missed = _sort_further(joined, sorting, size, alphabet, order, remembers)
                matches[example if pooled else index, order] = len(hypothesis) + 1 - missed
    return matches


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
