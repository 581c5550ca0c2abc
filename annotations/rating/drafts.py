"""A rater's draft of one assignment, under one version, and handing it in.

Until the first submission the draft is the stored work itself. From then on the stored work is the rating that counts,
and a draft that differs from it waits in `Assignment.changes`. The results of a paused or closed session stand still,
so a submission to one is refused, or postponed until it opens again.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotations.labels.services import Draft
from annotations.models import AnnotationSession, Assignment
from annotations.rating.protocols.registry import protocol_of
from annotations.rating.work import Work, own_labels, store_work, stored_work
from annotations.sessions import claims, queue
from annotations.sessions.access import is_unblinded
from evalhub.accounts.models import User
from evalhub.api.conflicts import Conflict
from scoring.errors import InputError

MAX_SECONDS = 24 * 3600

State = Assignment.State


class Stale(Conflict):
    default_code = "stale"
    default_detail = "This item was changed in another tab or on another device. You now see that newer work."


class Submitted(Conflict):
    default_code = "submitted"
    default_detail = "This item was submitted already."


def draft_of(assignment: Assignment) -> dict[str, Any]:
    return assignment.changes or stored_work(assignment)


def with_changes(session: AnnotationSession, user: User) -> QuerySet[Assignment]:
    """This person's submitted assignments whose changes wait to be submitted or discarded."""
    own = session.assignments.filter(rater__user=user)
    return own.filter(state=State.SUBMITTED, changes__isnull=False).order_by("order")


@transaction.atomic
def add_label(*, assignment: Assignment, draft: Draft) -> tuple[dict[str, Any], bool]:
    """The label as JSON, and whether it is new. Sent again it succeeds, whatever has become of the assignment."""

    def find() -> dict[str, Any] | None:
        rows = [*(assignment.changes or {}).get("labels", ()), *own_labels(assignment, key=draft.key)]
        return next((row for row in rows if str(row["key"]) == str(draft.key)), None)

    _lock(assignment)
    if earlier := find():
        return earlier, False
    work = Work.from_json(draft_of(assignment))
    queue.keep(assignment=assignment)
    _change(assignment, replace(work, labels=[*work.labels, draft]), reopen=False)
    return find() or {}, True


@transaction.atomic
def save_work(
    *,
    assignment: Assignment,
    work: Work,
    version: int,
    seconds: float = 0,
    submit: bool = False,
    reopen: bool = False,
    postpone: bool = False,
) -> None:
    """Make `work` the draft, all of it or nothing, and hand it in if asked.

    Work that is stored already succeeds whatever its version, so a request can be sent again.
    Only with `reopen` does a submitted assignment begin to take changes. Only with `postpone` does a paused or closed
    session take any.
    """
    _lock(assignment)
    # A draft that waits to be submitted must not turn into one that is half changed.
    is_postponed = postpone and not queue.is_open(assignment.session) and (submit or not assignment.postponed_at)
    if not work.says_the_same_as(Work.from_json(draft_of(assignment))):
        if version != assignment.version:
            raise Stale
        if not is_postponed:
            queue.keep(assignment=assignment)
        assignment.active_seconds = max(assignment.active_seconds, seconds)
        _change(assignment, work, reopen=reopen)
    if submit and is_postponed:
        _postpone(assignment, work, seconds)
    elif submit:
        submit_draft(assignment=assignment, seconds=seconds)


def _postpone(assignment: Assignment, work: Work, seconds: float) -> None:
    protocol_of(assignment.session).check_response(assignment.session, assignment, work.response)
    is_news = assignment.state != State.SUBMITTED or assignment.changes
    assignment.postponed_at = timezone.now() if is_news else None
    assignment.active_seconds = max(assignment.active_seconds, seconds)
    assignment.save(update_fields=["postponed_at", "active_seconds"])


