"""What the partials of interactive translation draw."""

from collections.abc import Sequence

from django import template

from evalhub.analysis.selection import Selection
from evalhub.kinds.interactive.filters import load_index
from scoring.data import Span
from scoring.interactive.events import Word

register = template.Library()


@register.filter
def misses(words: Sequence[Word]) -> list[Span]:
    return [Span(word.start, word.end, "unmatched") for word in words if not word.predicted]


@register.filter
def count_predicted(words: Sequence[Word]) -> int:
    return sum(word.predicted for word in words)


@register.filter
def count_unpaired(selection: Selection) -> int:
    return int((selection.mask & ~load_index(selection.eval_set).paired).sum())
