"""Prompts and answers as HTML: their turns and their code. As in `highlights`, every character stays in its place."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from evalhub.presentation.highlights import highlight
from evalhub.presentation.markdown import MarkdownRenderer
from scoring.data import Span

_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})([^\r\n]*)", re.MULTILINE)
_INDENTED = re.compile(r" {4}|\t")
_LIST_ITEM = re.compile(r"[ \t]*+(?:[-*+•]|\d+[.)]) ")
_DEFINITION = re.compile(r"\s*+(?:def|class|function) \w+[(:]")
# A single line needs more than a leading number, since "1. Januar" is no list.
_MARKUP = re.compile(r"[\n*`]")
_FORMATTING = re.compile(r'<(?:strong|em|code|li|table|blockquote|a href|p class="title)')
_TURN = '<{tag} class="turn" data-role="{role}"><span class="turn-role">{name}</span>{words}</{tag}>'


def as_stored(text: str, spans: Sequence[Span] = (), turns: Sequence[Span] = ()) -> SafeString:
    """The text of this HTML is `text`, so it can be labelled. A conversation has no `spans`."""
    if not turns:
        return _with_code(text, spans)
    return _as_turns(text, turns, "span", lambda words: format_html('<span dir="auto">{}</span>', _with_code(words)))


def as_markdown(text: str, renderer: MarkdownRenderer, turns: Sequence[Span] = ()) -> SafeString:
    """Its characters are not those of `text`, so it must never be offered for labelling."""

    def draw(words: str) -> SafeString:
        if _is_program(words):
            return format_html('<div class="markdown"><pre tabindex="0"><code>{}</code></pre></div>', words)
        if (html := renderer.render(words)) is not None:
            return format_html('<div class="markdown" dir="auto">{}</div>', html)
        return format_html(
            '<div><p class="help">{}</p><p class="text" dir="auto">{}</p></div>',
            "Shown as stored, because the text or this page is too long or too intricate to format.",
            highlight(words, ()),
        )

    return _as_turns(text, turns, "div", draw) if turns else draw(text)


def if_formatted(text: str, turns: Sequence[Span] = ()) -> SafeString:
    """`as_markdown`, or nothing for a text that Markdown would leave as it is."""
    html = as_markdown(text, MarkdownRenderer(), turns) if _MARKUP.search(text) else ""
    return mark_safe(html if _FORMATTING.search(html) else "")


def _as_turns(text: str, turns: Sequence[Span], tag: str, draw: Callable[[str], SafeString]) -> SafeString:
    pieces, position = [], 0
    for turn in turns:
        # Before its words stand the line breaks after the last turn, and its role.
        name = highlight(text[position : turn.start], ())
        pieces.append(format_html(_TURN, tag=tag, role=turn.role, name=name, words=draw(text[turn.start : turn.end])))
        position = turn.end
    return mark_safe("".join([*pieces, highlight(text[position:], ())]))


def _with_code(text: str, spans: Sequence[Span] = ()) -> SafeString:
    if "\n" not in text:
        return highlight(text, spans)
    pieces, position = [], 0
    for start, end in _code(text):
        pieces.append(_stretch(text, position, start, spans))
        pieces.append(format_html('<code class="code" dir="ltr">{}</code>', _stretch(text, start, end, spans)))
        position = end
    return mark_safe("".join([*pieces, _stretch(text, position, len(text), spans)]))


def _stretch(text: str, start: int, end: int, spans: Sequence[Span]) -> SafeString:
    first = bisect_right(spans, start, key=lambda span: span.end)
    last = bisect_right(spans, end - 1, key=lambda span: span.start)
    cut = (Span(max(span.start, start) - start, min(span.end, end) - start, span.role) for span in spans[first:last])
    return highlight(text[start:end], cut if start < end else ())


def _code(text: str) -> list[tuple[int, int]]:
    """Where fixed-width type belongs: between fences, or in all of a text that is indented like a program."""
    return [(0, len(text))] if _is_program(text) else list(_fenced(text))


def _is_program(text: str) -> bool:
    """Whether it is code without fences. The lines under the items of a list are indented too, but are prose."""
    lines = [line for line in text.splitlines() if line.strip()]
    if any(_fenced(text)) or any(_LIST_ITEM.match(line) for line in lines if not _INDENTED.match(line)):
        return False
    indented = sum(bool(_INDENTED.match(line)) and not _LIST_ITEM.match(line) for line in lines)
    return indented >= (1 if _DEFINITION.match(text) else max(2, len(lines) / 2))


def _fenced(text: str) -> Iterator[tuple[int, int]]:
    opening = None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = None if fence[1][0] in fence[2] else fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            yield opening.start(), fence.end()
            opening = None
    if opening:
        yield opening.start(), len(text)