def submit_postponed(*, session: AnnotationSession) -> None:
    """Call it when the session has opened again, with its lock held."""
    postponed = session.assignments.filter(postponed_at__isnull=False)
    for assignment in postponed.order_by("postponed_at"):
        # Changes to an item that was adjudicated meanwhile stay unsubmitted.
        with suppress(Conflict, InputError):
            submit_draft(assignment=assignment)
    postponed.update(postponed_at=None)


@transaction.atomic
def discard_changes(*, assignment: Assignment) -> None:
    """Makes the submitted rating the draft again."""
    _lock(assignment)
    if assignment.state != State.SUBMITTED:
        raise Conflict("This item has no submitted rating to go back to.", "not_submitted")
    if assignment.changes:
        assignment.postponed_at = None
        _save_version(assignment, changes=None)


@transaction.atomic
def submit_draft(*, assignment: Assignment, response: object = None, seconds: float = 0) -> None:
    """Makes the draft the rating that counts, with `response` in the place of its own if one is given.

    `seconds` is all the active time that it took. Sent again it changes nothing, and with another response it is
    refused.
    """
    session = assignment.session
    if not 0 <= seconds <= MAX_SECONDS:
        raise InputError(f"The time is from 0 to {MAX_SECONDS} seconds, not {seconds}.")
    _lock(assignment)
    if assignment.state == State.SUBMITTED and not assignment.changes:
        if response and response != assignment.response:
            raise Submitted("This item was submitted already, with another answer.")
        return
    queue.keep(assignment=assignment)
    if assignment.changes:
        _refuse_if_final(assignment)
        store_work(assignment=assignment, work=Work.from_json(assignment.changes))
        assignment.changes = None
    checked = protocol_of(session).check_response(session, assignment, response or assignment.response)
    if checked != assignment.response:
        assignment.response, assignment.version = checked, assignment.version + 1
    assignment.save(update_fields=["response", "changes", "version"])
    queue.finish(assignment=assignment, seconds=seconds)


def _lock(assignment: Assignment) -> None:
    """Locks the session first, as the queue does, so that the two cannot deadlock."""
    claims.lock(assignment.session)
    fields = ["state", "expires_at", "postponed_at", "response", "suggestions", "changes", "version", "active_seconds"]
    assignment.refresh_from_db(fields=[*fields, "no_errors"])


def _change(assignment: Assignment, work: Work, *, reopen: bool) -> None:
    is_submitted = assignment.state == State.SUBMITTED
    if is_submitted and not (reopen or assignment.changes):
        raise Submitted
    changes = None
    if not is_submitted:
        store_work(assignment=assignment, work=work)
    elif not work.says_the_same_as(Work.from_json(stored_work(assignment))):
        _refuse_if_final(assignment)
        changes = _as_it_would_be_stored(assignment, work)
    _save_version(assignment, changes=changes)


def _as_it_would_be_stored(assignment: Assignment, work: Work) -> dict[str, Any]:
    """Stores it and takes that back, so that changes meet every check now, and not only when they are submitted."""
    with transaction.atomic():
        store_work(assignment=assignment, work=work)
        stored = stored_work(assignment)
        transaction.set_rollback(True)
    assignment.refresh_from_db(fields=["response", "suggestions", "no_errors"])
    return stored


def _save_version(assignment: Assignment, *, changes: dict[str, Any] | None) -> None:
    assignment.changes, assignment.version = changes, assignment.version + 1
    assignment.save(update_fields=["changes", "version", "active_seconds", "postponed_at"])


def _refuse_if_final(assignment: Assignment) -> None:
    settled = assignment.session.assignments.filter(purpose=Assignment.Purpose.ADJUDICATION, state=State.SUBMITTED)
    if settled.filter(item=assignment.item).exists():
        raise Conflict("This item has been adjudicated, so its ratings stay as they are.", "adjudicated")
    if is_unblinded(assignment):
        raise Conflict("The results have been open to you since you submitted this, so it stays as it is.", "unblinded")
