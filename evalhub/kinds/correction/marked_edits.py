"""Text with a corrector's edits, as HTML whose text content is exactly the text. The stylesheet draws the spaces."""

import re
from collections.abc import Iterable

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from evalhub.presentation.highlights import highlight
from scoring.correction.edits import FIXED, INTRODUCED, MISSED, Edit
from scoring.data import Span

_TITLES = {FIXED: "Fixed. ", MISSED: "Missed. ", INTRODUCED: "Wrongly introduced. "}


def mark_edits(text: str, edits: Iterable[Edit]) -> SafeString:
    pieces, position = [], 0
    for edit in edits:
        inner = text[edit.start : edit.end]
        shape = "" if inner else " no-space" if edit.of_space else " no-word"
        spaces = [Span(*space.span(), "space") for space in re.finditer(r"\s+", inner)]
        marked = format_html(
            '<span class="edit is-{}{}" title="{}">{}</span>',
            edit.outcome,
            shape,
            _TITLES.get(edit.outcome, "") + edit.note,
            highlight(inner, spaces),
        )
        pieces += [highlight(text[position : edit.start], ()), marked]
        position = edit.end
    return format_html_join("", "{}", zip([*pieces, highlight(text[position:], ())]))
