"""The tokens that matching and highlighting compare: words, numbers, `%` and currency signs, without case."""

import re
import string
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from scoring.unicode_patterns import compiled

Words = tuple[str, ...]

_STOP = """a an the and or but of in on at to for from by with as that this these those which who there it its he she
they we i you him her them us me his their our my your be is am are was were been being has have had do does did
s n t not"""
STOP = frozenset(_STOP.split())

_ESCAPES = ("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-")
_ESCAPE = re.compile("|".join(_ESCAPES), re.IGNORECASE | re.ASCII)
_LETTER = r"[\p{L}\p{N}\p{M}]"
_TOKEN = (
    rf"(?<!{_LETTER})[cC][aA][nN](?=[nN][oO][tT](?!{_LETTER}))"
    rf"|{_LETTER}+?(?=[nN]['’][tT](?!{_LETTER}))"
    rf"|{_LETTER}+|[%\p{{Sc}}]"
)
_SPACE = r"\p{Zs}"
_PUNCTUATION = rf"[{re.escape(string.punctuation)}\p{{P}}]"


class Token(NamedTuple):
    value: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    return [Token(_fold(match[0]), *match.span()) for match in compiled(_TOKEN).finditer(_blank_escapes(text))]


@lru_cache(maxsize=2**15)
def words(text: str) -> Words:
    """The values of `tokenize(text)`."""
    if text.isascii():
        return tuple(compiled(_TOKEN).findall(_blank_escapes(text).lower()))
    return tuple(token.value for token in tokenize(text))


def has_word(text: str) -> bool:
    return text[:1].isalnum() or compiled(_TOKEN).search(_blank_escapes(text)) is not None


def plain_spaces(text: str) -> str:
    """Replace each no-break, thin or other space with U+0020."""
    return text if text.isascii() else compiled(_SPACE).sub(" ", text)


def plain(text: str) -> str:
    """One spelling for texts that differ only in their kind of space or in their Unicode form."""
    return unicodedata.normalize("NFC", plain_spaces(text))


def benchmark_key(sentence: str) -> str:
    """The key by which the CaRB and OIE2016 scorers identify a sentence. They know only ASCII's punctuation."""
    key = plain(sentence).replace(" ", "")
    for escape in _ESCAPES:
        key = key.replace(escape, "")
    return compiled(_PUNCTUATION).sub("", key)


def _blank_escapes(text: str) -> str:
    return _ESCAPE.sub("     ", text)


def _fold(token: str) -> str:
    return unicodedata.normalize("NFKC", token).casefold()
