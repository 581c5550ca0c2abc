"""Errors that the kind's rules propose. One counts only once a rater has made a label of it."""

from collections import defaultdict
from typing import Any

from annotations.labels.queries import label_rows
from annotations.labels.targets import place_of_span
from annotations.models import AnnotationSession, Assignment, ErrorLabel
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions.access import hides_gold
from annotations.taxonomies.tree import TaxonomyTree
from scoring.data import Example, Output
from scoring.human.ratings import PLACE, ErrorSpan
from scoring.human.weights import fold

FATES = ("kept", "edited", "deleted", "ignored")
MAX_SUGGESTIONS = 100

# A suggestion as offered: `id`, `rule`, `reason`, `dismissed`, and the `label` that accepting it makes.
Offer = dict[str, Any]


def offer_suggestions(*, assignment: Assignment, example: Example, output: Output, tree: TaxonomyTree) -> list[Offer]:
    """They are stored when first shown, so that the report counts what was offered, even if gold or rules change."""
    if hides_gold(assignment):
        return []  # A suggestion compares the output with the gold, so it would give the gold away.
    session = assignment.session
    protocol = protocol_of(session)
    if assignment.suggestions is None and session.suggestions and protocol.takes_spans(session):
        found = session.eval_set.task.get_kind().suggest(example, output, session.eval_set.settings)
        assignment.suggestions = [
            {
                "id": suggestion.key,
                "rule": suggestion.rule,
                "reason": suggestion.span.comment,
                "dismissed": False,
                "label": {
                    **(suggestion.span.details.get(PLACE) or place_of_span(suggestion.span)),
                    "classes": _classes(suggestion.span, tree) if protocol.takes_classes else [],
                    "severity": _severity(suggestion.span, tree),
                },
            }
            for suggestion in found[:MAX_SUGGESTIONS]
        ]
        Assignment.objects.filter(pk=assignment.pk, suggestions__isnull=True).update(suggestions=assignment.suggestions)
    return assignment.suggestions or []


def fates(session: AnnotationSession) -> dict[str, dict[str, int]]:
    """By rule, how many of its suggestions met each of `FATES`, in the ratings that count."""
    excluded = session.participants.filter(excluded=True).values("rater")
    ratings = session.assignments.filter(
        purpose=Assignment.Purpose.RATING, state=Assignment.State.SUBMITTED, suggestions__isnull=False
    ).exclude(rater__in=excluded)
    accepted = ErrorLabel.objects.live().filter(assignment__in=ratings, origin=ErrorLabel.Origin.SUGGESTION)
    rows = label_rows(accepted, assignment="assignment_id", extra="extra")
    labels = {(row["assignment"], row["extra"].get("suggestion")): row for row in rows}
    counts: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(FATES, 0))
    for pk, offers in ratings.values_list("pk", "suggestions").iterator():
        for offer in offers or ():
            counts[offer["rule"]][_fate(offer, labels.get((pk, offer["id"])))] += 1
    return dict(sorted(counts.items()))


def _fate(offer: Offer, row: dict[str, Any] | None) -> str:
    if row is None:
        return "deleted" if offer["dismissed"] else "ignored"
    return "kept" if all(str(row[name]) == str(value) for name, value in offer["label"].items()) else "edited"


def _classes(span: ErrorSpan, tree: TaxonomyTree) -> list[str]:
    """A class that this taxonomy lacks is left to the rater."""
    known = {fold(name): slug for slug, each in tree.classes.items() for name in (slug, each.name)}
    return [known[name] for path in span.classes if (name := fold(path).rpartition("/")[2]) in known]


def _severity(span: ErrorSpan, tree: TaxonomyTree) -> str:
    return span.severity if span.severity in tree.severities else next(iter(tree.severities), "")
