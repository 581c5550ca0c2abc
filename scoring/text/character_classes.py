"""What each tokeniser makes of each code point, as a table for the splitting kernels."""

import string
import sys
from functools import cache

import numpy as np
from numpy.typing import NDArray

from scoring.text.kernels.splitting import DASH, DIGIT, LETTER, MARK, SPACE, SYMBOL

_CODE_POINTS = sys.maxunicode + 1
_SPACES = [code for code in range(0x3001) if chr(code).isspace()]
# What sacreBLEU's `zh` sets apart, ends included. The first range is how it reads one meant for U+20000 onwards.
_CHINESE = (
    (0x2001, 0x2A6D),
    (0x2E80, 0x2FDF),
    (0x2FF0, 0x303F),
    (0x3100, 0x312F),
    (0x31A0, 0x31EF),
    (0x3200, 0x4DB5),
    (0x4E00, 0x9FBB),
    (0xF900, 0xFA2D),
    (0xFA30, 0xFA6A),
    (0xFA70, 0xFAD9),
    (0xFE10, 0xFE1F),
    (0xFE30, 0xFE4F),
    (0xFF00, 0xFFEF),
)


@cache
def character_classes(rules: str) -> NDArray[np.uint8]:
    """The table for `13a`, `zh`, `intl`, `char`, `chrf` (ASCII punctuation), `ascii` (ROUGE's) or `none`."""
    if rules == "ascii":
        classes = np.full(_CODE_POINTS, SPACE, np.uint8)
        classes[list((string.ascii_letters + string.digits).encode())] = LETTER
        return classes
    classes = np.full(_CODE_POINTS, SYMBOL if rules == "char" else LETTER, np.uint8)
    if rules in ("13a", "zh", "chrf"):
        classes[list(string.punctuation.encode())] = SYMBOL
    if rules in ("13a", "zh"):
        for characters, kind in ((string.digits, DIGIT), (".,", MARK), ("-", DASH), ("'", LETTER)):
            classes[list(characters.encode())] = kind
    if rules == "zh":
        for first, last in _CHINESE:
            classes[first : last + 1] = SYMBOL
    if rules == "intl":
        _mark_unicode_categories(classes)
    classes[_SPACES] = SPACE
    return classes


@cache
def letters_and_digits() -> NDArray[np.bool_]:
    """`str.isalnum` of every code point."""
    return np.char.isalnum(np.arange(_CODE_POINTS, dtype=np.uint32).view("U1"))


@cache
def punctuation(*, in_all_scripts: bool) -> NDArray[np.bool_]:
    """Whether each code point is ASCII punctuation, or else a mark of any script."""
    marks = character_classes("chrf") == SYMBOL
    return marks | (character_classes("intl") == MARK) if in_all_scripts else marks


def _mark_unicode_categories(classes: NDArray[np.uint8]) -> None:
    # sacreBLEU asks `regex`, which knows a newer Unicode than `unicodedata` does.
    import regex

    everything = np.arange(_CODE_POINTS, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    for pattern, kind in ((r"\p{N}+", DIGIT), (r"\p{P}+", MARK), (r"\p{S}+", SYMBOL)):
        for run in regex.finditer(pattern, everything):
            classes[run.start() : run.end()] = kind
