"""A label points at its class and severity, but its history, suggestions and unsubmitted changes name them by slug."""

from collections.abc import Callable, Mapping
from typing import Any

from django.db.models import QuerySet

from annotations.models import Assignment, LabelRevision, Taxonomy
from scoring.execution.chunks import chunked


def follow_slugs(*, taxonomy: Taxonomy, classes: Mapping[str, str], severities: Mapping[str, str]) -> None:
    """Each mapping gives the new slug for an old one."""
    if not (classes or severities):
        return

    def renamed(label: dict[str, Any]) -> dict[str, Any]:
        severity = severities.get(label["severity"], label["severity"])
        return {**label, "classes": [classes.get(slug, slug) for slug in label["classes"]], "severity": severity}

    revisions = LabelRevision.objects.filter(label__assignment__session__taxonomy=taxonomy)
    assignments = Assignment.objects.filter(session__taxonomy=taxonomy)
    _rewrite(revisions, "content", renamed)
    _rewrite(assignments, "suggestions", lambda offers: [{**one, "label": renamed(one["label"])} for one in offers])
    _rewrite(assignments, "changes", lambda work: {**work, "labels": list(map(renamed, work["labels"]))})


def _rewrite(rows: QuerySet[Any], field: str, change: Callable[[Any], Any]) -> None:
    for chunk in chunked(list(rows.filter(**{f"{field}__isnull": False}).values_list("pk", flat=True))):
        stored = rows.model.objects.filter(pk__in=chunk).values_list("pk", field)
        changed = [rows.model(pk=pk, **{field: new}) for pk, old in stored if old and (new := change(old)) != old]
        rows.model.objects.bulk_update(changed, [field])
