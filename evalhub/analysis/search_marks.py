"""Marks what a search has found, in HTML that is already drawn. Only elements are added, so offsets stay true."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from html import unescape
from itertools import accumulate

import regex
from django.utils.safestring import SafeString, mark_safe

from evalhub.benchmarks.search_text import fold
from evalhub.presentation.highlights import highlight

MARK = '<mark class="found">'
# The HTML is our own, in which any other angle bracket is escaped.
_TAG = re.compile(r"(<[^>]*>)")
_GRAPHEME = regex.compile(r"\X")


def matches(text: str, query: str) -> list[tuple[int, int]]:
    """Where `text` holds `query`, by the rules of the search. A letter is never parted from its accents."""
    sought = fold(query)
    if not sought or sought not in fold(text):
        return []
    letters = _GRAPHEME.findall(text)
    forms = {letter: fold(letter) or " " for letter in set(letters)}
    folded = [forms[letter] for letter in letters]
    starts, folded_starts = ([0, *accumulate(map(len, each))] for each in (letters, folded))
    found: list[tuple[int, int]] = []
    for match in re.finditer(" +".join(map(re.escape, sought.split())), "".join(folded)):
        start = starts[bisect_right(folded_starts, match.start()) - 1]
        end = starts[bisect_left(folded_starts, match.end())]
        if found and start <= found[-1][1]:
            start = found.pop()[0]
        found.append((start, end))
    return found


def mark_matches(html: SafeString, query: str, undrawn: str = "") -> SafeString:
    """A match that runs across elements is marked in each of them.

    `undrawn` has the signs that the stored text may hold and `html` does not show, such as Markdown's stars.
    """
    parts = _TAG.split(html)
    texts = [unescape(part) for part in parts[::2]]
    whole = "".join(texts)
    found = matches(whole, query) or matches(whole, query.translate(dict.fromkeys(map(ord, undrawn))))
    if not found:
        return html
    offsets = accumulate(map(len, texts), initial=0)
    parts[::2] = ["".join(_pieces(text, offset, found)) for text, offset in zip(texts, offsets, strict=False)]
    return mark_safe("".join(parts))


def _pieces(text: str, offset: int, found: list[tuple[int, int]]) -> Iterator[str]:
    """`text` begins at `offset` of the text in which `found` counts."""
    first = bisect_right(found, offset, key=lambda match: match[1])
    last = bisect_left(found, offset + len(text), key=lambda match: match[0])
    position = 0
    # A line break between two blocks of Markdown is no place for an element.
    for start, end in found[first:last] if text.strip("\n") else ():
        start, end = max(start - offset, 0), end - offset
        yield f"{highlight(text[position:start], ())}{MARK}{highlight(text[start:end], ())}</mark>"
        position = end
    yield highlight(text[position:], ())
