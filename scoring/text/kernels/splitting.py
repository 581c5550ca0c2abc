"""Cuts lines into tokens. Line i is `codes[offsets[i]:offsets[i + 1]]`, and `classes` has the class of each code point.

Words are spelt in UTF-8, end to end. Word w is `letters[bounds[w]:bounds[w + 1]]`, and offsets divide the words into
lines. `letters` ends with `PADDING` spare bytes, so that a word can be read eight bytes at a time.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from scoring.execution.compiling import kernel

Codes = NDArray[np.uint32]
Letters = NDArray[np.uint8]
Classes = NDArray[np.uint8]
Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

PADDING = 16

LETTER = 0  # whatever simply continues a word
DIGIT = 1
SPACE = 2
SYMBOL = 3  # always a word of its own
MARK = 4  # a word of its own, except inside a number
DASH = 5  # a word of its own after a digit
NOTHING = 6  # beyond the ends of a line


@kernel
def find_words(codes: Codes, offsets: Indices, classes: Classes, edge: int) -> tuple[Letters, Indices, Indices]:
    """The words of the mteval family of tokenisers. The two ends of a line count as characters of class `edge`."""
    letters, bounds = np.empty(4 * len(codes) + PADDING, np.uint8), np.empty(len(codes) + 2, np.int64)
    word_offsets = np.zeros(len(offsets), np.int64)
    bounds[0] = size = 0
    # The place in `bounds` for the end of the word that is being spelt.
    word = 1
    for line in range(len(offsets) - 1):
        start, stop = offsets[line], offsets[line + 1]
        position, in_word, paired = start, 0, False
        while True:
            # ASCII letters, digits and spaces have a loop of their own, since they are most of most texts.
            while position < stop:
                code = codes[np.uint64(position)]
                current: Any = np.int64(classes[code])
                if (code >= 0x80) | (current > SPACE):
                    break
                # Where a word ends cannot be predicted. So a space is written too, to save a branch, but not counted.
                letters[np.uint64(size)], bounds[np.uint64(word)] = code, size
                is_space = current >> 1  # of the classes up to SPACE, only that has this bit
                word += in_word & is_space
                in_word = is_space ^ 1
                size += in_word
                position += 1
            bounds[np.uint64(word)] = size
            if position == stop:
                break
            code = codes[np.uint64(position)]
            current = np.int64(classes[code])
            stands_apart = current >= SPACE
            if current > SYMBOL:
                before = classes[codes[position - 1]] if position > start else edge
                after = classes[codes[position + 1]] if position + 1 < stop else edge
                # mteval matches (non-digit, mark) pairs without overlap, so in a run every other mark is paired.
                paired = current == MARK and _is_non_digit(before) and not (before == MARK and paired)
                stands_apart = paired or _is_non_digit(after) if current == MARK else before == DIGIT
            word += in_word & stands_apart
            in_word = 1 - stands_apart
            if current != SPACE:
                size = _spell(code, letters, size)
                bounds[np.uint64(word)] = size
                word += stands_apart
            position += 1
        word += in_word
        word_offsets[line + 1] = word - 1
    return letters[: size + PADDING].copy(), bounds[:word].copy(), word_offsets


@register_jitable
def _is_non_digit(neighbour: int) -> bool:
    return neighbour != DIGIT and neighbour != NOTHING


@register_jitable(forceinline=True)
def _spell(code: int, letters: Letters, size: int) -> int:
    """Append a code point in UTF-8, even a lone surrogate. Returns the new size."""
    following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
    letters[np.uint64(size)] = (0xF0E0C000 >> 8 * following) | (code >> 6 * following)
    # All three are written, to save a branch. The next code point overwrites those that are not needed.
    rest = np.int64(code) << 6 * (3 - following)
    for place in range(1, 4):
        letters[np.uint64(size + place)] = 0x80 | (rest >> 6 * (3 - place)) & 0x3F
    return size + 1 + following


@kernel
def lines_with(codes: Codes, offsets: Indices, one: int, other: int, third: int) -> Indices:
    """The lines that have any of three code points."""
    found, count = np.empty(len(offsets), np.int64), 0
    for line in range(len(offsets) - 1):
        marks = False
        for position in range(np.uint64(offsets[line]), np.uint64(offsets[line + 1])):
            code = codes[position]
            marks |= (code == np.uint32(one)) | (code == np.uint32(other)) | (code == np.uint32(third))
        found[count] = line
        count += marks
    return found[:count]


@kernel
def detach_symbols(letters: Letters, bounds: Indices, offsets: Indices, classes: Classes) -> tuple[Indices, Indices]:
    """chrF++'s words: each word loses one ASCII symbol, from its end or else from its start."""
    finer, word_offsets = np.empty(2 * len(bounds), np.int64), np.zeros(len(offsets), np.int64)
    finer[0] = count = 0
    for line in range(len(offsets) - 1):
        for word in range(np.uint64(offsets[line]), np.uint64(offsets[line + 1])):
            start, end = bounds[word], bounds[word + np.uint64(1)]
            first, last = classes[letters[np.uint64(start)]], classes[letters[np.uint64(end - 1)]]
            cut = max(start + ((first == SYMBOL) & (last != SYMBOL)), (end - 1) * (last == SYMBOL))
            finer[np.uint64(count + 1)] = cut
            count += 1 + (cut > start)
            finer[np.uint64(count)] = end
        word_offsets[line + 1] = count
    return finer[: count + 1].copy(), word_offsets


@kernel
def keep_words(letters: Letters, bounds: Indices, offsets: Indices, wanted: Flags) -> tuple[Indices, Indices]:
    """Keep only the words that hold a `wanted` code point. They move up in `letters`, and get new bounds."""
    kept, word_offsets = np.zeros(len(bounds), np.int64), np.zeros(len(offsets), np.int64)
    count = 0
    for line in range(len(offsets) - 1):
        for word in range(offsets[line], offsets[line + 1]):
            start, end = bounds[word], bounds[word + 1]
            if _holds(letters, start, end, wanted):
                for place in range(end - start):
                    letters[np.uint64(kept[count] + place)] = letters[np.uint64(start + place)]
                kept[count + 1] = kept[count] + end - start
                count += 1
        word_offsets[line + 1] = count
    return kept[: count + 1], word_offsets


@register_jitable(forceinline=True)
def _holds(letters: Letters, start: int, end: int, wanted: Flags) -> bool:
    while start < end:
        code: Any = np.int64(letters[start])
        following = (code >= 0xC0) + (code >= 0xE0) + (code >= 0xF0)
        code &= 0x7F >> following
        for place in range(following):
            code = code << 6 | letters[start + 1 + place] & 0x3F
        if wanted[code]:
            return True
        start += 1 + following
    return False


@kernel
def keep_characters(codes: Codes, offsets: Indices, classes: Classes, whitespace: bool) -> tuple[Codes, Indices]:
    """The lines again, without their spaces unless `whitespace`."""
    kept = np.empty(len(codes), np.uint32)
    kept_offsets = np.zeros(len(offsets), np.int64)
    count = 0
    for line in range(len(offsets) - 1):
        for position in range(np.uint64(offsets[line]), np.uint64(offsets[line + 1])):
            code = codes[position]
            kept[np.uint64(count)] = code
            count += whitespace | (classes[code] != SPACE)
        kept_offsets[line + 1] = count
    return kept[:count], kept_offsets
