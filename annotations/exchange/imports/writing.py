"""Writes a whole session's assignments and labels, in chunks that leave room for other writers."""

import uuid
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.db import connection, models, transaction
from django.utils import timezone

from annotations.exchange.imports.assignments import ImportedAssignment
from annotations.exchange.imports.taxonomies import SLUG_PREFIX, class_slugs, severity_key, severity_slugs
from annotations.labels.targets import place_of_span
from annotations.models import (
    AnnotationSession,
    AssignedOutput,
    Assignment,
    ErrorLabel,
    LabelClass,
    LabelRevision,
    Participant,
    Rater,
    Taxonomy,
)
from annotations.sessions.results.judgements import UNANCHORED
from annotations.taxonomies.slugs import class_key
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.benchmarks.models import EvalSet, Run
from evalhub.importing.bulk import BulkWriter
from scoring.human.formats.records import RatedSet
from scoring.human.model_labelled import kept_suggesters
from scoring.human.ratings import PLACE, SOURCE, ErrorSpan

_DELETED_AT_ONCE = 300


def write_work(
    session: AnnotationSession,
    work: Sequence[ImportedAssignment],
    rated: RatedSet,
    runs: Mapping[str, Run],
    writer: BulkWriter,
) -> None:
    raters = _enrol(session, {each.by for each in work})
    predictions = {system: dict(run.predictions.values_list("position", "pk")) for system, run in runs.items()}
    shown = [[predictions[system][each.position] for system in each.systems] for each in work]
    keys = [
        (_item_key(ids, each.number), str(each.purpose), raters[each.by]) for each, ids in zip(work, shown, strict=True)
    ]
    rated_before: Counter[str] = Counter()
    now = timezone.now()

    def assignments() -> Iterator[Sequence[Any]]:
        for each, key in zip(work, keys, strict=True):
            is_rating = each.purpose == Assignment.Purpose.RATING
            private = each.said if each.passed is None else {"passed": each.passed}
            slot = rated_before[key[0]] if is_rating else None
            submitted_at = connection.ops.adapt_datetimefield_value(each.submitted_at or now)
            yield *key, each.position, slot, each.response, private, submitted_at
            if is_rating:
                rated_before[key[0]] += 1

    columns = ["item", "purpose", "rater", "position", "slot", "response", "private", "submitted_at"]
    same = {"session": session.pk, "state": Assignment.State.SUBMITTED.value}
    _insert(writer, Assignment, columns, assignments(), **same)
    stored = {row[1:]: row[0] for row in session.assignments.values_list("pk", "item", "purpose", "rater")}
    outputs = ((stored[key], pk, order) for key, ids in zip(keys, shown, strict=True) for order, pk in enumerate(ids))
    _insert(writer, AssignedOutput, ["assignment", "prediction", "order"], outputs)

    texts = {system.name: system.outputs for system in rated.dataset.systems}
    labels = []
    for each, key, ids in zip(work, keys, shown, strict=True):
        source = next(iter(rated.dataset.examples[each.position].sources), "")
        output = texts[each.systems[0]][each.position]
        for span in each.spans:
            text = source if span.side == SOURCE else output.text if output else ""
            labels.append((uuid.uuid4(), stored[key], ids[0], raters[each.by], span, _place(span, text)))
    _write_labels(session, labels, writer)


def _item_key(prediction_ids: Sequence[int], check_number: int) -> str:
    """A file may hold several checks of one rater on one item, so the later ones are numbered."""
    key = Assignment.item_of(prediction_ids)
    return f"{key}#{check_number}" if check_number else key


