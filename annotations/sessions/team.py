"""The people of a session: adding them, moving their work, and leaving their ratings out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotations.models import AnnotationSession, Assignment, Participant, Rater
from annotations.models.raters import full_name
from annotations.sessions import claims, document_claims, unclaimed_work
from annotations.sessions.access import is_rating, leads
from annotations.sessions.history import record
from annotations.sessions.items import Item, queued_items
from annotations.sessions.results.accepted import set_accepted_counts
from annotations.sessions.results.scores import refresh_scores
from evalhub.accounts.models import User
from evalhub.accounts.roles import Role
from evalhub.benchmarks.models import Run
from evalhub.benchmarks.tasks import add_member
from scoring.errors import InputError

# Whoever is handed work has not asked for it, and may be away, so the lease is longer.
_HANDED_OVER_FOR = timedelta(days=1)


@dataclass(frozen=True)
class Moved:
    """Numbers of examples."""

    to_person: int
    to_queue: int

    @property
    def examples(self) -> int:
        return self.to_person + self.to_queue


@transaction.atomic
def add_people(*, session: AnnotationSession, users: Iterable[User], by: User | None) -> list[User]:
    """Returns those who are new, or had stopped rating. All but the task's managers become its annotators."""
    added = []
    for user in users:
        if not user.is_active:
            raise InputError(f"The account {user.username!r} cannot sign in.")
        if not leads(user, session):
            _require_gold_stays_hidden(session)
            add_member(task=session.eval_set.task, user=user, role=Role.ANNOTATOR, by=by)
        rater = Rater.objects.of(user)
        away = session.participants.filter(rater=rater, left_at__isnull=False)
        if away.update(left_at=None, joined_at=timezone.now()) or session.participants.get_or_create(rater=rater)[1]:
            record(session, f"Added {user} to the session {session.name}", by=by)
            added.append(user)
    return added


def _require_gold_stays_hidden(session: AnnotationSession) -> None:
    """Before someone other than a manager rates in it."""
    if session.eval_set.hidden_references and not session.eval_set.task.get_kind().gold_apart:
        raise InputError("Only managers can rate this set: its items would give its hidden references away.")
    require_no_hidden_reference(session, session.runs.all())


def require_no_hidden_reference(session: AnnotationSession, runs: Iterable[Run]) -> None:
    if session.eval_set.hidden_references and (names := [run.system.name for run in runs if run.reference]):
        raise InputError(
            f"{names[0]} is a hidden reference of this set, so only managers can rate it. Leave it out of the systems."
        )


@transaction.atomic
def stop_rating(*, session: AnnotationSession, lead: User) -> bool:
    """Opens a blind session's results to a lead who rates in it. Returns whether they were rating.

    Their submitted ratings go on counting. Their unfinished work goes back to the queue, and its drafts are kept.
    """
    claims.lock(session)
    if not session.participants.filter(rater__user=lead, left_at=None).update(left_at=timezone.now()):
        return False
    reassign(participant=session.participants.get(rater__user=lead))
    record(session, f"Stopped rating in the session {session.name}", by=lead)
    return True


def get_participant(session: AnnotationSession, name: str) -> Participant:
    """By the rater's full name."""
    participant = session.participants.alias(name=full_name("rater__")).filter(name=name).first()
    if participant is None:
        raise InputError(f"Nobody named {name!r} is in this session.")
    return participant


@transaction.atomic
def reassign(*, participant: Participant, to: Participant | None = None) -> Moved:
    """Gives a person's unfinished work to `to`. What `to` has rated, or everything without `to`, goes to the queue."""
    session = participant.session
    claims.lock(session)
    if to is not None:
        to = session.participants.get(pk=to.pk)
        user = to.rater.user
        if to == participant or to.excluded or not (user and user.is_active and is_rating(session, user)):
            raise InputError(f"{to} cannot take this work. Choose another rater.")
    begun = claims.release(session, session.assignments.filter(rater=participant.rater_id))
    reserved = session.unclaimed_work.filter(holder=participant.rater_id).order_by("pk")
    items = queued_items(session, begun | {row.position for row in reserved.all()})
    unfinished = {item.position for own in items.values() for item in own if item.lacking}
    taken: set[int] = set()
    if to is not None:
        wanted = {position: [item for item in own if item.wants(to.rater_id)] for position, own in items.items()}
        taken = {item.position for own in wanted.values() for item in own}
        claimed = {position for position, own in items.items() if any(item.position in begun for item in own)}
        for position in sorted(claimed):
            _hand_over(to, position, wanted[position])
        to.save(update_fields=["next_order"])
        unclaimed_work.requeue(session, begun)
        waiting = {position for position, own in wanted.items() if own} - claimed
        unclaimed_work.hand_over([row for row in reserved.all() if row.position in waiting], to.rater_id)
    unclaimed_work.hand_over(reserved.all(), None)
    return Moved(len(taken), len(unfinished - taken))


def _hand_over(to: Participant, position: int, items: Sequence[Item]) -> None:
    if to.session.whole_documents:
        for page in document_claims.pages_for(to, position, items):
            document_claims.give(to, position, page, _HANDED_OVER_FOR)
    elif items:
        claims.give(to, position, items, _HANDED_OVER_FOR)


@transaction.atomic
def set_excluded(
    *, participant: Participant, excluded: bool, accepted_counts: bool | None = None, by: User | None = None
) -> bool:
    """An excluded rater gets no more work, their ratings count nowhere, and their items go back in the queue.

    Adjudications that accepted their work count until `accepted_counts` is false. Including the rater again brings
    all back, and an item that was rated meanwhile keeps its extra rating. Returns whether `excluded` has changed.
    """
    session = participant.session
    claims.lock(session)
    participant.excluded = excluded
    if not excluded or accepted_counts is not None:
        _decide_on_accepted(participant, counts=not excluded or bool(accepted_counts), by=by)
    changed = session.participants.filter(pk=participant.pk, excluded=not excluded).update(excluded=excluded)
    if changed:
        own = session.assignments.filter(rater=participant.rater_id, purpose=Assignment.Purpose.RATING)
        if excluded:
            reassign(participant=participant)
            own.update(slot=None)
        if session.state != AnnotationSession.State.CLOSED:
            unclaimed_work.requeue(session, set(own.values_list("position", flat=True)))
        did = f"Excluded {participant} from" if excluded else f"Included {participant} in"
        record(session, f"{did} the session {session.name}{'' if excluded else ' again'}", by=by)
    refresh_scores(session=session)
    return bool(changed)


def _decide_on_accepted(participant: Participant, *, counts: bool, by: User | None) -> None:
    session = participant.session
    if set_accepted_counts(participant=participant, counts=counts):
        did = "Restored" if counts else "Set aside"
        record(session, f"{did} the adjudications that accepted work of {participant} in {session.name}", by=by)
