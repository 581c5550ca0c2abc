"""Which of a session's work counts. Scores, reports, label counts and exports all ask here."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.models import AssignedOutput, Assignment, Participant
from annotations.rating.protocols.registry import gold_making_protocols

# In an adjudication's `private`: the ids of the excluded raters on whose account it does not count.
SET_ASIDE = "set_aside"

_IS_ADJUDICATION = Q(purpose=Assignment.Purpose.ADJUDICATION)


def finished(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """Leaves out drafts, work on archived systems, and adjudications that a later one has replaced."""
    archived = AssignedOutput.objects.filter(assignment=OuterRef("pk"), prediction__run__system__archived=True)
    is_live = Q(session__protocol__in=gold_making_protocols()) | ~Exists(archived)
    return assignments.filter(is_live, ~_IS_ADJUDICATION | _is_latest(), state=Assignment.State.SUBMITTED)


def counted(assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """The finished work, without the ratings of excluded raters and the adjudications that were set aside.

    Excluding a person is about their work as a rater, so their adjudications stay.
    """
    excluded = Participant.objects.filter(session=OuterRef("session"), user=OuterRef("annotator"), excluded=True)
    return finished(assignments).filter(
        (_IS_ADJUDICATION & ~Q(private__has_key=SET_ASIDE)) | (~_IS_ADJUDICATION & ~Exists(excluded))
    )


def is_superseded(path: str = "") -> Q:
    """Whether an adjudication counts in the place of this rating. `path` leads to it, as in `assignment__`."""
    settled = _adjudications_of_item(path).filter(~Q(private__has_key=SET_ASIDE), _is_latest())
    return Q(**{f"{path}purpose": Assignment.Purpose.RATING}) & Exists(settled)


def _adjudications_of_item(path: str = "") -> QuerySet[Assignment]:
    same = {name: OuterRef(path + name) for name in ("session", "item")}
    return Assignment.objects.filter(_IS_ADJUDICATION, state=Assignment.State.SUBMITTED, **same)


def _is_latest() -> Q:
    at = OuterRef("submitted_at")
    later = Q(submitted_at__gt=at) | Q(submitted_at=at, pk__gt=OuterRef("pk"))
    return Q(~Exists(_adjudications_of_item().filter(later)))
