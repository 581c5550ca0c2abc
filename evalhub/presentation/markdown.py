"""A model's Markdown as HTML that runs nothing and loads nothing, in bounded time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from time import thread_time
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

MOST_CHARACTERS = 100_000
_SECONDS_PER_TEXT = 0.5
_SECONDS_PER_PAGE = 3.0
# A table's short rows are filled up with cells, so a small text can ask for a huge page.
_MOST_GROWTH = 50
# Any other address would run a script, open a program, or lead to a page of this site.
_LINKABLE = re.compile(r"https?://|mailto:", re.IGNORECASE)
# Markdown would take their stars, underscores and backslashes for its own, and show 3*12*2 as 3122.
_VERBATIM = re.compile(
    r"""
    \\\( [^`]{1,1000}? \\\) | \\\[ [^`]{1,1000}? \\\] | \$\$ [^`]{1,1000}? \$\$
    | \$ (?=\S) [^$`\n]+ (?<=\S) \$ (?![\w*])
    | (?<=[\w)\]]) (?: \*(?=[\w(]) | \*\*(?=\d) )
    | __[a-z]+__
    """,
    re.VERBOSE | re.ASCII,
)
# A formula on lines of its own. One of them may look like an item of a list, or like the line under a heading.
_DISPLAYED = re.compile(r"(?:\$\$|\\\[) *\n(?:[^\n`]++\n){1,100}? *(?:\$\$|\\\]) *$", re.MULTILINE)
_LINK = '<a href="{0}" title="{0}" target="_blank" rel="noopener noreferrer nofollow">'


class _TooIntricateError(Exception):
    pass


@dataclass
class MarkdownRenderer:
    """One for each page, whose texts share its processor time."""

    seconds_left: float = _SECONDS_PER_PAGE

    def render(self, text: str) -> SafeString | None:
        """`None` if the text is too long or too intricate for the time that is left."""
        if len(text) > MOST_CHARACTERS or self.seconds_left <= 0:
            return None
        started = thread_time()
        try:
            html = _parser().render(text, {"deadline": started + min(_SECONDS_PER_TEXT, self.seconds_left)})
        except _TooIntricateError:
            return None
        finally:
            self.seconds_left -= thread_time() - started
        if len(html) > _MOST_GROWTH * len(text):
            return None
        # Code scrolls sideways, also by keyboard, since a wrapped line would look wrongly indented.
        return mark_safe(html.replace("<pre>", '<pre tabindex="0">'))


@cache
def _parser() -> MarkdownIt:
    # Line breaks are kept, as in a chat. Definitions of links stay text, since they would vanish from the answer.
    parser = MarkdownIt("js-default", {"html": False, "breaks": True}).disable("reference")
    parser.validateLink = lambda url: bool(_LINKABLE.match(url))  # type: ignore[method-assign]
    parser.block.ruler.before("table", "watch", _watch_block)
    parser.block.ruler.before("fence", "formula", _formula, {"alt": ["paragraph"]})
    parser.inline.ruler.before("text", "watch", _watch)
    parser.inline.ruler.before("text", "verbatim", _verbatim)
    for rule in (link_open, image, heading_open, heading_close, table_open, table_close):
        parser.add_render_rule(rule.__name__, rule)
    return parser


def _watch(state: Any, *_: Any) -> bool:
    """A rule that never matches. The parser tries it first at every step."""
    if thread_time() > state.env["deadline"]:
        raise _TooIntricateError
    return False


def _watch_block(state: Any, *_: Any) -> bool:
    # The parser silently drops what is nested deeper than its limit.
    if state.level >= state.md.options.maxNesting - 2:
        raise _TooIntricateError
    return _watch(state)


def _verbatim(state: Any, silent: bool) -> bool:
    if not (found := _VERBATIM.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _formula(state: Any, first: int, end: int, silent: bool) -> bool:
    found = _DISPLAYED.match(state.src, state.bMarks[first] + state.tShift[first], state.eMarks[end - 1])
    if found and not silent:
        state.line = first + found[0].count("\n") + 1
        state.push("code_block", "code", 0).content = state.getLines(first, state.line, state.blkIndent, True)
    return bool(found)


def link_open(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    href = tokens[at].attrGet("href")
    return format_html(_LINK, href) if href else "<a>"


def image(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    token = tokens[at]
    return format_html('<span class="image">Image: {} ({})</span>', token.content, token.attrGet("src"))


def heading_open(renderer: Any, tokens: Sequence[Token], at: int, *_: Any) -> str:
    """An answer's headings are no part of the page's outline."""
    return f'<p class="title {tokens[at].tag}">'


def heading_close(*_: Any) -> str:
    return "</p>\n"


def table_open(*_: Any) -> str:
    return '<div class="scrolls" tabindex="0" role="group" aria-label="Table"><table>\n'


def table_close(*_: Any) -> str:
    return "</table></div>\n"
