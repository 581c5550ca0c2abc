"""SQuAD's view of an answer. Lines and references are laid out as in `splitting` and `ngrams`."""

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Codes = NDArray[np.uint32]
Numbers = NDArray[np.uint32]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

_A, _N, _T, _H, _E, _SPACE = b"anthe "


@kernel
def strip_answers(codes: Codes, offsets: Indices, dropped: Flags, in_words: Flags) -> tuple[Codes, Indices]:
    """The lines without their `dropped` code points, and then with spaces in place of a, an and the."""
    kept = np.empty(len(codes), np.uint32)
    kept_offsets = np.zeros(len(offsets), np.int64)
    count = 0
    for line in range(len(offsets) - 1):
        start = count
        for code in codes[offsets[line] : offsets[line + 1]]:
            if dropped[code]:
                continue
            if not in_words[code]:
                _blank_article(kept, start, count)
                start = count + 1
            kept[count] = code
            count += 1
        _blank_article(kept, start, count)
        kept_offsets[line + 1] = count
    return kept[:count], kept_offsets


@register_jitable(forceinline=True)
def _blank_article(codes: Codes, start: int, end: int) -> None:
    length = end - start
    if (
        (length == 1 and codes[start] == _A)
        or (length == 2 and codes[start] == _A and codes[start + 1] == _N)
        or (length == 3 and codes[start] == _T and codes[start + 1] == _H and codes[start + 2] == _E)
    ):
        for position in range(start, end):
            codes[position] = _SPACE


@kernel
def equal_references(
    hypotheses: Numbers,
    hypothesis_offsets: Indices,
    references: Numbers,
    reference_offsets: Indices,
    first_reference: Indices,
) -> Flags:
    """Whether each reference has the very words of its hypothesis."""
    equal = np.zeros(len(reference_offsets) - 1, np.bool_)
    for example in range(len(hypothesis_offsets) - 1):
        start, length = hypothesis_offsets[example], hypothesis_offsets[example + 1] - hypothesis_offsets[example]
        for index in range(first_reference[example], first_reference[example + 1]):
            if reference_offsets[index + 1] - reference_offsets[index] == length:
                same = 0
                while same < length and hypotheses[start + same] == references[reference_offsets[index] + same]:
                    same += 1
                equal[index] = same == length
    return equal
