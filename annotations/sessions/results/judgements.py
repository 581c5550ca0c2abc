"""Finished assignments as the plain ratings that the scoring library takes, read in a few queries."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from django.db.models import QuerySet

from annotations.models import AssignedOutput, Assignment, ErrorLabel, LabelClass
from annotations.rating.protocols.base import Protocol
from annotations.sessions.rater_names import rater_names
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.benchmarks.models import Run
from evalhub.benchmarks.run_names import versioned_name
from scoring.human.ratings import COMPARISONS, PLACE, SOURCE, TARGET, ErrorSpan, Item, Rating

# In an imported label's `extra`: its row marked no text, and was no marker of missing content either.
UNANCHORED = "unanchored"
_PLACE_FIELDS = ("target", "start", "end", "source_index", "tuple_index", "part_index", "relation_key")


@dataclass(frozen=True, slots=True)
class Judgement:
    """One finished assignment. `systems` are in the order shown; `labels` are the ids of `spans`."""

    id: int
    item: str
    rater: str
    position: int
    systems: tuple[str, ...]
    response: dict[str, Any]
    spans: tuple[ErrorSpan, ...]
    labels: tuple[int, ...]

    def rating(self, protocol: Protocol) -> Rating:
        """The rating of the whole item. For a pair, the score is that of the system whose name sorts first."""
        score = protocol.score(self.response, self.systems.index(min(self.systems)))
        return Rating(Item("\0".join(sorted(self.systems)), self.position), self.rater, self.spans, score)


def by_output(judgements: Iterable[Judgement], protocol: Protocol) -> list[Rating]:
    """One rating for each rater and output. An output that they compared several times has its mean score."""
    ratings = []
    compared: dict[tuple[Item, str], list[dict[str, Any]]] = defaultdict(list)
    for each in judgements:
        if len(each.systems) == 1:
            ratings.append(each.rating(protocol))
            continue
        for place, system in enumerate(each.systems):
            comparison = {"against": each.systems[1 - place], "place": place, "response": each.response}
            compared[Item(system, each.position), each.rater].append(comparison)
    for (item, rater), comparisons in compared.items():
        score = fmean(protocol.score(each["response"], each["place"]) or 0 for each in comparisons)
        ratings.append(Rating(item, rater, score=score, details={COMPARISONS: comparisons}))
    return ratings


def run_names(runs: Iterable[Run]) -> dict[int, str]:
    """A run goes by its system's name, unless another of `runs` is of the same system."""
    runs = list(runs)
    versions = Counter(run.system_id for run in runs)
    systems = {run.system.name for run in runs}
    return {run.pk: run.system.name if versions[run.system_id] == 1 else versioned_name(run, systems) for run in runs}


def load_judgements(
    assignments: QuerySet[Assignment], tree: TaxonomyTree, systems: Mapping[int, str]
) -> dict[str, list[Judgement]]:
    """By purpose, oldest first."""
    rows = list(
        assignments.order_by("submitted_at", "pk").values_list("pk", "item", "rater", "position", "response", "purpose")
    )
    shown = defaultdict(list)
    for assignment, run in AssignedOutput.objects.filter(assignment__in=assignments).values_list(
        "assignment", "prediction__run"
    ):
        shown[assignment].append(systems[run])
    spans = _load_spans(assignments, tree)
    names = rater_names(row[2] for row in rows)
    found: dict[str, list[Judgement]] = {purpose: [] for purpose in Assignment.Purpose.values}
    for pk, item, rater, position, response, purpose in rows:
        if pk in shown:  # Else it was withdrawn between the queries.
            own = spans.get(pk, {})
            marked = (tuple(own.values()), tuple(own))
            found[purpose].append(Judgement(pk, item, names[rater], position, tuple(shown[pk]), response, *marked))
    return found


def _load_spans(assignments: QuerySet[Assignment], tree: TaxonomyTree) -> dict[int, dict[int, ErrorSpan]]:
    labels = ErrorLabel.objects.live().filter(assignment__in=assignments)
    paths = {error_class.pk: tree.path(slug) for slug, error_class in tree.classes.items()}
    classes = defaultdict(list)
    for label, error_class in LabelClass.objects.filter(label__in=labels).values_list("label", "error_class"):
        classes[label].append(paths[error_class])
    severities = {severity.pk: slug for slug, severity in tree.severities.items()}
    default = next(iter(tree.severities), "")
    spans: dict[int, dict[int, ErrorSpan]] = defaultdict(dict)
    rows = labels.order_by("pk").values_list("pk", "assignment", "severity", "comment", "extra", *_PLACE_FIELDS)
    for pk, assignment, severity, comment, extra, *place in rows:
        where = _where(dict(zip(_PLACE_FIELDS, place, strict=True)), extra)
        spans[assignment][pk] = ErrorSpan(
            tuple(classes.get(pk, ())), severities.get(severity, default), comment=comment, **where
        )
    return spans


def _where(place: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    """A label that is not on the output or the first source has its place kept in the details."""
    target = place["target"]
    if target == ErrorLabel.Target.OUTPUT or (target == ErrorLabel.Target.SOURCE and not place["source_index"]):
        side = SOURCE if target == ErrorLabel.Target.SOURCE else TARGET
        return {"side": side, "start": place["start"], "end": place["end"]}
    if target == ErrorLabel.Target.MISSING:
        return {"details": extra[UNANCHORED]} if UNANCHORED in extra else {"missing": True}
    given = {name: value for name, value in place.items() if value is not None}
    return {"details": {PLACE: {name: value if type(value) is int else str(value) for name, value in given.items()}}}
