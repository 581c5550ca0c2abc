"""How far a session and each of its people have got, for its lead."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median

from django.db.models import Count, Q
from django.utils import timezone

from annotations.models import AnnotationSession, Assignment, Participant
from annotations.models.raters import full_name
from annotations.rating.protocols.base import SHOW_REFERENCE
from annotations.sessions import attention_checks, plans
from annotations.sessions.items import counted_ratings
from annotations.sessions.results.accepted import acceptances
from annotations.sessions.results.counting import counted
from annotations.sessions.results.measures import FROM_APPRAISE
from evalhub.accounts.models import User

Purpose, State = Assignment.Purpose, Assignment.State


@dataclass(frozen=True)
class Totals:
    """Numbers of ratings. Attention checks and the work of excluded raters are in none of them."""

    wanted: int
    done: int
    claimed: int

    @property
    def percent(self) -> int:
        return 100 * self.done // self.wanted if self.wanted else 0


@dataclass(frozen=True)
class Person:
    name: str
    excluded: bool
    # A lead who has stopped rating.
    stopped: bool
    # False once they are removed from the task, and for a rater who cannot sign in.
    has_access: bool
    done: int
    claimed: int
    overdue: bool
    # Examples of a document that are kept for them.
    reserved: int
    seconds: float
    median_seconds: float | None
    last_submitted_at: datetime | None
    checks: attention_checks.CheckResults
    # Numbers of adjudications: their own that count, and those that accepted their work and count or are set aside.
    adjudicated: int
    accepted: int
    set_aside: int

    @property
    def can_work(self) -> bool:
        return self.has_access and not (self.excluded or self.stopped)


def totals(session: AnnotationSession) -> Totals:
    """An item counts for no more ratings than were asked for."""
    per_item = counted_ratings(session).values("item")
    counts = list(per_item.annotate(n=Count("pk"), done=Count("pk", Q(state=State.SUBMITTED))).values_list("n", "done"))
    done = sum(min(finished, session.overlap) for _, finished in counts)
    claimed = sum(min(taken, session.overlap) for taken, _ in counts) - done
    if FROM_APPRAISE in session.options and session.state == AnnotationSession.State.CLOSED:
        return Totals(done + claimed, done, claimed)  # Its overlap is only the most raters that an item has.
    # An imported session has had no queue, and wants only what it has.
    return Totals(session.item_count * session.overlap or done + claimed, done, claimed)


def people(session: AnnotationSession) -> list[Person]:
    work = defaultdict(list)
    columns = ("rater", "state", "active_seconds", "submitted_at", "expires_at")
    for row in session.assignments.filter(purpose=Purpose.RATING).values_list(*columns, named=True):
        work[row.rater, row.state].append(row)
    reserved = dict(session.unclaimed_work.filter(holder__isnull=False).values_list("holder").annotate(Count("pk")))
    results, now, with_access = attention_checks.results(session), timezone.now(), _with_access(session)
    adjudications = counted(session.assignments.filter(purpose=Purpose.ADJUDICATION))
    adjudicated = dict(adjudications.values_list("rater").annotate(Count("pk")))
    accepted = acceptances(session, session.assignments.all())

    def describe(participant: Participant) -> Person:
        rater = participant.rater
        done, claimed = work[rater.pk, State.SUBMITTED], work[rater.pk, State.OPEN]
        times = [row.active_seconds for row in done if row.active_seconds]
        return Person(
            name=str(rater),
            excluded=participant.excluded,
            stopped=participant.left_at is not None,
            has_access=rater.user in with_access,
            done=len(done),
            claimed=len(claimed),
            overdue=any(row.expires_at and row.expires_at < now for row in claimed),
            reserved=reserved.get(rater.pk, 0),
            seconds=sum(times),
            median_seconds=median(times) if times else None,
            last_submitted_at=max((row.submitted_at for row in done if row.submitted_at), default=None),
            checks=results.get(rater.pk, attention_checks.CheckResults()),
            adjudicated=adjudicated.get(rater.pk, 0),
            accepted=sum(each.counts for each in accepted.get(rater.pk, ())),
            set_aside=sum(not each.counts for each in accepted.get(rater.pk, ())),
        )

    return list(map(describe, session.participants.select_related("rater__user").order_by(full_name("rater__"))))


def person(participant: Participant) -> Person:
    return next(each for each in people(participant.session) if each.name == str(participant.rater))


def _with_access(session: AnnotationSession) -> Sequence[User]:
    members = Q(pk__in=session.eval_set.task.memberships.values("user")) | Q(is_superuser=True)
    return list(User.objects.filter(members, rater__participations__session=session, is_active=True))


def warnings(session: AnnotationSession) -> list[str]:
    if session.state == AnnotationSession.State.CLOSED:
        return []
    working = set(session.participants.filter(excluded=False, left_at=None).values_list("rater__user", flat=True))
    team = [user for user in _with_access(session) if user.pk in working]
    runs, shows_reference = session.runs.select_related("system"), bool(session.options.get(SHOW_REFERENCE.name))
    return [
        *plans.warnings(session.eval_set.task, team, blind=session.blind, overlap=session.overlap),
        *plans.reference_warnings(session.eval_set, runs, shows_reference=shows_reference),
    ]
