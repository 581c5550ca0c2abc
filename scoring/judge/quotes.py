"""Places the errors that a judge quotes. Models quote a text better than they count its characters."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from scoring.human.ratings import ErrorSpan
from scoring.human.weights import fold

# The key in a span's details for the words that the judge quoted.
QUOTE = "quote"
MAX_ERRORS = 50
_MAX_QUOTE, _MAX_NAME = 500, 80
_OMISSION = re.compile("omission|omitted|missing")


def locate(quote: str, text: str) -> tuple[int, int] | None:
    """The one place of `quote` in `text`, in code points. `None` if it is absent or ambiguous.

    Where it is not there letter for letter, its spaces and its Unicode form may differ.
    """
    if not (quote := quote.strip()):
        return None
    if (start := text.find(quote)) >= 0:
        return (start, start + len(quote)) if text.find(quote, start + 1) < 0 else None
    if len(quote) > 3 * len(text):
        return None
    forms = {quote, unicodedata.normalize("NFC", quote), unicodedata.normalize("NFD", quote)}
    pattern = re.compile("|".join(r"\s+".join(map(re.escape, form.split())) for form in sorted(forms)))
    found = pattern.search(text)
    return found.span() if found and not pattern.search(text, found.start() + 1) else None


def error_spans(errors: object, text: str, classes: Sequence[str] = ()) -> tuple[ErrorSpan, ...]:
    """Of a reply's `errors`, whatever shape they have. An error that is listed twice counts once."""
    listed = [each for each in errors if isinstance(each, Mapping)] if isinstance(errors, list) else []
    spans = [error_span(each, text, classes) for each in listed[:MAX_ERRORS]]
    return tuple(dict.fromkeys(span for span in spans if span.classes or span.details))


def error_span(error: Mapping[str, Any], text: str, classes: Sequence[str] = ()) -> ErrorSpan:
    """Of `{"text", "class", "severity"}`. A quote that has no one place marks nothing, and stays as the comment."""
    quote = error["text"] if isinstance(error.get("text"), str) else ""
    start, end = locate(quote, text) or (None, None)
    path, kept = _spelt_as(bounded(error.get("class"), _MAX_NAME), classes), bounded(quote, _MAX_QUOTE)
    return ErrorSpan(
        classes=(path,) if path else (),
        severity=bounded(error.get("severity"), _MAX_NAME).lower(),
        start=start,
        end=end,
        missing=not kept and bool(_OMISSION.search(path.lower())),
        comment=kept if start is None else "",
        details={QUOTE: kept} if kept else {},
    )


def bounded(value: object, limit: int) -> str:
    """A text from a reply, fit to be stored. JSON can spell half a surrogate pair, which UTF-8 cannot."""
    text = value.strip() if isinstance(value, str) else ""
    return (text if len(text) <= limit else f"{text[: limit - 1]}…").encode(errors="replace").decode()


def _spelt_as(name: str, classes: Sequence[str]) -> str:
    """The path that `name` spells, or is the last part of. Another name stays as it is."""
    known = {fold(path).rpartition("/")[2]: path for path in classes} | {fold(path): path for path in classes}
    return known.get(fold(name), name)
