"""What a rater does with the queue: claim work, keep it, hand it in."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Count, Max, QuerySet, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from annotations.checking import second_opinions
from annotations.models import AnnotationSession, Assignment, Participant, UnclaimedWork
from annotations.sessions import attention_checks, claims, document_claims, unclaimed_work
from annotations.sessions.claims import LEASE
from annotations.sessions.items import counted_ratings, items_at, people_lacking, queued_items
from annotations.sessions.results.counting import is_included
from annotations.sessions.results.scores import refresh_scores
from evalhub.accounts.models import User
from evalhub.api.conflicts import Conflict

Purpose, State = Assignment.Purpose, Assignment.State

# A lease is not written again with every keystroke.
_RENEWED_EVERY = timedelta(minutes=1)


class NotOpen(Conflict):
    default_code = "not_open"


@dataclass(frozen=True)
class Progress:
    """A person's progress. `left` supposes that the team shares the work evenly. Attention checks count as items."""

    done: int
    left: int
    estimated: bool = False

    @property
    def total(self) -> int:
        return self.done + self.left


def claim(*, session: AnnotationSession, user: User, ahead: int = 1) -> list[Assignment]:
    """This person's open assignments in order: none if the session is not open, or has nothing left for them.

    More is claimed until `ahead` assignments, or whole documents, wait behind the first. Only an idle rater takes
    over the work of others.
    """
    working = _working(session).filter(rater__user=user)
    if not is_open(session) or (rater_id := working.values_list("rater", flat=True).first()) is None:
        return []
    if _screens(mine := list(_open(session, rater_id))) > ahead:
        _renew(mine[0])
        return mine
    with transaction.atomic():
        claims.lock(session)
        if not is_open(session) or (participant := working.first()) is None:
            return []
        _prolong(_open(session, rater_id), timezone.now() + LEASE)
        while _screens(mine := list(_open(session, rater_id))) <= ahead and _claim_more(participant, idle=not mine):
            pass
        participant.save(update_fields=["free_cursor", "held_cursor", "next_order"])
    return mine


def _screens(assignments: Sequence[Assignment]) -> int:
    """A whole document counts once."""
    return len({each.page for each in assignments} - {None}) or len(assignments)


def _working(session: AnnotationSession) -> QuerySet[Participant]:
    return session.participants.filter(excluded=False, left_at=None)


def _open(session: AnnotationSession, rater_id: int) -> QuerySet[Assignment]:
    own = session.assignments.filter(rater=rater_id, state=State.OPEN)
    return own.exclude(purpose=Purpose.ADJUDICATION).order_by("order", "pk")


def _claim_more(participant: Participant, *, idle: bool) -> bool:
    if second_opinions.claim(participant):
        return True
    take = _claim_document if participant.session.whole_documents else _claim_example
    while True:
        if work := unclaimed_work.next_own(participant):
            if take(participant, work):
                return True
        elif not any(_ways_to_work(participant, idle=idle)):
            return False


def _claim_example(participant: Participant, work: UnclaimedWork) -> bool:
    items = items_at(participant.session, [work.position])[work.position]
    lacking = people_lacking(items)
    if wanted := [item for item in items if item.wants(participant.rater_id)]:
        claims.give(participant, work.position, wanted)
    if 0 < people_lacking(items) == lacking:
        # The item that lacks the most raters is one that this person has rated, so others are still needed.
        unclaimed_work.hand_over([work], None)
    else:
        work.delete()
    return bool(wanted)


def _claim_document(participant: Participant, work: UnclaimedWork) -> bool:
    """Claims one system's document. The row stays reserved for this person while it has other systems for them."""
    session, start = participant.session, work.position
    items = queued_items(session, [start])[start]
    pages, given = document_claims.pages_for(participant, start, items), False
    while pages and not given:
        given = document_claims.give(participant, start, pages.pop(0))
    if not pages:
        if people_lacking(items) >= session.unclaimed_work.filter(position=start).count():
            unclaimed_work.hand_over([work], None)
        else:
            work.delete()
    return given


def _ways_to_work(participant: Participant, *, idle: bool) -> Iterator[bool]:
    """Tries each way to find work in turn, starting with the one that takes nothing from other raters."""
    yield unclaimed_work.hold_free_passage(participant)
    if idle:
        session = participant.session
        overdue = session.assignments.filter(expires_at__lt=timezone.now()).values("pk")
        yield bool(claims.release(session, Assignment.objects.filter(pk__in=overdue)))
        yield unclaimed_work.share_held_passage(participant)


def keep(*, assignment: Assignment) -> None:
    """Call on any work on an assignment. Refuses with a 409 unless the session is open.

    One that was taken back returns to its rater. Whether a submitted one may still change is the caller's rule.
    """
    if not is_open(assignment.session):
        raise NotOpen(f"This session is {assignment.session.state}.")
    if assignment.state == State.OPEN:
        _renew(assignment)
    elif assignment.state == State.RELEASED:
        _revive(assignment)


