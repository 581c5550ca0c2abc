"""The order of a slice's examples, from the `sort`, `against` and `seed` parameters."""

import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalhub.analysis.results import Results
from evalhub.analysis.selection import Selection
from evalhub.analysis.sort_keys import SortKey
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet
from scoring.errors import InputError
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


def ordered_positions(selection: Selection) -> Positions:
    """Equal values keep the set's order, and examples without a value come last, in either direction."""
    sort, against, seed = selection.get("sort") or "index", selection.get("against"), selection.get("seed")

    parts = SortKey.of(sort, selection.results.measures)

    def compute() -> Positions:
        positions = np.flatnonzero(selection.mask)
        values = _values(selection, parts, against, seed)[positions]
        return positions[np.argsort(-values if parts.falling else values, kind="stable")]

    # A system to sort by need not be among those shown, so its scores are not part of the selection's stamp.
    is_plain = parts.key in PLAIN_SORTS and not parts.system
    return cached(("order", selection.stamp, sort, seed), compute) if is_plain else compute()


def _values(selection: Selection, parts: SortKey, against: str, seed: str) -> NDArray[Any]:
    eval_set, name, system = selection.eval_set, parts.key, parts.system
    key = f"{name}:{system}" if system else name
    if key == "index":
        return np.arange(eval_set.size)
    if key == "random":
        if seed and not (seed.isdecimal() and len(seed) < 20):
            raise InputError(f"The seed must be a whole number, not {seed!r}.")
        return np.random.default_rng(int(seed or 0)).permutation(eval_set.size)
    if key in _BY_TEXT:
        return cached(("sort values", eval_set.stamp, key), lambda: _text_values(eval_set, key))
    try:
        measure = selection.results.measure(name)
    except InputError as error:
        known = ", ".join([*PLAIN_SORTS, *(f"{name}:SYSTEM" for name in selection.results.measures)])
        raise InputError(f"Examples cannot be sorted by {key!r}. Choose from: {known}.") from error
    values = _mean_scores(selection, measure, system)
    return values - _mean_scores(selection, measure, against) if against else values


def _text_values(eval_set: EvalSet, key: str) -> Floats:
    column, evaluate = _BY_TEXT[key]
    streams = eval_set.examples.filter(position__lt=eval_set.size).order_by("position").values_list(column, flat=True)
    return evaluate([next(filter(None, texts), "") for texts in streams.iterator()])


def _mean_scores(selection: Selection, measure: Measure, system: str) -> Floats:
    """One system's sentence scores, or without a name the mean of the chosen systems."""
    results = selection.results
    if system and system not in results.runs:
        results = Results(selection.eval_set, {**results.runs, system: selection.runs.get(system)})
    columns = [
        scores
        for name in ([system] if system else results.runs)
        if (scores := results.sentence_scores(name, measure)) is not None
    ]
    if not columns:
        return np.full(selection.eval_set.size, np.nan)
    counts = np.sum(~np.isnan(columns), axis=0)
    return np.where(counts > 0, np.nansum(columns, axis=0) / np.maximum(counts, 1), np.nan)
