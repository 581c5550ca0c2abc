"""The people of a session: adding them, moving their work, and leaving their ratings out."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction

from annotations.models import AnnotationSession, Assignment, Participant
from annotations.sessions import claims, unclaimed_work
from annotations.sessions.access import leads, sessions_worked_by
from annotations.sessions.items import items_at
from annotations.sessions.results.scores import refresh_scores
from evalhub.accounts.models import User
from evalhub.accounts.roles import Role
from evalhub.benchmarks.tasks import add_member
from scoring.errors import InputError

# Whoever is handed work has not asked for it, and may be away, so the lease is longer.
_HANDED_OVER_FOR = timedelta(days=1)


@transaction.atomic
def add_people(*, session: AnnotationSession, users: Iterable[User], by: User | None) -> None:
    """All but the task's managers become its annotators."""
    for user in users:
        if not user.is_active:
            raise InputError(f"The account {user.username!r} cannot sign in.")
        if not leads(user, session):
            if session.eval_set.hidden_references and not session.eval_set.task.get_kind().gold_apart:
                raise InputError("Only managers can rate this set: its items would give its hidden references away.")
            add_member(task=session.eval_set.task, user=user, role=Role.ANNOTATOR, by=by)
        session.participants.get_or_create(user=user)


def get_participant(session: AnnotationSession, name: str) -> Participant:
    participant = None if "\0" in name else session.participants.filter(user__username=name).first()
    if participant is None:
        raise InputError(f"Nobody named {name!r} is in this session.")
    return participant


@transaction.atomic
def reassign(*, participant: Participant, to: Participant | None = None) -> int:
    """Gives a person's unfinished work to `to`. What `to` has rated, or everything without `to`, goes to the queue.

    Returns how many examples that concerns.
    """
    session = participant.session
    claims.lock(session)
    if to is not None:
        to = session.participants.get(pk=to.pk)
        if to == participant or to.excluded or not sessions_worked_by(to.user).filter(pk=session.pk).exists():
            raise InputError(f"{to} cannot take this work. Choose another rater.")
    begun = claims.release(session, session.assignments.filter(annotator=participant.user_id))
    if to is not None:
        for position, items in sorted(items_at(session, begun).items()):
            if wanted := [item for item in items if item.wants(to.user_id)]:
                claims.give(to, position, wanted, _HANDED_OVER_FOR)
        to.save(update_fields=["next_order"])
        unclaimed_work.requeue(session, begun)
    held = list(session.unclaimed_work.filter(holder=participant.user_id).order_by("pk"))
    unclaimed_work.hand_over(held, to.user_id if to else None)
    return len(begun | {row.position for row in held})


@transaction.atomic
def set_excluded(*, participant: Participant, excluded: bool) -> None:
    """An excluded rater gets no more work, their ratings count nowhere, and their items go back in the queue.

    Undoing it withdraws those items from the queue again. One that was rated meanwhile keeps its extra rating.
    """
    session = participant.session
    claims.lock(session)
    participant.excluded = excluded
    if not session.participants.filter(pk=participant.pk, excluded=not excluded).update(excluded=excluded):
        return
    own = session.assignments.filter(annotator=participant.user_id, purpose=Assignment.Purpose.RATING)
    if excluded:
        reassign(participant=participant)
        own.update(slot=None)
    if session.state != AnnotationSession.State.CLOSED:
        unclaimed_work.requeue(session, set(own.values_list("position", flat=True)))
    refresh_scores(session=session)
