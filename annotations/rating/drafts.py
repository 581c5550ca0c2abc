"""A rater's unfinished work on one assignment: labels, response and dismissed suggestions, under one version."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotations.labels import services
from annotations.labels.queries import label_rows
from annotations.labels.services import Draft
from annotations.labels.targets import Place
from annotations.models import AnnotationSession, Assignment, ErrorLabel
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import attention_checks, claims, queue
from annotations.sessions.results.scores import refresh_scores
from evalhub.api.errors import Conflict
from evalhub.benchmarks.models import Prediction
from scoring.errors import InputError

MAX_LABELS = 500

State = Assignment.State
_OWN_FIELDS = ("key", *Place.__dataclass_fields__, "text", "classes", "severity", "comment", "suggestion")


class Stale(Conflict):
    default_code = "stale"
    default_detail = "This item was changed in another tab or on another device. You now see that newer work."


class Submitted(Conflict):
    default_code = "submitted"
    default_detail = "This item was submitted already."


@dataclass(frozen=True)
class DraftWork:
    labels: Sequence[Draft] = ()
    response: dict[str, Any] = field(default_factory=dict)
    dismissed: Collection[str] = ()


def shown_outputs(assignment: Assignment) -> list[Prediction]:
    outputs = assignment.outputs.select_related("prediction__run__system").defer("prediction__run__report")
    return [attention_checks.shown_prediction(assignment, output.prediction) for output in outputs]


def own_labels(assignment: Assignment, **only: Any) -> list[dict[str, Any]]:
    """In the order they were made, and without anything that names the system."""
    rows = label_rows(assignment.labels.filter(**only).order_by("pk"), extra="extra")
    whole = ({**row, "suggestion": row["extra"].get("suggestion")} for row in rows)
    return [{name: row[name] for name in _OWN_FIELDS if row[name] is not None} for row in whole]


def draft_of(assignment: Assignment) -> dict[str, Any]:
    dismissed = [offer["id"] for offer in assignment.suggestions or () if offer["dismissed"]]
    return {"labels": own_labels(assignment, deleted_at=None), "response": assignment.response, "dismissed": dismissed}


@transaction.atomic
def add_label(*, assignment: Assignment, draft: Draft) -> tuple[ErrorLabel, bool]:
    """The label, and whether it is new. Sent again it succeeds, whatever has become of the assignment."""
    _lock(assignment)
    if earlier := assignment.labels.filter(key=draft.key).first():
        return earlier, False
    _keep(assignment, reopen=False)
    if assignment.labels.filter(deleted_at=None).count() >= MAX_LABELS:
        raise InputError(f"An output takes at most {MAX_LABELS} labels.")
    _check(assignment, draft)
    added = services.add_label(assignment=assignment, prediction=shown_outputs(assignment)[0], draft=draft)
    assignment.version += 1
    assignment.save(update_fields=["version"])
    return added


@transaction.atomic
def save_work(
    *,
    assignment: Assignment,
    work: DraftWork,
    version: int,
    seconds: float = 0,
    submit: bool = False,
    reopen: bool = False,
) -> None:
    """Make `work` the draft, all of it or nothing, and hand it in if asked.

    Work that is stored already succeeds whatever its version, so a request can be sent again.
    With `reopen`, a change makes a submitted assignment a draft again.
    """
    _lock(assignment)
    stored = draft_of(assignment)
    known = {row["key"]: _content(row) for row in stored["labels"]}
    changed = [draft for draft in work.labels if known.get(draft.key) != _content_of(draft)]
    removed = known.keys() - {draft.key for draft in work.labels}
    if changed or removed or work.response != stored["response"] or set(work.dismissed) != set(stored["dismissed"]):
        if version != assignment.version:
            raise Stale
        _keep(assignment, reopen=reopen)
        _set_response(assignment, work)
        _set_labels(assignment, changed, removed)
        assignment.version += 1
        assignment.active_seconds = max(assignment.active_seconds, seconds)
        assignment.save(update_fields=["response", "suggestions", "version", "active_seconds"])
    if submit:
        queue.submit(assignment=assignment, seconds=seconds or None)


def _lock(assignment: Assignment) -> None:
    """Locks the session first, as the queue does, so that the two cannot deadlock."""
    claims.lock(assignment.session)
    fields = ["state", "expires_at", "response", "suggestions", "version", "active_seconds"]
    assignment.refresh_from_db(fields=fields)


def _keep(assignment: Assignment, *, reopen: bool) -> None:
    session = assignment.session
    if assignment.state == State.SUBMITTED and not reopen:
        raise Submitted
    queue.keep(assignment=assignment)
    if assignment.state == State.SUBMITTED:
        if _is_adjudicated(session, assignment.item):
            raise Submitted("This item has been adjudicated, so its ratings stay as they are.")
        assignment.state, assignment.submitted_at = State.OPEN, None
        assignment.expires_at = timezone.now() + claims.LEASE
        assignment.save(update_fields=["state", "submitted_at", "expires_at"])
        refresh_scores(session=session)


def _is_adjudicated(session: AnnotationSession, item: str) -> bool:
    settled = session.assignments.filter(purpose=Assignment.Purpose.ADJUDICATION, state=State.SUBMITTED)
    return settled.filter(item=item).exists()


def _content(row: dict[str, Any]) -> tuple[Any, ...]:
    place = Place(**{name: value for name, value in row.items() if name in Place.__dataclass_fields__})
    return place, row["classes"], row["severity"], row["comment"]


def _content_of(draft: Draft) -> tuple[Any, ...]:
    return draft.place, list(dict.fromkeys(draft.classes)), draft.severity, draft.comment


def _check(assignment: Assignment, draft: Draft) -> None:
    protocol = protocol_of(assignment.session)
    if not protocol.takes_spans(assignment.session):
        raise InputError("This session takes no labels.")
    if draft.classes and not protocol.takes_classes:
        raise InputError("In this session a label has a severity, but no class.")


def _set_response(assignment: Assignment, work: DraftWork) -> None:
    session, offers = assignment.session, assignment.suggestions or []
    accepted = {draft.extra["suggestion"] for draft in work.labels if "suggestion" in draft.extra}
    if unknown := {*work.dismissed, *accepted} - {offer["id"] for offer in offers}:
        raise InputError(f"This item has no suggestion {min(unknown)!r}.")
    for offer in offers:
        offer["dismissed"] = offer["id"] in work.dismissed
    assignment.response = work.response and protocol_of(session).check_response(session, assignment, work.response)


def _set_labels(assignment: Assignment, changed: Sequence[Draft], removed: Collection[Any]) -> None:
    user, shown = assignment.annotator, shown_outputs(assignment)[0]
    stored = {label.key: label for label in assignment.labels.all()}
    for key in removed:
        services.delete_label(label=stored[key], user=user)
    for draft in changed:
        _check(assignment, draft)
        if (label := stored.get(draft.key)) is None:
            origin = ErrorLabel.Origin.SUGGESTION if "suggestion" in draft.extra else draft.origin
            services.add_label(assignment=assignment, prediction=shown, draft=replace(draft, origin=origin))
            continue
        services.restore_label(label=label, user=user)
        services.edit_label(
            label=label,
            user=user,
            classes=draft.classes,
            severity=draft.severity,
            comment=draft.comment,
            place=None if draft.place == Place.of(label) else draft.place,
            text=draft.text,
            shown=shown,
        )
