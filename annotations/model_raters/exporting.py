"""Models' ratings as they stand in an export, and the marks on people's ratings that a model has swayed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.db.models import QuerySet

from annotations.models import Assignment, ErrorLabel
from annotations.rating.protocols.base import Protocol
from annotations.rating.suggestions import models_shown
from annotations.sessions.results.judgements import Judgement, by_output
from scoring.human.model_labelled import SUGGESTED_BY, kept_with_rating, marked, model_of
from scoring.human.ratings import COMPARISONS, Rating


def ratings_of_people(
    judgements: Sequence[Judgement], assignments: QuerySet[Assignment], protocol: Protocol
) -> Iterator[Rating]:
    """A rating names the models whose suggestions were shown on it, and an error those that suggested it."""
    if protocol.outputs_per_item > 1:
        yield from by_output(judgements, protocol)
        return
    shown = models_shown(assignments)
    accepted = ErrorLabel.objects.filter(assignment__in=assignments, extra__has_key=SUGGESTED_BY)
    marks = {pk: {SUGGESTED_BY: names} for pk, names in accepted.values_list("pk", f"extra__{SUGGESTED_BY}")}
    for each in judgements:
        spans = tuple(
            replace(span, details={**span.details, **marks[pk]}) if pk in marks else span
            for pk, span in zip(each.labels, each.spans, strict=True)
        )
        details = {SUGGESTED_BY: shown[each.id]} if each.id in shown else {}
        yield replace(each.rating(protocol), spans=spans, details=details)


def marked_ratings(
    judgements: Sequence[Judgement], assignments: QuerySet[Assignment], protocol: Protocol
) -> Iterator[Rating]:
    """The model's reason is in the details. For a pair it is in each comparison, with the verdicts of both orders."""
    if not judgements:
        return
    private = dict(assignments.filter(purpose=Assignment.Purpose.MODEL).values_list("pk", "private"))
    said = {
        (each.rater, each.position, *sorted(each.systems)): kept_with_rating(private[each.id]) for each in judgements
    }
    for rating in by_output(judgements, protocol):
        system, place = rating.item.system, (rating.rater, rating.item.example)
        if compared := rating.details.get(COMPARISONS):
            details = {COMPARISONS: [each | said[*place, *sorted([system, each["against"]])] for each in compared]}
        else:
            details = said[*place, system]
        yield marked(replace(rating, details=details), model_of(rating))
