"""Places the errors that a model such as XCOMET marks."""

from collections.abc import Mapping
from typing import Any
from unicodedata import normalize

from scoring.human.ratings import ErrorSpan
from scoring.judge.quotes import bounded, locate

_UNKNOWN_SUBWORD = "<unk>"
_MAX_SEVERITY = 80


def error_spans(errors: object, text: str) -> tuple[ErrorSpan, ...]:
    """Of a row's `errors` on the output `text`. They have no class, so one that has no place there is dropped."""
    listed = [each for each in errors if isinstance(each, Mapping)] if isinstance(errors, list) else []
    return tuple(
        ErrorSpan(severity=bounded(error.get("severity"), _MAX_SEVERITY).lower(), start=place[0], end=place[1])
        for error in listed
        if (place := _place(error, text))
    )


def _place(error: Mapping[str, Any], text: str) -> tuple[int, int] | None:
    """Its offsets count from the stripped line, and may take in a space or a character that its text lacks."""
    start, end, line = error.get("start"), error.get("end"), text.lstrip()
    quote = str(error.get("text") or "").replace("<s>", "").replace("</s>", "")
    if isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(line):
        marked = line[start:end]
        if marked.strip() and (_UNKNOWN_SUBWORD in quote or _as_decoded(quote) in _as_decoded(marked)):
            first = len(text) - len(line) + end - len(marked.lstrip())
            return first, first + len(marked.strip())
    return locate(quote, text)


def _as_decoded(text: str) -> str:
    """The quote is put together from subwords, which keep neither spacing nor ligatures nor invisible characters."""
    return "".join(filter(str.isprintable, normalize("NFKC", text))).replace(" ", "")
