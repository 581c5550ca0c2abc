"""Stores a model's verdicts as assignments and labels. An item that it has rated is never stored again."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotations.labels.targets import place_of_span
from annotations.model_raters.items import ModelItem
from annotations.model_raters.ratings import FAILURE, model_work
from annotations.models import AnnotationSession, AssignedOutput, Assignment, ErrorLabel, LabelClass, Rater
from annotations.sessions import claims
from annotations.sessions.results.judgements import UNANCHORED
from annotations.taxonomies.tree import TaxonomyTree
from scoring.human.model_labelled import ORDERS, REASON
from scoring.human.ratings import SOURCE
from scoring.judge.session_verdicts import ItemVerdict

# In a failure's `private`: the id of the consent under which it was tried. Only another consent tries it again.
CONSENT = "consent"

State = Assignment.State
Verdicts = Sequence[tuple[ModelItem, ItemVerdict]]


@transaction.atomic
def store_verdicts(*, session: AnnotationSession, model: Rater, verdicts: Verdicts, consent_id: int) -> None:
    """They take the place of earlier failures on their items."""
    claims.lock(session)
    tree = TaxonomyTree(session.taxonomy)
    earlier = model_work(session).filter(rater=model, item__in=[item.key for item, _ in verdicts])
    earlier.exclude(state=State.SUBMITTED).delete()
    rated = set(earlier.values_list("item", flat=True))
    new = [(item, verdict) for item, verdict in verdicts if item.key not in rated]
    own = {"session": session, "rater": model, "purpose": Assignment.Purpose.MODEL}
    assignments = Assignment.objects.bulk_create(
        Assignment(**own, item=item.key, position=item.position, **_outcome(verdict, consent_id))
        for item, verdict in new
    )
    AssignedOutput.objects.bulk_create(
        AssignedOutput(assignment=assignment, prediction_id=prediction, order=order)
        for assignment, (item, _) in zip(assignments, new, strict=True)
        for order, prediction in enumerate(item.outputs)
    )
    labelled = [
        label for assignment, pair in zip(assignments, new, strict=True) for label in _labels(assignment, *pair, tree)
    ]
    ErrorLabel.objects.bulk_create(label for label, _ in labelled)
    LabelClass.objects.bulk_create(
        LabelClass(label=label, error_class=each) for label, slugs in labelled for each in tree.get_classes(slugs)
    )


def _outcome(verdict: ItemVerdict, consent_id: int) -> Mapping[str, Any]:
    if verdict.failure:
        return {"state": State.RELEASED, "private": {FAILURE: verdict.failure, CONSENT: consent_id}}
    response: dict[str, Any] = {} if verdict.score is None else {"score": verdict.score}
    private: dict[str, Any] = {REASON: verdict.reason}
    if verdict.orders:
        response["preferred"], private[ORDERS] = verdict.preferred, list(verdict.orders)
    return {"state": State.SUBMITTED, "submitted_at": timezone.now(), "response": response, "private": private}


def _labels(
    assignment: Assignment, item: ModelItem, verdict: ItemVerdict, tree: TaxonomyTree
) -> Iterator[tuple[ErrorLabel, Sequence[str]]]:
    prediction, output = next(iter(item.outputs.items()))
    for span in verdict.spans:
        text = item.source if span.side == SOURCE else output
        label = ErrorLabel(
            assignment=assignment,
            prediction_id=prediction,
            **place_of_span(span),
            text=text[span.positions.start : span.positions.stop],
            severity=tree.get_severity(span.severity),
            comment=span.comment,
            origin=ErrorLabel.Origin.MODEL,
            extra={UNANCHORED: {}} if span.start is None and not span.missing else {},
        )
        yield label, span.classes
