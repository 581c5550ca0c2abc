"""Models' ratings as they stand in an export."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.db.models import QuerySet

from annotations.models import Assignment
from annotations.rating.protocols.base import Protocol
from annotations.sessions.results.judgements import Judgement, by_output
from scoring.human.model_labelled import kept_with_rating, marked, model_of
from scoring.human.ratings import COMPARISONS, Rating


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
