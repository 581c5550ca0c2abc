"""What the partials of the correction kinds draw."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from django import template
from django.utils.safestring import SafeString

from evalhub.analysis.examples import ExampleRow
from evalhub.kinds.correction.marked_edits import mark_edits
from evalhub.presentation.highlights import highlight
from scoring import registry
from scoring.correction.edits import Edit
from scoring.correction.kind import Correction
from scoring.correction.lines import task_of
from scoring.correction.text import input_words
from scoring.data import Span

register = template.Library()
register.filter(mark_edits)


@register.filter
def marked_input(row: ExampleRow) -> SafeString:
    kind, source = registry.get_kind(task_of(row.example)), row.example.sources[0]
    assert isinstance(kind, Correction)
    edits = kind.input_errors(source, row.references[0][1] if row.references else None)
    return mark_edits(source, [replace(edit, outcome="error", note="An error of the input.") for edit in edits])


@register.filter
def tally(edits: Sequence[Edit]) -> dict[str, int]:
    return dict(Counter(edit.outcome for edit in edits))


@register.filter
def flagged(source: str, flags: str) -> SafeString:
    """The words that a detector flagged, with no regard to the gold."""
    pairs = zip(input_words(source), flags.split(), strict=False)
    return highlight(source, [Span(*bounds, "flagged") for bounds, flag in pairs if flag == "1"])