def _write_labels(
    session: AnnotationSession, labels: Sequence[tuple[uuid.UUID, int, int, int, ErrorSpan, dict]], writer: BulkWriter
) -> None:
    tree = TaxonomyTree(session.taxonomy)
    by_class, by_severity = class_slugs(tree), severity_slugs(tree)
    spans = [span for *_, span, _ in labels]
    severities = {name: by_severity[severity_key(name)] for name in {span.severity for span in spans}}
    classes = {
        paths: list(dict.fromkeys(by_class[class_key(path)] for path in paths))
        for paths in {span.classes for span in spans}
    }
    where = ["target", "start", "end", "source_index", "text"]
    key_field = ErrorLabel._meta.get_field("key")
    rows = (
        (
            *(key_field.get_db_prep_save(key, connection), assignment, prediction, *map(place.get, where)),
            *(tree.severities[severities[span.severity]].pk, span.comment, _extra(span)),
        )
        for key, assignment, prediction, _, span, place in labels
    )
    columns = ["key", "assignment", "prediction", *where, "severity", "comment", "extra"]
    _insert(writer, ErrorLabel, columns, rows, origin=ErrorLabel.Origin.IMPORT.value)
    ids = dict(ErrorLabel.objects.filter(assignment__session=session).values_list("key", "pk"))
    links = ((ids[key], tree.classes[slug].pk) for key, *_, span, _ in labels for slug in classes[span.classes])
    _insert(writer, LabelClass, ["label", "error_class"], links)
    revisions = (
        (
            ids[key],
            author,
            {**place, "classes": classes[span.classes], "severity": severities[span.severity], "comment": span.comment},
        )
        for key, _, _, author, span, place in labels
    )
    ErrorLabel.objects.filter(assignment__session=session, assignment__purpose=Assignment.Purpose.MODEL).update(
        origin=ErrorLabel.Origin.MODEL
    )
    created = LabelRevision.Action.CREATED.value
    _insert(writer, LabelRevision, ["label", "author", "content"], revisions, version=1, action=created)


def _place(span: ErrorSpan, text: str) -> dict[str, Any]:
    return {**place_of_span(span), "text": "" if span.start is None else text[span.start : span.end]}


def _extra(span: ErrorSpan) -> dict[str, Any]:
    extra: dict[str, Any] = kept_suggesters(span.details)
    if span.start is None and not span.missing:
        extra[UNANCHORED] = {PLACE: span.details[PLACE]} if PLACE in span.details else {}
    return extra


def _insert(
    writer: BulkWriter, model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any
) -> None:
    """Every row also gets the values `same`, and the defaults of all other fields."""
    template = model()
    rest = {}
    for field in model._meta.fields:
        if not field.primary_key and field.name not in names:
            value = same[field.name] if field.name in same else field.pre_save(template, add=True)
            is_json = isinstance(field, models.JSONField)
            rest[field.name] = value if is_json else field.get_db_prep_save(value, connection)
    writer.insert(model, [*names, *rest], ((*row, *rest.values()) for row in rows))


@transaction.atomic
def _enrol(session: AnnotationSession, named: set[tuple[str, str]]) -> dict[tuple[str, str], int]:
    """By kind and name the id of each rater, who is the same in all imports. A model is no participant."""
    Rater.objects.bulk_create((Rater(kind=kind, name=name) for kind, name in sorted(named)), ignore_conflicts=True)
    stored = Rater.objects.filter(user=None, name__in={name for _, name in named}).values_list("kind", "name", "pk")
    raters = {(kind, name): pk for kind, name, pk in stored if (kind, name) in named}
    people = (pk for (kind, _), pk in raters.items() if kind == Rater.Kind.IMPORTED)
    Participant.objects.bulk_create(Participant(session=session, rater_id=pk) for pk in people)
    return raters


def discard(sets: models.QuerySet[EvalSet]) -> None:
    """Remove the sessions of imports that were never published, with the raters and taxonomy made for them."""
    for session in AnnotationSession.objects.filter(eval_set__in=sets):
        while ids := list(session.assignments.values_list("pk", flat=True)[:_DELETED_AT_ONCE]):
            LabelRevision.objects.filter(label__assignment__in=ids).delete()
            ErrorLabel.objects.filter(assignment__in=ids).delete()
            Assignment.objects.filter(pk__in=ids).delete()
        raters = list(session.participants.values_list("rater", flat=True))
        with transaction.atomic():
            session.delete()
            Rater.objects.filter(pk__in=raters, participations=None, assignments=None).delete()
            Taxonomy.objects.filter(pk=session.taxonomy_id, slug__startswith=SLUG_PREFIX, sessions=None).delete()
