"""Aligns words or characters. No library is used, since scores depend on which of several best paths is taken."""

import numpy as np
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

DIAGONAL, DELETE, INSERT = 0, 1, 2
_SPACE = 32
_FAR = 2**30


@kernel
def align(a: NDArray[np.uint32], b: NDArray[np.uint32], bound: int, of_words: bool) -> NDArray[np.uint8]:
    """The steps of a cheapest path from `a` to `b`, which costs at most `bound`.

    Replacing a word costs two, which gives a longest common subsequence. Replacing a character costs one, and is not
    allowed for a space. On ties, seen from the end, words go diagonal, insert, delete; characters go the other way.
    """
    n, m = len(a), len(b)
    # A path that leaves these diagonals costs more than the bound.
    slack = (bound - abs(m - n)) // 2
    below, above = max(0, n - m) + slack, max(0, m - n) + slack
    choices = np.empty((n + 1, min(below + above, m) + 1), np.uint8)
    costs = np.full(m + 1, _FAR, np.int64)
    for j in range(min(above, m) + 1):
        costs[j], choices[0, j] = j, INSERT
    for i in range(1, n + 1):
        first = max(0, i - below)
        corner, left = costs[first - 1] if first else _FAR, _FAR
        for j in range(first, min(m, i + above) + 1):
            diagonal, delete, insert = corner, costs[j] + 1, left + 1
            if j and a[i - 1] != b[j - 1]:
                diagonal += 2 if of_words else _FAR if a[i - 1] == _SPACE or b[j - 1] == _SPACE else 1
            corner, left = costs[j], min(diagonal, delete, insert)
            costs[j] = left
            if of_words:
                choices[i, j - first] = DIAGONAL if diagonal == left else INSERT if insert == left else DELETE
            else:
                choices[i, j - first] = DELETE if delete == left else INSERT if insert == left else DIAGONAL
    steps = np.empty(n + m, np.uint8)
    i, j, at = n, m, n + m
    while i or j:
        at -= 1
        steps[at] = choices[i, j - max(0, i - below)]
        i -= steps[at] != INSERT
        j -= steps[at] != DELETE
    return steps[at:]
