"""An assignment as its rater gets it. Nothing here may tell a blind rater whose output it is, or that it is a check."""

from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string
from django.utils.text import Truncator

from annotations.checking.checks import check_of
from annotations.models import AnnotationSession, Assignment
from annotations.rating.protocols.base import SHOW_REFERENCE
from annotations.rating.protocols.registry import protocol_of
from annotations.rating.suggestions import offer_suggestions
from annotations.rating.work import shown_outputs, stored_work
from annotations.sessions.access import shown_example
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.analysis.extensions import example_view, kind_template
from evalhub.benchmarks.media import media_urls
from evalhub.benchmarks.models import Prediction
from evalhub.presentation.sources import shown_media
from scoring.data import Example, Span
from scoring.text.alignment import telling_diff

# On each side, as far as the document reaches.
NEIGHBOURS = 8
# With more than this beside the outputs, an item is set in smaller type, so that it stays in view.
LONG_CHARACTERS = 300
TITLE_CHARACTERS = 30


@dataclass(frozen=True)
class Column:
    """An output, with what its system made of the examples around it."""

    title: str
    prediction: Prediction
    before: list[str]
    after: list[str]
    # From the other output of a pair.
    differences: list[Span]


def item_json(assignment: Assignment, tree: TaxonomyTree) -> dict[str, Any]:
    outputs = shown_outputs(assignment)
    context = item_context(assignment, outputs, named=not assignment.session.blind)
    is_prose = example_view(assignment.session.eval_set.task.kind).is_prose
    return {
        **work_json(assignment, context["example"], outputs, stored_work(assignment), tree),
        "title": title(f"Example {assignment.position + 1:,}", assignment.session, outputs),
        "html": render_to_string("annotations/rating/item.html", {**context, "offers_markdown": is_prose}),
    }


def work_json(
    assignment: Assignment, example: Example, outputs: list[Prediction], stored: dict[str, Any], tree: TaxonomyTree
) -> dict[str, Any]:
    """All of an item but its title and its drawing. `stored` is its `stored_work`."""
    offers = offer_suggestions(assignment=assignment, example=example, shown=outputs[0], tree=tree)
    is_submitted = assignment.state == Assignment.State.SUBMITTED
    return {
        "id": assignment.pk,
        **({} if assignment.page is None else {"document": assignment.page}),
        "version": assignment.version,
        "submitted": is_submitted,
        "seconds": assignment.active_seconds,
        "empty": _is_empty(assignment, example, outputs),
        "draft": assignment.changes or stored,
        "rating": stored if is_submitted else None,
        "suggestions": [
            {name: offer[name] for name in ("id", "reason", "label")}
            | ({"by_model": True} if "models" in offer else {})
            for offer in offers
        ],
    }


def title(name: str, session: AnnotationSession, outputs: list[Prediction]) -> str:
    """The outputs' first words tell the items of one example apart."""
    rated = outputs if protocol_of(session).rates_outputs else []
    beginnings = " / ".join(Truncator(each.text).chars(TITLE_CHARACTERS) for each in rated if each.text.strip())
    return name + (f" ({beginnings})" if beginnings else "")


def _is_empty(assignment: Assignment, example: Example, outputs: list[Prediction]) -> bool:
    """The one output to rate says nothing, though its example has something to say."""
    if len(outputs) > 1 or not protocol_of(assignment.session).rates_outputs:
        return False
    return not outputs[0].text.strip() and (any(example.media) or any(map(str.strip, example.sources)))


def item_context(assignment: Assignment, outputs: list[Prediction], *, named: bool) -> dict[str, Any]:
    """What `annotations/rating/item.html` draws."""
    session, position = assignment.session, assignment.position
    eval_set, protocol = session.eval_set, protocol_of(session)
    example = shown_example(assignment)
    before, after = _neighbours(assignment, example)
    around = Prediction.objects.filter(run__in=[each.run_id for each in outputs], position__in=[*before, *after])
    texts = {(run, at): text for run, at, text in around.values_list("run", "position", "text")}
    columns = []
    for heading, prediction, spans in zip(
        column_titles(outputs, named=named), outputs, differences(outputs), strict=True
    ):
        earlier, later = ([texts.get((prediction.run_id, at), "") for at in side] for side in (before, after))
        columns.append(Column(heading, prediction, earlier, later, spans))
    shown_references = references(session, example)
    # An output counts half, so that the type seldom changes between the systems of one example.
    length = max(sum(map(len, [*example.sources, *shown_references])), *(len(each.text) // 2 for each in outputs))
    return {
        **drawing_context(session),
        "number": position + 1,
        "example": example,
        "media": shown_media(eval_set.media_names, example.media, media_urls(eval_set, position), example.facts),
        "references": shown_references,
        "before": list(before.values()),
        "after": list(after.values()),
        "columns": columns,
        "is_long": length > LONG_CHARACTERS,
        "item_partial": protocol.item_partial,
        "drawing": protocol.drawing(example),
    }


def drawing_context(session: AnnotationSession) -> dict[str, Any]:
    """What the partials of a kind need, whatever the example."""
    kind = session.eval_set.task.kind
    return {
        "eval_set": session.eval_set,
        "spans": protocol_of(session).takes_spans(session),
        "context_partials": [kind_template(kind, "rating_context"), "annotations/rating/context.html"],
        "output_partials": [kind_template(kind, "rated_output"), "annotations/rating/output.html"],
    }


def column_titles(outputs: list[Prediction], *, named: bool) -> list[str]:
    sides = ["Output"] if len(outputs) == 1 else ["Output A", "Output B"]
    return [f"{side} · {each.run.system}" if named else side for side, each in zip(sides, outputs, strict=True)]


def differences(outputs: list[Prediction]) -> list[list[Span]]:
    """For each output, where it differs from the other of a pair."""
    return list(telling_diff(outputs[0].text, outputs[1].text)) if len(outputs) == 2 else [[]]


def references(session: AnnotationSession, example: Example) -> list[str]:
    return [text for text in example.references if text.strip()] if SHOW_REFERENCE.of(session) else []


def _neighbours(assignment: Assignment, example: Example) -> tuple[dict[int, list[str]], dict[int, list[str]]]:
    """The sources before it and after it in its document, by position."""
    check = check_of(assignment.session)
    if not example.document or (check and not check.saw_neighbours):
        return {}, {}
    position = assignment.position
    near = assignment.session.eval_set.examples.filter(
        position__range=(position - NEIGHBOURS, position + NEIGHBOURS), document=example.document
    )
    rows = list(near.order_by("position").values_list("position", "sources"))
    return {at: each for at, each in rows if at < position}, {at: each for at, each in rows if at > position}
