"""Finds text in any case and script, by scanning the folded copies. An index would miss two-character words."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, Example, Prediction, Reason, Score
from evalhub.benchmarks.run_names import Runs
from evalhub.benchmarks.search_text import fold
from scoring.data import render
from scoring.errors import InputError
from scoring.metric import Mask

REASONS = "reasons"
FIELDS = ("sources", "references", "outputs", REASONS)
# Followed by a system's name, it is the field of that system's outputs alone.
OUTPUT_OF = "output."
MAX_QUERY_CHARACTERS = 2000


def search(eval_set: EvalSet, runs: Runs, query: str, field: str = "") -> Mask:
    """The examples that hold `query` in `field`, or in any field."""
    field, system = ("outputs", field.removeprefix(OUTPUT_OF)) if field.startswith(OUTPUT_OF) else (field, "")
    if field and field not in FIELDS:
        raise InputError(f"Search cannot look in {field!r}. Choose from: {', '.join(FIELDS)}, {OUTPUT_OF}SYSTEM.")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise InputError(f"A search may have up to {MAX_QUERY_CHARACTERS:,} characters.")
    folded, run_ids = fold(query), frozenset(run.pk for run in runs.named_or_all(system))
    matching: dict[str, QuerySet[Example] | QuerySet[Prediction] | QuerySet[Reason]] = {
        "sources": eval_set.examples.filter(folded_sources__contains=folded),
        "references": eval_set.examples.filter(folded_references__contains=folded),
        "outputs": Prediction.objects.filter(run__in=run_ids, folded__contains=folded),
        REASONS: Reason.objects.filter(score__run__in=run_ids, folded__contains=folded),
    }
    scores = _explained_scores(run_ids) if field in ("", REASONS) else None

    def scan() -> Mask:
        mask = np.zeros(eval_set.size, dtype=bool)
        for name in [field] if field else FIELDS:
            mask[list(matching[name].filter(position__lt=len(mask)).values_list("position", flat=True))] = True
        if field in ("", "references"):
            mask[_with_relation(eval_set, folded)] = True
        return mask

    return cached(("search", eval_set.stamp, run_ids, scores, folded, field), scan)


def systems_holding(runs: Runs, query: str, field: str, positions: Collection[int]) -> dict[int, list[str]]:
    """By position, the systems in whose output the search finds `query`. Empty if `field` is not the outputs."""
    if field not in ("", "outputs") and not field.startswith(OUTPUT_OF):
        return {}
    system = field.removeprefix(OUTPUT_OF) if field.startswith(OUTPUT_OF) else ""
    names = {runs.get(system).pk: system} if system else {run.pk: name for name, run in runs.newest.items()}
    matching = Prediction.objects.filter(run__in=names, position__in=positions, folded__contains=fold(query))
    found = defaultdict(set)
    for position, run in matching.values_list("position", "run"):
        found[position].add(run)
    return {position: [name for run, name in names.items() if run in own] for position, own in found.items()}


def _explained_scores(run_ids: frozenset[int]) -> frozenset[UUID]:
    """The stamps of those that have reasons. Other scores arrive without outdating a search."""
    explained = Score.objects.filter(Exists(Reason.objects.filter(score=OuterRef("pk"))), run__in=run_ids)
    return frozenset(explained.values_list("stamp", flat=True))


def describe_field(field: str) -> str:
    if field.startswith(OUTPUT_OF):
        return f"outputs of {field.removeprefix(OUTPUT_OF)}"
    return field or "any text"


def _with_relation(eval_set: EvalSet, folded: str) -> list[int]:
    """Gold relations have no folded copy. They are searched in the form that systems' tuples are."""
    current = eval_set.relations.filter(current=True, position__lt=eval_set.size).order_by()
    return [each.position for each in current.iterator() if folded in fold(render(each.to_relation()))]