def is_open(session: AnnotationSession) -> bool:
    return session.state == AnnotationSession.State.OPEN


def _renew(assignment: Assignment) -> None:
    """Renews the lease of this assignment and of its rater's other claims."""
    until = timezone.now() + LEASE
    if assignment.expires_at and assignment.expires_at < until - _RENEWED_EVERY:
        _prolong(_open(assignment.session, assignment.rater_id), until)
        assignment.expires_at = until


def _prolong(claimed: QuerySet[Assignment], until: datetime) -> None:
    # With a filter on the time, SQLite would go through the whole team's claims.
    claimed.update(expires_at=Greatest("expires_at", Value(until)))


@transaction.atomic
def _revive(assignment: Assignment) -> None:
    """If the item has all its raters by now, this becomes an extra rating. Only a working rater gets a claim back.

    A segment brings the rest of its document along.
    """
    session, rater_id = assignment.session, assignment.rater_id
    claims.lock(session)
    together = {"pk": assignment.pk} if assignment.page is None else {"rater": rater_id, "page": assignment.page}
    released = list(session.assignments.filter(state=State.RELEASED, **together))
    if released and _working(session).filter(rater=rater_id).exists():
        positions, until = {each.position for each in released}, timezone.now() + LEASE
        lacking = {item.key: item for own in items_at(session, positions).values() for item in own if item.lacking}
        for each in released:
            item = lacking.get(each.item) if each.purpose == Purpose.RATING else None
            each.state, each.slot, each.expires_at = State.OPEN, item.seat(rater_id) if item else None, until
        Assignment.objects.bulk_update(released, ["state", "slot", "expires_at"])
        unclaimed_work.requeue(session, positions)
    assignment.refresh_from_db(fields=["state", "slot", "expires_at"])


def finish(*, assignment: Assignment, seconds: float) -> None:
    """Makes what is stored on the assignment its rating. The caller holds the session's lock, and has checked it."""
    assignment.active_seconds = max(assignment.active_seconds, seconds) or _seconds_on_screen(assignment)
    assignment.state, assignment.submitted_at, assignment.expires_at = State.SUBMITTED, timezone.now(), None
    assignment.save(update_fields=["active_seconds", "state", "submitted_at", "expires_at"])
    if assignment.session.check_share:
        attention_checks.judge(assignment)
    refresh_scores(session=assignment.session)


def _seconds_on_screen(assignment: Assignment) -> float:
    """For a client that sends no time: the seconds since the claim or the previous submission, whichever was later."""
    finished = assignment.session.assignments.filter(rater=assignment.rater_id, state=State.SUBMITTED)
    previous = finished.filter(order=assignment.order - 1).aggregate(at=Max("submitted_at"))["at"]
    return min(timezone.now() - max(previous or assignment.created_at, assignment.created_at), LEASE).total_seconds()


def postponed_ratings(session: AnnotationSession) -> QuerySet[Assignment]:
    """Those that will count once the session is open again."""
    return session.assignments.filter(is_included(), purpose=Purpose.RATING, postponed_at__isnull=False)


def progress(session: AnnotationSession, user: User) -> Progress:
    own = session.assignments.filter(rater__user=user).exclude(purpose=Purpose.ADJUDICATION)
    counts = {(state, purpose): n for state, purpose, n in own.values_list("state", "purpose").annotate(Count("pk"))}
    done, claimed = (sum(n for key, n in counts.items() if key[0] == state) for state in (State.SUBMITTED, State.OPEN))
    team = list(_working(session).values_list("rater__user", flat=True))
    if user.pk not in team or session.state == AnnotationSession.State.CLOSED:
        return Progress(done, 0)
    had = sum(counts.get((state, Purpose.RATING), 0) for state in (State.SUBMITTED, State.OPEN))
    wanted = session.item_count * session.overlap
    unclaimed = wanted - _places_taken(session)
    share = math.ceil(max(wanted / len(team) - had, unclaimed / len(team)))
    within_reach = max(0, min(session.item_count - had, unclaimed))
    # The total is exact only if everybody rates every item, nobody can join, and there are no checks.
    may_vary = len(team) > session.overlap or bool(session.invite_token or session.check_share)
    left = claimed + max(0, min(within_reach, share)) + second_opinions.items_for(session, user)
    if session.whole_documents:
        # A total that rose by a document would say that the document is a check.
        left = max(claimed, left - counts.get((State.OPEN, Purpose.CHECK), 0))
    return Progress(done, left, estimated=may_vary and within_reach > 0)


def _places_taken(session: AnnotationSession) -> int:
    """Extra ratings take no place. Only an item with a rating that has no slot can have any."""
    ratings = counted_ratings(session)
    crowded = ratings.filter(item__in=ratings.filter(slot=None).values("item"))
    counts = crowded.values_list("item").annotate(raters=Count("pk")).filter(raters__gt=session.overlap)
    return ratings.count() - sum(raters - session.overlap for _, raters in counts)
