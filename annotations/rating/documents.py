"""One system's whole document as its rater gets it and hands it in.

As in `items`, nothing here may tell a blind rater whose output it is, or that it is a check.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.http import Http404
from django.template.loader import render_to_string

from annotations.models import AnnotationSession, AssignedOutput, Assignment
from annotations.rating import items
from annotations.rating.drafts import save_work
from annotations.rating.protocols.registry import protocol_of
from annotations.rating.work import stored_works
from annotations.sessions import attention_checks, documents
from annotations.sessions.access import hides_gold
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.models import User
from evalhub.benchmarks.loading import load_examples
from evalhub.benchmarks.media import media_urls
from evalhub.benchmarks.models import Prediction
from evalhub.presentation.sources import shown_media
from scoring.data import Example, Span


@dataclass(frozen=True)
class Row:
    """A segment. One without an `assignment` is there only to be read."""

    example: Example
    media: list[Any]
    references: list[str]
    assignment: Assignment | None
    # Each with the spans in which it differs from the other of a pair. None where the system has no output.
    outputs: list[tuple[Prediction | None, list[Span]]]


@transaction.atomic
def save_document(
    *, session: AnnotationSession, user: User, page: int, work: Sequence[tuple[int, dict[str, Any]]]
) -> list[Assignment]:
    """`work` has the id of each assignment, and the arguments of `save_work` for it. All are saved, or none."""
    own = _on_page(session, user, page).in_bulk()
    for pk, arguments in work:
        if pk not in own:
            raise Http404(f"Your document has no assignment {pk}.")
        own[pk].session, own[pk].rater.user = session, user
        save_work(assignment=own[pk], **arguments)
    return [own[pk] for pk, _ in work]


def _on_page(session: AnnotationSession, user: User, page: int) -> QuerySet[Assignment]:
    return session.assignments.filter(rater__user=user, page=page).select_related("rater")


def document_json(session: AnnotationSession, user: User, page: int, tree: TaxonomyTree) -> dict[str, Any]:
    outputs = AssignedOutput.objects.select_related("prediction__run__system").defer("prediction__run__report")
    own = _on_page(session, user, page).exclude(state=Assignment.State.RELEASED)
    assignments = list(own.order_by("position").prefetch_related(Prefetch("outputs", outputs)))
    if not assignments:
        raise Http404("You have no such document.")
    for assignment in assignments:
        assignment.session, assignment.rater.user = session, user
    shown = {
        each.position: [attention_checks.shown_prediction(each, output.prediction) for output in each.outputs.all()]
        for each in assignments
    }
    examples, stored = _examples(assignments[0]), stored_works(assignments)
    numbers = {position: number for number, position in enumerate(examples, start=1)}
    return {
        "id": page,
        "html": _draw(assignments, examples, shown),
        "segments": [
            {
                **items.work_json(each, examples[each.position], shown[each.position], stored[each.pk], tree),
                "title": items.title(f"Segment {numbers[each.position]}", session, shown[each.position]),
            }
            for each in assignments
        ],
    }


def _examples(assignment: Assignment) -> dict[int, Example]:
    """Those of its document, without the gold if that is hidden from its rater."""
    eval_set = assignment.session.eval_set
    examples = load_examples(eval_set, documents.around(assignment.session, assignment.position))
    if not hides_gold(assignment):
        return examples
    return {position: eval_set.task.get_kind().without_gold(example) for position, example in examples.items()}


def _draw(assignments: list[Assignment], examples: dict[int, Example], shown: dict[int, list[Prediction]]) -> str:
    session, first = assignments[0].session, shown[assignments[0].position]
    eval_set, by_position = session.eval_set, {each.position: each for each in assignments}
    runs = [prediction.run_id for prediction in first]
    unassigned = Prediction.objects.filter(run__in=runs, position__in=examples.keys() - shown.keys())
    to_read = {(prediction.run_id, prediction.position): prediction for prediction in unassigned}
    rows = []
    for position, example in examples.items():
        outputs: list[tuple[Prediction | None, list[Span]]]
        if position in shown:
            outputs = list(zip(shown[position], items.differences(shown[position]), strict=True))
        else:
            outputs = [(to_read.get((run, position)), []) for run in runs]
        media = shown_media(eval_set.media_names, example.media, media_urls(eval_set, position), example.facts)
        rows.append(Row(example, media, items.references(session, example), by_position.get(position), outputs))
    context = {
        **items.drawing_context(session),
        "number": min(examples) + 1,
        "name": rows[0].example.document,
        "titles": items.column_titles(first, named=not session.blind),
        "has_sources": any(row.media or row.example.sources or row.references for row in rows),
        "rows": rows,
        "protocol": protocol_of(session),
    }
    return render_to_string("annotations/rating/document.html", context)
