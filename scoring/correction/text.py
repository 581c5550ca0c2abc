"""Text as every correction metric sees it. A character is a grapheme cluster."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from scoring.unicode_patterns import compiled

Form = Literal["NFC", "NFD", "NFKC", "NFKD"]
Bounds = tuple[int, int]

_CLUSTER = r"\X"
_OUTER_SPACE = r"\A\p{White_Space}+|\p{White_Space}+\Z"
_MAY_JOIN = r"[^\p{GCB=Other}\p{GCB=LV}\p{GCB=LVT}]"


def _is_plain(text: str) -> bool:
    """Whether each code point is a character, and `str.split` finds exactly the spaces."""
    return text.isprintable() if text.isascii() else not compiled(_MAY_JOIN).search(text)


def characters(text: str) -> Sequence[str]:
    return text if _is_plain(text) else compiled(_CLUSTER).findall(text)


def clean(text: str) -> str:
    """Remove the spaces at the ends, and replace each other run of them with one U+0020."""
    return " ".join(text.split()) if _is_plain(text) else "".join(piece for piece, _ in _cleaned(text))


def normalise(text: str, form: Form) -> str:
    """Normalise each character on its own, so that neighbours never fuse."""
    if unicodedata.is_normalized(form, text):
        return text
    return "".join(unicodedata.normalize(form, character) for character in characters(text))


def prepare(text: str, lowercase: bool = False) -> str:
    text = text.lower() if lowercase else text
    # Most lines need nothing, and printable text has no space but U+0020.
    is_clean = text.isprintable() and "  " not in text and text.strip() == text
    if is_clean and (text.isascii() or (_is_plain(text) and unicodedata.is_normalized("NFKC", text))):
        return text
    return normalise(clean(text), "NFKC")


def words(text: str) -> list[str]:
    return [word for word in text.split(" ") if word]


def word_bounds(text: str) -> list[Bounds]:
    return [match.span() for match in re.finditer(r"[^ ]+", text)]


def input_words(text: str) -> list[Bounds]:
    """Where the words of `clean(text)` are in `text`."""
    runs = groupby(_cleaned(text), lambda piece: piece[0] == " ")
    found = ([bounds for _, bounds in run] for is_space, run in runs if not is_space)
    return [(word[0][0], word[-1][1]) for word in found]


def origins(text: str, lowercase: bool = False) -> list[Bounds]:
    """For each code point of `prepare(text)`, the stretch of `text` that it comes from."""
    cleaned = [bounds for piece, bounds in _cleaned(text) for _ in (piece.lower() if lowercase else piece)]
    found, at = [], 0
    for character in characters(clean(text.lower() if lowercase else text)):
        bounds = cleaned[at][0], cleaned[at + len(character) - 1][1]
        found += [bounds] * len(unicodedata.normalize("NFKC", character))
        at += len(character)
    return found


def _cleaned(text: str) -> Iterator[tuple[str, Bounds]]:
    last_end = None
    for match in compiled(_CLUSTER).finditer(text):
        if trimmed := compiled(_OUTER_SPACE).sub("", match[0]):
            if last_end is not None and last_end < match.start():
                yield " ", (last_end, match.start())
            yield trimmed, match.span()
            last_end = match.end()
