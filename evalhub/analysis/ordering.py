"""The order of a slice's examples, from the `sort`, `against`, `gap` and `seed` parameters."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalhub.analysis.averages import Average
from evalhub.analysis.leads import leads
from evalhub.analysis.results import Results
from evalhub.analysis.selection import Selection
from evalhub.analysis.sort_keys import SortKey
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet
from scoring.errors import InputError
from scoring.formats.limits import MAX_NAME_CHARACTERS
from scoring.metric import Floats, Measure

Positions = NDArray[np.intp]


def _lengths(texts: list[str]) -> Floats:
    return np.array([len(text) for text in texts], dtype=np.float64)


def alphabetical_ranks(texts: list[str]) -> Floats:
    # Decomposed, so that "Äpfel" stands with the a's and not after "Zoo".
    keys = [unicodedata.normalize("NFKD", text).casefold() for text in texts]
    rank = {key: number for number, key in enumerate(sorted(set(keys)))}
    return np.array([rank[key] for key in keys], dtype=np.float64)


_BY_TEXT: dict[str, tuple[str, Callable[[list[str]], Floats]]] = {
    "source_length": ("sources", _lengths),
    "reference_length": ("references", _lengths),
    "source": ("sources", alphabetical_ranks),
    "reference": ("references", alphabetical_ranks),
}
PLAIN_SORTS = ("index", *_BY_TEXT, "random")
GAPS = ("sentence", "corpus")


@dataclass(frozen=True)
class Sort:
    """What `sort` and `against` mean, with every name as the set spells it."""

    falling: bool
    key: str
    # The chosen systems, and any other system or version that the two parameters name.
    results: Results
    system: str = ""
    against: str = ""

    @classmethod
    def of(cls, selection: Selection) -> "Sort":
        sort, against = selection.get("sort") or "index", selection.get("against").strip()
        if sort.removeprefix("-") in PLAIN_SORTS:
            return cls(sort.startswith("-"), sort.removeprefix("-"), selection.results)
        results = _with_named_versions(selection, sort, against)
        parts = SortKey.of(sort, results.measures)
        try:
            measure = results.measure(parts.key)
        except InputError as error:
            known = ", ".join([*PLAIN_SORTS, *(f"{name}:SYSTEM" for name in results.measures)])
            raise InputError(
                f"Examples cannot be sorted by {sort.removeprefix('-')!r}. Choose from: {known}."
            ) from error
        for name in filter(None, (parts.system, against)):
            selection.runs.get(name)
        return cls(parts.falling, measure.name, results, selection.spelt(parts.system), selection.spelt(against))


def _with_named_versions(selection: Selection, sort: str, against: str) -> Results:
    """A score from people or from elsewhere may exist only for the version that is sorted by.

    So that version is looked up before the score is. Either name may hold colons, so every ending is tried.
    """
    tail = sort[-MAX_NAME_CHARACTERS - 20 :]
    endings = [tail[at + 1 :] for at, character in enumerate(tail) if character == ":"]
    named = {selection.spelt(name) for name in (*endings, against) if name and selection.runs.has(name)}
    if not (others := {name: selection.run_named(name) for name in named if name not in selection.results.runs}):
        return selection.results
    return Results(selection.eval_set, {**selection.results.runs, **others})


def ordered_positions(selection: Selection) -> Positions:
    """Equal values keep the set's order, and examples without a value come last, in either direction."""
    sort, seed = Sort.of(selection), selection.get("seed")
    is_plain = (selection.get("sort") or "index").removeprefix("-") in PLAIN_SORTS

    def compute() -> Positions:
        positions = np.flatnonzero(selection.mask)
        values = (_plain_values(selection.eval_set, sort.key, seed) if is_plain else _scores(selection, sort))[
            positions
        ]
        return positions[np.argsort(-values if sort.falling else values, kind="stable")]

    # A system to sort by need not be among those shown, so its scores are not part of the selection's stamp.
    return cached(("order", selection.stamp, sort.falling, sort.key, seed), compute) if is_plain else compute()


def _plain_values(eval_set: EvalSet, key: str, seed: str) -> NDArray[Any]:
    if key == "index":
        return np.arange(eval_set.size)
    if key == "random":
        if seed and not (seed.isdecimal() and len(seed) < 20):
            raise InputError(f"The seed must be a whole number, not {seed!r}.")
        return np.random.default_rng(int(seed or 0)).permutation(eval_set.size)
    return cached(("sort values", eval_set.stamp, key), lambda: _text_values(eval_set, key))


def _text_values(eval_set: EvalSet, key: str) -> Floats:
    column, evaluate = _BY_TEXT[key]
    streams = eval_set.examples.filter(position__lt=eval_set.size).order_by("position").values_list(column, flat=True)
    return evaluate([next(filter(None, texts), "") for texts in streams.iterator()])


def _scores(selection: Selection, sort: Sort) -> Floats:
    """One system's sentence scores, or without a name the mean of the chosen systems."""
    measure, gap = sort.results.measure(sort.key), selection.get("gap")
    if gap not in ("", *GAPS):
        raise InputError(f"The gap must be {' or '.join(GAPS)}, not {gap!r}.")
    if gap == "corpus" and sort.system and sort.against:
        amounts = leads(Average(selection), sort.results, measure, (sort.system, sort.against))
        return amounts if measure.higher_is_better else -amounts
    values = _mean_scores(sort.results, measure, [sort.system] if sort.system else list(selection.results.runs))
    return values - _mean_scores(sort.results, measure, [sort.against]) if sort.against else values


def _mean_scores(results: Results, measure: Measure, systems: list[str]) -> Floats:
    if len(systems) > 1:
        results.statistics(measure)  # It reads all their matrices in one query.
    columns = [scores for name in systems if (scores := results.sentence_scores(name, measure)) is not None]
    if not columns:
        return np.full(results.eval_set.size, np.nan)
    counts = np.sum(~np.isnan(columns), axis=0)
    return np.where(counts > 0, np.nansum(columns, axis=0) / np.maximum(counts, 1), np.nan)
