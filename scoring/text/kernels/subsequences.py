"""ROUGE-Lsum's union of longest common subsequences. Words are numbered as by `words.number_words`.

Sentence i is `words[offsets[i]:offsets[i + 1]]`, and the sentences of text t start at `first_sentence[t]`.

The table of two sentences has a row for each word of the reference, and a column for each word of the hypothesis. It is
worked out in strips of 64 rows (Hyyrö, 2004). There a column is one integer, with a 0 for each row in which the
subsequence grows. All that a strip needs from those above it is one carry for each column.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Numbers = NDArray[np.uint32]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]
Bits = NDArray[np.uint64]

_ROWS = 64


class Workspace(NamedTuple):
    # By a word's number, the rows of the strip that have it.
    rows_of: Bits
    columns: Bits
    # A stack of the carries that enter some strips, and which strips those are.
    carries: NDArray[np.bool_]
    strips: Indices


@kernel
def count_union_matches(
    hypotheses: Numbers,
    hypothesis_offsets: Indices,
    first_hypothesis_sentence: Indices,
    references: Numbers,
    reference_offsets: Indices,
    first_reference_sentence: Indices,
    first_reference: Indices,
) -> Indices:
    """For each reference, its words that are in a subsequence, each at most as often as the hypothesis has it."""
    matches = np.zeros(len(first_reference_sentence) - 1, np.int64)
    space = _workspace(len(hypotheses), len(references))
    in_union = np.zeros(len(references), np.bool_)
    supply = np.zeros(len(hypotheses) + 1, np.int64)
    for example in range(len(first_reference) - 1):
        first, last = first_hypothesis_sentence[example], first_hypothesis_sentence[example + 1]
        whole = hypotheses[hypothesis_offsets[first] : hypothesis_offsets[last]]
        for index in range(first_reference[example], first_reference[example + 1]):
            supply[: len(whole) + 1] = 0
            for word in whole:
                supply[word] += 1
            for sentence in range(first_reference_sentence[index], first_reference_sentence[index + 1]):
                start, stop = reference_offsets[sentence], reference_offsets[sentence + 1]
                reference, marks = references[start:stop], in_union[start:stop]
                for other in range(first, last):
                    hypothesis = hypotheses[hypothesis_offsets[other] : hypothesis_offsets[other + 1]]
                    _mark_subsequence(reference, hypothesis, marks, space)
                for row in range(len(reference)):
                    if marks[row] and supply[reference[row]] > 0:
                        supply[reference[row]] -= 1
                        matches[index] += 1
    return matches


@register_jitable
def _workspace(columns: int, rows: int) -> Workspace:
    depth = 2
    while _ROWS << (depth - 2) < rows:
        depth += 1
    return Workspace(
        np.zeros(columns + 1, np.uint64),
        np.empty(columns, np.uint64),
        np.zeros((depth, columns), np.bool_),
        np.zeros(depth, np.int64),
    )


@register_jitable
def _mark_subsequence(reference: Numbers, hypothesis: Numbers, marks: Flags, space: Workspace) -> None:
    """Walk back from the table's end as rouge-score does: take a match, or else go up unless that loses a word.

    The strips are needed from last to first. Keeping the carries of each would take quadratic memory, so only those
    halfway to the next one are kept, again and again.
    """
    rows_of, columns, carries, strips = space
    row, width, top = len(reference) - 1, len(hypothesis), 0
    while row >= 0 and width > 0:
        strip = row // _ROWS
        # Each round starts from the top of the stack. The last works out the strip that the walk is in.
        while True:
            start = strips[top]
            stop = start + max(1, (strip - start + 1) // 2)
            for column in range(width):
                carries[top + 1, column] = carries[top, column]
            for each in range(start, stop):
                _fill_strip(reference, each * _ROWS, hypothesis, width, rows_of, columns, carries, top + 1)
            if start == strip:
                break
            top += 1
            strips[top] = stop
        top -= 1
        while row >= strip * _ROWS and width > 0:
            if reference[row] == hypothesis[width - 1]:
                marks[row] = True
                row, width = row - 1, width - 1
            elif columns[width - 1] >> np.uint64(row % _ROWS) & np.uint64(1):
                row -= 1
            else:
                width -= 1


@register_jitable(forceinline=True)
def _fill_strip(
    reference: Numbers,
    first_row: int,
    hypothesis: Numbers,
    width: int,
    rows_of: Bits,
    columns: Bits,
    carries: Flags,
    level: int,
) -> None:
    """Write the strip's columns, and replace the carries at `level` by those that leave it."""
    stop = min(first_row + _ROWS, len(reference))
    for row in range(first_row, stop):
        rows_of[reference[row]] |= np.uint64(1) << np.uint64(row - first_row)
    flat = ~np.uint64(0)
    for column in range(np.uint64(width)):
        matched = flat & rows_of[hypothesis[column]]
        partial = flat + matched
        total = partial + np.uint64(carries[level, column])
        carries[level, column] = (partial < flat) | (total < partial)
        flat = total | (flat - matched)
        columns[column] = flat
    for row in range(first_row, stop):
        rows_of[reference[row]] = 0
