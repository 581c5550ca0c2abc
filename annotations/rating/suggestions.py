"""Errors that the kind's rules or a model propose. One counts only once a rater has made a label of it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet

from annotations.labels.queries import label_rows
from annotations.labels.targets import place_of_span
from annotations.models import AnnotationSession, Assignment, ErrorLabel
from annotations.rating.model_errors import marked_errors
from annotations.rating.protocols.base import Protocol
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions.access import hides_gold
from annotations.sessions.results.counting import counted
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.benchmarks.models import Prediction
from scoring.data import Example
from scoring.human.model_labelled import SUGGESTED_BY
from scoring.human.ratings import PLACE, ErrorSpan, Suggestion
from scoring.human.weights import fold

FATES = ("kept", "edited", "deleted", "ignored")
MAX_SUGGESTIONS = 100

# A suggestion as offered: `id`, `rule`, `reason`, `dismissed`, and the `label` that accepting it makes. That of a model
# also has `models`, the names of all that marked its place. Raters never get those: a system may have one too.
Offer = dict[str, Any]


def offer_suggestions(
    *, assignment: Assignment, example: Example, shown: Prediction, tree: TaxonomyTree
) -> list[Offer]:
    """They are stored when first shown, so that the report counts what was offered, even if gold or rules change."""
    if hides_gold(assignment):
        return []  # A rule compares the output with the gold, and a model may have, so they would give the gold away.
    session = assignment.session
    protocol = protocol_of(session)
    # A rating that was made before the lead chose a model was not swayed by it.
    sources = [] if assignment.state == Assignment.State.SUBMITTED else session.suggested_by
    if assignment.suggestions is None and (session.suggestions or sources) and protocol.takes_spans(session):
        offers = _of_models(marked_errors(sources, example, shown), protocol, tree) if sources else []
        if session.suggestions:
            found = session.eval_set.task.get_kind().suggest(example, shown.to_output(), session.eval_set.settings)
            offers += [_offer(suggestion, protocol, tree) for suggestion in found[:MAX_SUGGESTIONS]]
        assignment.suggestions = offers[:MAX_SUGGESTIONS]
        Assignment.objects.filter(pk=assignment.pk, suggestions__isnull=True).update(suggestions=assignment.suggestions)
    return assignment.suggestions or []


def _offer(suggestion: Suggestion, protocol: Protocol, tree: TaxonomyTree) -> Offer:
    span = suggestion.span
    return {
        "id": suggestion.key,
        "rule": suggestion.rule,
        "reason": span.comment,
        "dismissed": False,
        "label": {
            **(span.details.get(PLACE) or place_of_span(span)),
            "classes": _classes(span, tree) if protocol.takes_classes else [],
            "severity": _severity(span, tree),
        },
    }


def _of_models(errors: Iterable[tuple[str, ErrorSpan]], protocol: Protocol, tree: TaxonomyTree) -> list[Offer]:
    """One for each place. A model's comment is left out, since it may quote a reference that is not shown."""
    offered = list(tree.severities)[: protocol.severities]
    offers: dict[str, Offer] = {}
    for model, span in errors:
        # ESA has no critical errors, and such an error must not come as a minor one.
        severity = "major" if span.severity == "critical" and "critical" not in offered else span.severity
        bare = replace(span, severity=severity if severity in offered else "", comment="", details={})
        suggestion = Suggestion("model", bare)
        offer: Offer = _offer(suggestion, protocol, tree) | {"rule": f"{model}, model-labelled", "models": []}
        models = offers.setdefault(suggestion.key, offer)["models"]
        if model not in models:
            models.append(model)
    return list(offers.values())


def models_shown(assignments: QuerySet[Assignment]) -> dict[int, list[str]]:
    """By a rating's id, the models whose suggestions its rater saw. An imported rating has them in its `private`."""
    offered = Q(suggestions__isnull=False) | Q(private__has_key=SUGGESTED_BY)
    rows = assignments.filter(offered, purpose=Assignment.Purpose.RATING).values_list("pk", "suggestions", "private")
    shown = (
        (pk, private.get(SUGGESTED_BY) or sorted({name for offer in offers or () for name in offer.get("models", ())}))
        for pk, offers, private in rows.iterator()
    )
    return {pk: names for pk, names in shown if names}


def fates(session: AnnotationSession) -> dict[str, dict[str, int]]:
    """By rule or model, how many of its suggestions met each of `FATES`, in the ratings that count."""
    ratings = counted(session.assignments.filter(purpose=Assignment.Purpose.RATING, suggestions__isnull=False))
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
    """A class that this taxonomy lacks or has retired is left to the rater."""
    known = {fold(name): slug for slug, each in tree.classes.items() for name in (slug, each.name)}
    # Several parents may have a class of one name, so a whole path goes first. Rules know only the original's paths.
    paths = {fold(each.path(slug)): slug for each in (tree.original, tree) if each for slug in each.classes}
    found = (paths.get(fold(path)) or known.get(fold(path).rpartition("/")[2]) for path in span.classes)
    return [slug for slug in found if slug in tree.offered]


def _severity(span: ErrorSpan, tree: TaxonomyTree) -> str:
    return span.severity if span.severity in tree.severities else next(iter(tree.severities), "")
