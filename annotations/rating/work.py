"""The content of a rating: labels, a response and dismissed suggestions. It is read, checked and stored as a whole."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast
from uuid import UUID

from annotations.labels import services
from annotations.labels.queries import label_rows
from annotations.labels.services import Draft
from annotations.labels.targets import Place
from annotations.models import Assignment, ErrorLabel
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import attention_checks
from evalhub.accounts.models import User
from evalhub.benchmarks.models import Prediction
from scoring.errors import InputError
from scoring.human.model_labelled import SUGGESTED_BY

MAX_LABELS = 500

_OWN_FIELDS = ("key", *Place.__dataclass_fields__, "text", "classes", "severity", "comment", "suggestion")


@dataclass(frozen=True)
class Work:
    labels: Sequence[Draft] = ()
    response: dict[str, Any] = field(default_factory=dict)
    dismissed: Collection[str] = ()
    no_errors: bool = False

    @classmethod
    def from_json(cls, given: Mapping[str, Any]) -> "Work":
        labels = [_label(row) for row in given["labels"]]
        return cls(labels, given["response"], given["dismissed"], given.get("no_errors", False))

    @property
    def label_contents(self) -> dict[UUID, tuple[Any, ...]]:
        return {
            label.key: (label.place, list(dict.fromkeys(label.classes)), label.severity, label.comment)
            for label in self.labels
        }

    @property
    def is_clean(self) -> bool:
        """A label takes back that there are no errors."""
        return self.no_errors and not self.labels

    def says_the_same_as(self, other: "Work") -> bool:
        mine, theirs = (
            (each.label_contents, each.response, set(each.dismissed), each.is_clean) for each in (self, other)
        )
        return mine == theirs


def _label(row: Mapping[str, Any]) -> Draft:
    row = {**row, **{name: UUID(str(row[name])) for name in ("key", "relation_key") if row.get(name)}}
    place = Place(**{name: row[name] for name in Place.__dataclass_fields__ if name in row})
    content = {name: row[name] for name in ("key", "classes", "severity", "comment", "text") if name in row}
    return Draft(place, **content, extra={"suggestion": row["suggestion"]} if "suggestion" in row else {})


def shown_outputs(assignment: Assignment) -> list[Prediction]:
    outputs = assignment.outputs.select_related("prediction__run__system").defer("prediction__run__report")
    return [attention_checks.shown_prediction(assignment, output.prediction) for output in outputs]


def own_labels(assignment: Assignment, **only: Any) -> list[dict[str, Any]]:
    """In the order they were made, and without anything that names the system."""
    rows = label_rows(assignment.labels.filter(**only).order_by("pk"), extra="extra")
    return list(map(_own_label, rows))


def _own_label(row: Mapping[str, Any]) -> dict[str, Any]:
    whole = {**row, "suggestion": row["extra"].get("suggestion")}
    return {name: whole[name] for name in _OWN_FIELDS if whole[name] is not None}


def stored_work(assignment: Assignment) -> dict[str, Any]:
    """As JSON. Of a submitted assignment, this is the rating that counts."""
    return stored_works([assignment])[assignment.pk]


def stored_works(assignments: Sequence[Assignment]) -> dict[int, dict[str, Any]]:
    """The same for many at once, by id."""
    works: dict[int, dict[str, Any]] = {
        each.pk: {
            "labels": [],
            "response": each.response,
            "dismissed": [offer["id"] for offer in each.suggestions or () if offer["dismissed"]],
            **({"no_errors": True} if each.no_errors else {}),
        }
        for each in assignments
    }
    labels = ErrorLabel.objects.filter(assignment__in=works, deleted_at=None).order_by("pk")
    for row in label_rows(labels, assignment="assignment_id", extra="extra"):
        works[row["assignment"]]["labels"].append(_own_label(row))
    return works


def store_work(*, assignment: Assignment, work: Work) -> None:
    """Refuses work that the session does not take. Call it in a transaction."""
    if len(work.labels) > MAX_LABELS:
        raise InputError(f"An output takes at most {MAX_LABELS} labels.")
    known, wanted = Work.from_json(stored_work(assignment)).label_contents, work.label_contents
    changed = [label for label in work.labels if known.get(label.key) != wanted[label.key]]
    _set_response(assignment, work)
    _set_labels(assignment, changed, known.keys() - wanted.keys())
    assignment.no_errors = work.is_clean
    assignment.save(update_fields=["response", "suggestions", "no_errors"])


def _check(assignment: Assignment, draft: Draft) -> None:
    protocol = protocol_of(assignment.session)
    if not protocol.takes_spans(assignment.session):
        raise InputError("This session takes no labels.")
    if draft.classes and not protocol.takes_classes:
        raise InputError("In this session a label has a severity, but no class.")


def _set_response(assignment: Assignment, work: Work) -> None:
    session, offers = assignment.session, assignment.suggestions or []
    accepted = {draft.extra["suggestion"] for draft in work.labels if "suggestion" in draft.extra}
    if unknown := {*work.dismissed, *accepted} - {offer["id"] for offer in offers}:
        raise InputError(f"This item has no suggestion {min(unknown)!r}.")
    for offer in offers:
        offer["dismissed"] = offer["id"] in work.dismissed
    assignment.response = work.response and protocol_of(session).check_response(session, assignment, work.response)


def _with_origin(assignment: Assignment, draft: Draft) -> Draft:
    for offer in assignment.suggestions or ():
        if offer["id"] == draft.extra.get("suggestion"):
            extra = draft.extra | ({SUGGESTED_BY: offer["models"]} if "models" in offer else {})
            return replace(draft, origin=ErrorLabel.Origin.SUGGESTION, extra=extra)
    return draft


def _set_labels(assignment: Assignment, changed: Sequence[Draft], removed: Collection[Any]) -> None:
    user, shown = cast(User, assignment.rater.user), shown_outputs(assignment)[0]
    stored = {label.key: label for label in assignment.labels.all()}
    for key in removed:
        services.delete_label(label=stored[key], user=user)
    for draft in changed:
        _check(assignment, draft)
        if (label := stored.get(draft.key)) is None:
            services.add_label(assignment=assignment, prediction=shown, draft=_with_origin(assignment, draft))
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
