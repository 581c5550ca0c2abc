"""A label points at its class and severity, but its history and the suggestions name them by slug."""

from collections.abc import Mapping
from typing import Any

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
    for chunk in chunked(list(revisions.values_list("pk", flat=True))):
        stored = LabelRevision.objects.filter(pk__in=chunk).values_list("pk", "content")
        changed = [LabelRevision(pk=pk, content=new) for pk, old in stored if (new := renamed(old)) != old]
        LabelRevision.objects.bulk_update(changed, ["content"])

    offered = Assignment.objects.filter(session__taxonomy=taxonomy, suggestions__isnull=False)
    for chunk in chunked(list(offered.values_list("pk", flat=True))):
        assignments = list(Assignment.objects.filter(pk__in=chunk).only("suggestions"))
        for each in assignments:
            each.suggestions = [{**offer, "label": renamed(offer["label"])} for offer in each.suggestions or ()]
        Assignment.objects.bulk_update(assignments, ["suggestions"])
