"""The plain text of a TMX segment. Formatting is dropped, and a break or tab leaves a space."""

import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lxml import etree

# These hold the markup of the translated document, or remarks, and no text.
_CODES = frozenset({"bpt", "ept", "it", "ph", "ut", "note", "prop"})
# What TMX, XLIFF, HTML, Word, OpenDocument and InDesign call breaks, tabs and blocks, in a `type` or as a tag.
_BREAK = (
    r"[lpc]b|br|cr|tab|nbsp|(?:line|page|column|soft|hard)?[-_ ]?(?:break|return)|new-?line|line-?feed"
    r"|p|para(?:graph)?|div|h[1-6r]|li|[uod]l|d[td]|t[drh]|table|blockquote|pre|(?:list-?)?item|cell|row"
)
_BREAK_TYPE = re.compile(rf"(?:x-(?:html-)?)?(?:{_BREAK})", re.IGNORECASE)
_BREAK_CODE = re.compile(
    rf"""
    </?(?:\w+:)?(?:{_BREAK})(?=[\s/>]|$)
    | <text:s[\s/>] | <Char\ (?:Tab|HardReturn|HardSpace)> | <:t>  # OpenDocument and FrameMaker
    | ^[^<]*\\(?:(?:tab|line|par|page|column|cell|row|emspace|enspace)(?![a-z])|~)  # RTF
    | ^(?:\s|\\[nrt])+$  # The character itself, or its escape in a program's string
    | <mq:ch\ val="(?:\s|\\[nrt])+"  # memoQ
    """,
    re.IGNORECASE | re.VERBOSE,
)


def local_name(element: "etree._Element") -> str:
    """The name without its namespace, in lower case. An entity has none."""
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def segment_text(segment: "etree._Element") -> str:
    return " ".join("".join(_pieces(segment)).split())


def _pieces(element: "etree._Element") -> Iterator[str]:
    yield element.text or ""
    for child in element:
        gap = " " if _separates_words(child) else ""
        yield gap
        if local_name(child) not in _CODES:
            yield from _pieces(child)
        yield gap + (child.tail or "")


def _separates_words(element: "etree._Element") -> bool:
    name = local_name(element)
    if any(map(_BREAK_TYPE.fullmatch, (name, element.get("type", ""), element.get("ctype", "")))):
        return True
    # memoQ quotes the document's markup inside a tag of its own, so it is escaped once more.
    code = html.unescape(element.text or "") if name in _CODES else ""
    return any(map(_BREAK_CODE.search, (code, element.get("equiv-text", ""))))
