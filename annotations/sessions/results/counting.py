"""Which of a session's work counts. Scores, reports, label counts and exports all ask here."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.models import AssignedOutput, Assignment, Participant
from annotations.rating.protocols.registry import gold_making_protocols

# In an adjudication's `private`: the ids of the excluded raters on whose account it does not count.
SET_ASIDE = "set_aside"

Purpose, State = Assignment.Purpose, Assignment.State


def finished(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """People's work, without drafts and archived systems. An item has at most one finished adjudication."""
    return _submitted(assignments).exclude(purpose=Purpose.MODEL)


def by_models(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """Models' ratings, which are shown and exported beside people's and never count with them."""
    return _submitted(assignments).filter(purpose=Purpose.MODEL)


def _submitted(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    archived = AssignedOutput.objects.filter(assignment=OuterRef("pk"), prediction__run__system__archived=True)
    is_live = Q(session__protocol__in=gold_making_protocols()) | ~Exists(archived)
    return assignments.filter(is_live, state=State.SUBMITTED)


def counted(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    return finished(assignments).filter(is_included())


def is_included(path: str = "") -> Q:
    """False for the work of a model or of an excluded rater, and for an adjudication that is set aside.

    Excluding a person is about their work as a rater, so their adjudications stay.
    `path` leads to the assignment, as in `assignment__`.
    """
    rater = {"session": OuterRef(f"{path}session"), "rater": OuterRef(f"{path}rater")}
    is_adjudication = Q(**{f"{path}purpose": Purpose.ADJUDICATION})
    is_set_aside = Q(**{f"{path}private__has_key": SET_ASIDE})
    is_excluded = Q(Exists(Participant.objects.filter(**rater, excluded=True)))
    is_by_model = Q(**{f"{path}purpose": Purpose.MODEL})
    return (is_adjudication & ~is_set_aside) | (~is_adjudication & ~is_excluded & ~is_by_model)


def is_superseded(path: str = "") -> Q:
    """Whether an adjudication counts in the place of this rating."""
    item = {"session": OuterRef(f"{path}session"), "item": OuterRef(f"{path}item")}
    settled = Assignment.objects.filter(**item, purpose=Purpose.ADJUDICATION, state=State.SUBMITTED)
    return Q(**{f"{path}purpose": Purpose.RATING}) & Q(Exists(settled.exclude(private__has_key=SET_ASIDE)))
