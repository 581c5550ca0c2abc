"""Cuts lines into tokens. Line i is `codes[offsets[i]:offsets[i + 1]]`, and `classes` has the class of each code point.

A word finder returns the words' (start, end) positions in `codes`, and offsets that divide the words into lines.
"""

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Codes = NDArray[np.uint32]
Classes = NDArray[np.uint8]
Indices = NDArray[np.int64]

LETTER = 0  # whatever simply continues a word
DIGIT = 1
SPACE = 2
SYMBOL = 3  # always a word of its own
MARK = 4  # a word of its own, except inside a number
DASH = 5  # a word of its own after a digit
NOTHING = 6  # beyond the ends of a line


@kernel
def find_words(codes: Codes, offsets: Indices, classes: Classes, edge: int) -> tuple[Indices, Indices]:
    """The words of the mteval family of tokenisers. The two ends of a line count as characters of class `edge`."""
    spans = np.empty((len(codes) + 1, 2), np.int64)
    word_offsets = np.zeros(len(offsets), np.int64)
    count = 0
    for line in range(len(offsets) - 1):
        start, stop = offsets[line], offsets[line + 1]
        before, paired = edge, False
        for position in range(start, stop):
            current = classes[codes[np.uint64(position)]]
            if current > DIGIT:
                # mteval matches (non-digit, mark) pairs without overlap, so in a run every other mark is paired.
                paired = current == MARK and _is_non_digit(before) and not (before == MARK and paired)
                after = classes[codes[position + 1]] if position + 1 < stop else edge
                if _ends_word(before, current, after, paired):
                    count = _add_word(spans, count, start, position)
                    if current != SPACE:
                        count = _add_word(spans, count, position, position + 1)
                    start = position + 1
            before = current
        count = _add_word(spans, count, start, stop)
        word_offsets[line + 1] = count
    return spans[:count], word_offsets


@register_jitable
def _is_non_digit(neighbour: int) -> bool:
    return neighbour != DIGIT and neighbour != NOTHING


@register_jitable
def _ends_word(before: int, current: int, after: int, paired: bool) -> bool:
    if current == MARK:
        return paired or _is_non_digit(after)
    return current != DASH or before == DIGIT


@register_jitable(forceinline=True)
def _add_word(spans: Indices, count: int, start: int, end: int) -> int:
    """An empty word is written too, to save a branch, but not counted: `spans` needs a spare row."""
    spans[count, 0], spans[count, 1] = start, end
    return count + (end > start)


@kernel
def detach_symbols(codes: Codes, words: Indices, offsets: Indices, classes: Classes) -> tuple[Indices, Indices]:
    """chrF++'s words: each of `words` loses one symbol, from its end or else from its start."""
    spans = np.empty((2 * len(words) + 1, 2), np.int64)
    word_offsets = np.zeros(len(offsets), np.int64)
    count = 0
    for line in range(len(offsets) - 1):
        for word in range(offsets[line], offsets[line + 1]):
            start, end = words[word, 0], words[word, 1]
            cut = start
            if classes[codes[end - 1]] == SYMBOL:
                cut = end - 1
            elif classes[codes[start]] == SYMBOL:
                cut = start + 1
            count = _add_word(spans, count, start, cut)
            count = _add_word(spans, count, cut, end)
        word_offsets[line + 1] = count
    return spans[:count], word_offsets


@kernel
def fingerprint(codes: Codes, words: Indices) -> NDArray[np.uint64]:
    """A 64-bit hash of each word, the same in every process."""
    prints = np.empty(len(words), np.uint64)
    for word in range(len(words)):
        state = np.uint64(0x243F6A8885A308D3)
        for position in range(words[word, 0], words[word, 1]):
            state = (state ^ np.uint64(codes[position])) * np.uint64(0x9E3779B97F4A7C15)
            state ^= state >> np.uint64(29)
        prints[word] = state
    return prints


@kernel
def keep_characters(codes: Codes, offsets: Indices, classes: Classes, whitespace: bool) -> tuple[Codes, Indices]:
    """The lines again, without their spaces unless `whitespace`."""
    kept = np.empty(len(codes), np.uint32)
    kept_offsets = np.zeros(len(offsets), np.int64)
    count = 0
    for line in range(len(offsets) - 1):
        for code in codes[offsets[line] : offsets[line + 1]]:
            kept[count] = code
            count += whitespace | (classes[code] != SPACE)
        kept_offsets[line + 1] = count
    return kept[:count].copy(), kept_offsets
