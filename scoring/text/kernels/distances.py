"""Edit distances and longest common subsequences, of words that `words.number_words` has numbered.

The table of two lines has a row for each word of the hypothesis, and a column for each word of the reference. It is
worked out in strips of 64 rows, in which a column is one or two integers with a bit for each row. All that a strip
needs from those above it is one carry for each column.
"""

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Numbers = NDArray[np.uint32]
Indices = NDArray[np.int64]
Bits = NDArray[np.uint64]
Carries = NDArray[np.uint8]

_ROWS = 64
_ONE = np.uint64(1)


@kernel
def count_differences(
    hypotheses: Numbers,
    hypothesis_offsets: Indices,
    references: Numbers,
    reference_offsets: Indices,
    first_reference: Indices,
    substitutes: bool,
) -> Indices:
    """For each reference, the fewest insertions, deletions and, if it `substitutes`, substitutions that give it."""
    differences = np.empty(len(reference_offsets) - 1, np.int64)
    # By a word's number, the rows of the strip that have it.
    rows_of = np.zeros(len(hypotheses) + 1, np.uint64)
    carries = np.zeros(len(references), np.uint8)
    for example in range(len(hypothesis_offsets) - 1):
        first, last = first_reference[example], first_reference[example + 1]
        start, stop = hypothesis_offsets[example], hypothesis_offsets[example + 1]
        for index in range(first, last):
            differences[index] = reference_offsets[index + 1] - reference_offsets[index]
        for top in range(start, stop, _ROWS):
            rows = min(_ROWS, stop - top)
            for row in range(rows):
                rows_of[hypotheses[np.uint64(top + row)]] |= _ONE << np.uint64(row)
            in_strip = ~np.uint64(0) >> np.uint64(_ROWS - rows)
            for index in range(first, last):
                left, right = np.uint64(reference_offsets[index]), np.uint64(reference_offsets[index + 1])
                if substitutes:
                    rises, falls = _edit_strip(references, left, right, rows_of, carries)
                else:
                    rises = _subsequence_strip(references, left, right, rows_of, carries)
                    falls = ~rises
                differences[index] += _count_bits(rises & in_strip) - _count_bits(falls & in_strip)
            for row in range(rows):
                rows_of[hypotheses[np.uint64(top + row)]] = 0
    return differences


@register_jitable(forceinline=True)
def _edit_strip(
    words: Numbers, left: np.uint64, right: np.uint64, rows_of: Bits, carries: Carries
) -> tuple[np.uint64, np.uint64]:
    """The rows in which the last column rises by 1, and those in which it falls (Myers, 1999; Hyyrö, 2003).

    A carry says how the row above the strip changes from the column before: 0 if it rises, 1 if not, and 3 if it falls.
    """
    rises, falls = ~np.uint64(0), np.uint64(0)
    for column in range(left, right):
        top_stays_low, top_falls = np.uint64(carries[column]) & _ONE, np.uint64(carries[column]) >> _ONE
        equal = rows_of[words[column]] | top_falls
        as_diagonal = (((equal & rises) + rises) ^ rises) | equal | falls
        stays_low, shrinks = ~falls & (as_diagonal | rises), as_diagonal & rises
        carries[column] = stays_low >> np.uint64(63) | shrinks >> np.uint64(63) << _ONE
        stays_low, shrinks = stays_low << _ONE | top_stays_low, shrinks << _ONE | top_falls
        rises, falls = shrinks | (~as_diagonal & stays_low), as_diagonal & ~stays_low
    return rises, falls


@register_jitable(forceinline=True)
def _subsequence_strip(words: Numbers, left: np.uint64, right: np.uint64, rows_of: Bits, carries: Carries) -> np.uint64:
    """The rows of the last column in which the common subsequence does not grow (Hyyrö, 2004)."""
    flat = ~np.uint64(0)
    for column in range(left, right):
        matched = flat & rows_of[words[column]]
        partial = flat + matched
        total = partial + np.uint64(carries[column])
        carries[column] = (partial < flat) | (total < partial)
        flat = total | (flat - matched)
    return flat


@register_jitable
def _count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:
        bits &= bits - _ONE
        count += 1
    return count
