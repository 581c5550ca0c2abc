"""Adding and changing labels, in any session. The caller has checked that `user` may."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from annotations.labels.targets import Place, marked_text
from annotations.models import AnnotationSession, Assignment, ErrorClass, ErrorLabel, LabelClass, LabelRevision, Rater
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.models import User
from evalhub.api.conflicts import Conflict
from evalhub.benchmarks.models import Prediction

Action = LabelRevision.Action


class StaleLabel(Conflict):
    default_detail = "This label was changed elsewhere in the meantime."


@dataclass(frozen=True)
class Draft:
    """A label that is not stored yet. `text`, if given, must be what stands at `place`."""

    place: Place
    classes: Sequence[str] = ()
    severity: str = ""
    comment: str = ""
    text: str | None = None
    key: UUID = field(default_factory=uuid4)
    origin: str = ErrorLabel.Origin.PERSON
    extra: dict[str, Any] = field(default_factory=dict)


@transaction.atomic
def add_label(*, assignment: Assignment, prediction: Prediction, draft: Draft) -> tuple[ErrorLabel, bool]:
    """The label, and whether it is new. A draft that is sent again returns its label as it is now."""
    tree = _locked_tree(assignment.session)
    classes = tree.get_classes(draft.classes)
    fields = {
        **asdict(draft.place),
        "assignment": assignment,
        "prediction": prediction,
        "text": marked_text(prediction, draft.place, draft.text),
        "severity": tree.get_severity(draft.severity),
        "comment": draft.comment,
        "origin": draft.origin,
        "extra": draft.extra,
    }
    label, created = ErrorLabel.objects.get_or_create(key=draft.key, defaults=fields)
    if created:
        _link(label, classes)
        _record(label, Action.CREATED, assignment.rater_id)
    elif (label.assignment_id, label.prediction_id) != (assignment.pk, prediction.pk):
        raise Conflict("Another label has this key.")
    return label, created


@transaction.atomic
def edit_label(
    *,
    label: ErrorLabel,
    user: User,
    version: int | None = None,
    classes: Sequence[str] | None = None,
    severity: str | None = None,
    comment: str | None = None,
    place: Place | None = None,
    text: str | None = None,
    shown: Prediction | None = None,
) -> ErrorLabel:
    """`None` leaves a field as it is. An edit that changes nothing succeeds at any version, so it can be resent.

    `shown` is the output as its rater saw it, where that is not the stored one.
    """
    tree = _locked_tree(label.assignment.session)
    label = _lock(label)
    if label.deleted_at:
        raise StaleLabel("This label was deleted elsewhere in the meantime.")
    before = content_of(label)
    if place is not None:
        label.text = marked_text(shown or label.prediction, place, text)
        for name, value in asdict(place).items():
            setattr(label, name, value)
    if severity is not None:
        label.severity = tree.get_severity(severity)
    if comment is not None:
        label.comment = comment
    if classes is not None:
        label.class_links.all().delete()
        _link(label, tree.get_classes(classes))
    return label if content_of(label) == before else _advance(label, Action.EDITED, user, version)


@transaction.atomic
def delete_label(*, label: ErrorLabel, user: User, version: int | None = None) -> ErrorLabel:
    label = _lock(label)
    if label.deleted_at:
        return label
    label.deleted_at = timezone.now()
    return _advance(label, Action.DELETED, user, version)


@transaction.atomic
def restore_label(*, label: ErrorLabel, user: User) -> ErrorLabel:
    label = _lock(label)
    if not label.deleted_at:
        return label
    label.deleted_at = None
    return _advance(label, Action.RESTORED, user, None)


def content_of(label: ErrorLabel) -> dict[str, Any]:
    """What a revision keeps."""
    place = {name: value for name, value in asdict(Place.of(label)).items() if value is not None}
    return {
        **{name: value if isinstance(value, int) else str(value) for name, value in place.items()},
        "text": label.text,
        "classes": list(label.class_links.values_list("error_class__slug", flat=True)),
        "severity": label.severity.slug if label.severity else "",
        "comment": label.comment,
    }


def _locked_tree(session: AnnotationSession) -> TaxonomyTree:
    """Until the transaction ends, the session cannot move to a copy of this taxonomy."""
    locked = AnnotationSession.objects.select_for_update(no_key=True).filter(pk=session.pk)
    session.taxonomy_id = locked.values_list("taxonomy", flat=True).get()
    return TaxonomyTree(session.taxonomy)


def _lock(label: ErrorLabel) -> ErrorLabel:
    return ErrorLabel.objects.select_for_update().get(pk=label.pk)


def _link(label: ErrorLabel, classes: Sequence[ErrorClass]) -> None:
    LabelClass.objects.bulk_create(LabelClass(label=label, error_class=error_class) for error_class in classes)


def _advance(label: ErrorLabel, action: str, user: User, seen_version: int | None) -> ErrorLabel:
    if seen_version not in (None, label.version):
        raise StaleLabel
    label.version += 1
    label.save()
    _record(label, action, Rater.objects.of(user).pk)
    return label


def _record(label: ErrorLabel, action: str, author_id: int) -> None:
    label.revisions.create(version=label.version, action=action, content=content_of(label), author_id=author_id)
