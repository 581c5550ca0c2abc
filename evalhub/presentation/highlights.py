"""Text with spans, as HTML with one character for each of the text's, so that offsets in the page stay true."""

from collections.abc import Iterable
from html import escape

from django.utils.safestring import SafeString, mark_safe

from scoring.data import Span


def as_drawn(text: str) -> str:
    """HTML cannot hold a NUL. A browser drops it from text, and puts this sign in its place in an attribute."""
    return text.replace("\0", "\N{REPLACEMENT CHARACTER}")


def highlight(text: str, spans: Iterable[Span]) -> SafeString:
    """`spans` are in order and do not overlap. Each becomes an inline element with the class `is-<role>`."""
    pieces: list[str] = []
    position = 0
    for span in spans:
        pieces.append(escape(text[position : span.start]))
        pieces.append(f'<span class="is-{escape(span.role)}">{escape(text[span.start : span.end])}</span>')
        position = span.end
    pieces.append(escape(text[position:]))
    # An HTML parser turns a literal CR into LF, and drops it before one.
    return mark_safe(as_drawn("".join(pieces)).replace("\r", "&#13;"))
