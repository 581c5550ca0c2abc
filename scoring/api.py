"""`scoring.score`: one metric on lists of strings."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np

from scoring import registry
from scoring.errors import InputError
from scoring.execution.string_lists import as_examples, as_outputs
from scoring.metric import Gold, Statistics


@dataclass(frozen=True)
class Result:
    corpus: float
    sentences: list[float] = field(repr=False)
    signature: str
    statistics: Statistics = field(repr=False, compare=False)


def available_threads() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def score(
    metric: str,
    predictions: Sequence[str],
    references: Sequence[str | Sequence[str | None]],
    *,
    threads: int | None = None,
    **options: Any,
) -> Result:
    """Score `predictions` against `references`, which holds one string, or a list of them, per prediction."""
    scorer = registry.create_metric(metric, **options)
    _check_shapes(predictions, references)
    if threads is not None and threads < 1:
        raise InputError("threads must be 1 or more.")
    gold = Gold(as_examples(_as_tuples(references)))
    for message in scorer.warnings(gold):
        warnings.warn(message, stacklevel=2)
    statistics = scorer.statistics(gold, as_outputs(list(predictions)), threads or available_threads())
    headline = scorer.measures[0]
    corpus = headline.score(statistics)
    return Result(
        corpus=float("nan") if corpus is None else corpus,
        sentences=headline.sentence_scores(statistics).tolist(),
        signature=scorer.signature(gold),
        statistics=statistics,
    )


def _as_tuples(references: Sequence[Any]) -> list[tuple[str, ...]]:
    if set(map(type, references)) == {str}:
        return list(zip(references))
    entries = [(each,) if isinstance(each, str) or not np.iterable(each) else tuple(each) for each in references]
    if all(entries) and set(map(type, chain.from_iterable(entries))) == {str}:
        return entries
    return [_present(entry) for entry in entries]


def _present(entry: Sequence[str | None]) -> tuple[str, ...]:
    texts = tuple(text for text in entry if text is not None)
    if not texts or not all(isinstance(text, str) for text in texts):
        raise InputError(f"Every prediction needs at least one reference, as a string; got {list(entry)!r}.")
    return texts


def _check_shapes(predictions: Sequence[str], references: Sequence[object]) -> None:
    if isinstance(predictions, str) or isinstance(references, str):
        raise InputError("Give predictions and references as lists, even for one example.")
    if len(predictions) != len(references):
        raise InputError(
            f"There are {len(predictions)} predictions but references for {len(references)}. "
            "Give one list of references per prediction, not one list per reference file."
        )
    if len(predictions) == 0:
        raise InputError("There is nothing to score.")
    for index, text in enumerate(predictions):
        if not isinstance(text, str):
            raise InputError(f"Prediction {index} is {text!r}, not a string.")
