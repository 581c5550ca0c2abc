"""Prompts and answers on a page: folded, as Markdown, or with their choices."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django import template
from django.http import HttpRequest, QueryDict
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from evalhub.analysis.comparison import Diff
from evalhub.analysis.examples import ExampleRow
from evalhub.benchmarks.search_text import fold as fold_case
from evalhub.presentation import choices, long_texts
from evalhub.presentation.markdown import MarkdownRenderer
from scoring.data import CHOICES, Example, Span
from scoring.formats.messages import turns_of
from scoring.text.alternatives import written_for

register = template.Library()

# A text within both limits is a few lines on any screen. For the others, static/js/folding.js measures.
_SHORT_CHARACTERS = 300
_SHORT_LINES = 5
# One paragraph, such as a translation, is compared whole, however narrow its column is.
_PARAGRAPH_CHARACTERS = 1200
# Outputs of this length stay in one row, since the second row would be out of sight of the first.
_LONG_CHARACTERS = 700
_OPENING_CHARACTERS = 200
_ENDING_CHARACTERS = 45


@register.filter
def turns(example: Example, source: int) -> list[Span]:
    return turns_of(example) if source == 0 else []


@register.filter
def wants_markdown(request: HttpRequest) -> bool:
    """Asked for every text of a page, and a template is slow to look up a parameter that is absent."""
    return bool(request.GET.get("markdown"))


@register.simple_tag
def as_stored(text: str, spans: Sequence[Span] = (), turns: Sequence[Span] = ()) -> SafeString:
    return long_texts.as_stored(text, spans or (), turns or ())


@register.simple_tag(takes_context=True)
def as_markdown(context: template.RequestContext, text: str, turns: Sequence[Span] = ()) -> SafeString:
    renderer = vars(context.request).setdefault("markdown_renderer", MarkdownRenderer())
    return long_texts.as_markdown(text, renderer, turns or ())


@register.simple_tag
def if_formatted(text: str, turns: Sequence[Span] = ()) -> SafeString:
    return long_texts.if_formatted(text, turns or ())


@register.simple_block_tag(takes_context=True)
def fold(context: template.RequestContext, content: SafeString, text: str, is_prompt: bool = False) -> SafeString:
    """Folds `content`, which draws `text`. A prompt of several lines keeps its end in view, where the question is."""
    params = context.request.GET
    longest = _SHORT_CHARACTERS if "\n" in text.strip() else _PARAGRAPH_CHARACTERS
    if params.get("unfold") or (len(text) <= longest and text.count("\n") < _SHORT_LINES):
        return content
    lines = [line.strip() for line in text.splitlines() if any(map(str.isalnum, line))]
    found = {"content": content, "has_hit": _has_hit(text, params)}
    if len(lines) > 1:
        found |= {"to_end": is_prompt, "glimpse": lines[0][:_OPENING_CHARACTERS] if is_prompt else _ending(lines[-1])}
    return render_to_string("analysis/texts/fold.html", found)


def _ending(line: str) -> str:
    """Reasoning ends with its answer."""
    end = line[-_ENDING_CHARACTERS:]
    return "… " + (end if end == line else end.split(maxsplit=1)[-1])


def _has_hit(text: str, params: QueryDict) -> bool:
    """Spaces are ignored, since an n-gram has them between all its tokens."""
    ngrams = (value.rpartition(":")[2] for name in ("ngram", "gained") for value in params.getlist(name))
    sought = [fold_case(each).replace(" ", "") for each in (params.get("q", ""), *ngrams) if each.strip()]
    squeezed = fold_case(text).replace(" ", "") if sought else ""
    return any(each in squeezed for each in sought)


@register.simple_tag
def choices_of(example: Example, references: Sequence[str]) -> list[choices.Choice]:
    return choices.choices_of(example.facts, references)


@register.filter
def answered(found: Sequence[choices.Choice], data: Mapping[str, Any]) -> list[choices.Choice]:
    return choices.answered(found, data)


@register.filter
def is_choice(example: Example, reference: str) -> bool:
    return bool(reference.strip()) and reference.strip() in (each.strip() for each in example.facts.get(CHOICES, ()))


@register.filter
def alternatives(example: Example) -> list[str]:
    return written_for(example, example.references)


@register.filter
def has_long_outputs(row: ExampleRow) -> bool:
    """Whether there are several, and at least half of them are long."""
    texts = [output.prediction.text for output in row.outputs]
    long = sum(len(text) > _LONG_CHARACTERS or text.count("\n") > _SHORT_LINES for text in texts)
    return len(texts) > 1 and 2 * long >= len(texts)


@register.filter
def has_marked_words(rows: Iterable[ExampleRow]) -> bool:
    return any(output.alignment for row in rows for output in row.outputs)


@register.filter
def has_changed_words(diffs: Iterable[Diff]) -> bool:
    return any(diff.has_marks for diff in diffs)
