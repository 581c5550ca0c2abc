"""Who may see which labels, and labels as the plain rows that pages, routes and exports share."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import BooleanField, ExpressionWrapper, Q
from django.shortcuts import get_object_or_404

from annotations.models import Assignment, ErrorLabel, LabelClass
from annotations.models.labels import LabelQuerySet
from annotations.models.raters import full_name
from annotations.sessions.access import withheld_from
from annotations.sessions.results.counting import by_models, is_included, is_superseded
from evalhub.accounts.models import User, Visitor
from evalhub.accounts.roles import Right, Rights
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet
from scoring.execution.chunks import chunked
from scoring.human.model_labelled import SUGGESTED_BY, marked_name

LabelRow = dict[str, Any]

_SUPERSEDED = is_superseded("assignment__")
# A row's keys in order, each with the lookup that fills it.
_LOOKUPS: dict[str, Any] = {
    "key": "key",
    "annotator": full_name("assignment__rater__"),
    "system": "prediction__run__system__name",
    "example": "prediction__position",
    "start": "start",
    "end": "end",
    "text": "text",
    "classes": "pk",
    "severity": "severity__slug",
    "comment": "comment",
    "target": "target",
    "source_index": "source_index",
    "tuple_index": "tuple_index",
    "part_index": "part_index",
    "relation_key": "relation_key",
    "run_version": "prediction__run__version",
    "session": "assignment__session_id",
    "purpose": "assignment__purpose",
    "taxonomy": "assignment__session__taxonomy__slug",
    "origin": "origin",
    "version": "version",
    "created_at": "created_at",
    "updated_at": "updated_at",
    "superseded": ExpressionWrapper(_SUPERSEDED, BooleanField()),
    "suggested_by_model": ExpressionWrapper(Q(extra__has_key=SUGGESTED_BY), BooleanField()),
}
ROW_KEYS = tuple(_LOOKUPS)
_CHUNK = 900


def visible_labels(user: Visitor, eval_set: EvalSet, rights: Rights) -> LabelQuerySet:
    """The labels to draw and to count. An adjudication stands for its item's ratings, so no error is there twice."""
    return readable_labels(user, eval_set, rights).filter(~_SUPERSEDED)


def readable_labels(user: Visitor, eval_set: EvalSet, rights: Rights) -> LabelQuerySet:
    """Members see the standing session.

    Managers also see the finished work of teams, but not of a blind session that they are still rating in.
    """
    if Right.LABEL not in rights:
        return ErrorLabel.objects.none()
    allowed = Q(assignment__session__standing=True, assignment__session__eval_set=eval_set)
    if Right.MANAGE in rights:
        teams = eval_set.sessions.exclude(pk__in=withheld_from(user))
        allowed |= (
            Q(assignment__session__in=teams, assignment__state=Assignment.State.SUBMITTED)
            & ~Q(assignment__purpose=Assignment.Purpose.CHECK)
            & is_included("assignment__")
        )
    of_set = ErrorLabel.objects.live().filter(assignment__session__eval_set=eval_set)
    return of_set.filter(
        allowed, access.seen_systems(user, "prediction__run__system"), prediction__run__system__archived=False
    )


def model_labels(user: Visitor, eval_set: EvalSet, rights: Rights) -> LabelQuerySet:
    """Those who may see a team's labels may see its model's, which are listed beside them and never counted."""
    teams = eval_set.sessions.exclude(pk__in=withheld_from(user)) if Right.MANAGE in rights else ()
    return ErrorLabel.objects.live().filter(assignment__in=by_models(Assignment.objects.filter(session__in=teams)))


def in_reading_order(labels: LabelQuerySet) -> LabelQuerySet:
    return labels.order_by("prediction__position", "prediction__run__system__name", "prediction__run__version", "pk")


def label_rows(labels: LabelQuerySet, **more: str) -> Iterator[LabelRow]:
    """`more` adds keys, each with its lookup. Rows name system and annotator, so they are not for blind raters."""
    lookups = {**_LOOKUPS, **more}
    stored = labels.values_list(*lookups.values()).iterator(_CHUNK)
    for chunk in chunked((dict(zip(lookups, values, strict=True)) for values in stored), _CHUNK):
        classes = defaultdict(list)
        links = LabelClass.objects.filter(label__in=[row["classes"] for row in chunk])
        for label_id, slug in links.values_list("label", "error_class__slug"):
            classes[label_id].append(slug)
        for row in chunk:
            if row["purpose"] == Assignment.Purpose.MODEL:
                row["annotator"] = marked_name(row["annotator"].partition(":")[2])
            yield {**row, "classes": classes[row["classes"]], "severity": row["severity"] or ""}


def label_row(label: ErrorLabel) -> LabelRow:
    (row,) = label_rows(ErrorLabel.objects.filter(pk=label.pk))
    return row


def changeable_label(user: User, eval_set: EvalSet, key: UUID) -> ErrorLabel:
    """A label of the standing session, deleted or not, for its author or a manager."""
    standing = ErrorLabel.objects.filter(assignment__session__eval_set=eval_set, assignment__session__standing=True)
    label = get_object_or_404(standing.select_related("assignment__rater"), key=key)
    if label.assignment.rater.user_id != user.pk and Right.MANAGE not in access.rights_in(user, eval_set.task):
        raise PermissionDenied("Only its author or a manager can change a label.")
    return label
