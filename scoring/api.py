"""`scoring.score`, for one metric on lists of strings, and `scoring.evaluate`, for a whole table or folder."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from scoring import registry
from scoring.errors import InputError
from scoring.evaluation.data_frames import data_frame
from scoring.evaluation.evaluate import evaluate_set
from scoring.execution.string_lists import as_examples, as_outputs
from scoring.metric import Gold, Statistics

if TYPE_CHECKING:
    from scoring.evaluation.results import Results

_SYSTEM = "the system"


@dataclass(frozen=True)
class Result:
    corpus: float
    sentences: list[float] = field(repr=False)
    signature: str
    statistics: Statistics = field(repr=False, compare=False)
    # What was done to the texts before they were scored.
    notes: Sequence[str] = field(default=(), repr=False)
    # The name of the measure.
    name: str = field(default="score", repr=False)

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each example."""
        return data_frame({self.name: self.sentences})


def evaluate(
    data: Any, metrics: str | Sequence[str] = (), *, name: str = "table", threads: int | None = None, **options: Any
) -> "Results":
    """Score a DataFrame, a Hugging Face dataset or a path, as `evalhub score` does. `options` are that command's.

    A table's set is called `name`, and so is a system that no column names.
    """
    from scoring.evaluation import results

    return results.evaluate(data, metrics, name, threads, **options)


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
    if hasattr(predictions, "columns") or hasattr(predictions, "column_names"):
        raise InputError("Give one column of the table as predictions, or the whole table to scoring.evaluate.")
    if hasattr(references, "itertuples"):
        references = list(references.itertuples(index=False, name=None))
    _check_shapes(predictions, references)
    if threads is not None and threads < 1:
        raise InputError("threads must be 1 or more.")
    gold = Gold(as_examples(_as_tuples(references)))
    # Warn first, so that nobody waits for a slow metric to learn that its options are wrong.
    for message in scorer.for_set(gold).warnings(gold):
        warnings.warn(message, stacklevel=2)
    (result,) = evaluate_set(gold, [scorer], {_SYSTEM: as_outputs(list(predictions))}, threads=threads)
    statistics = result.systems[_SYSTEM]
    corpus = result.measure.score(statistics)
    return Result(
        corpus=float("nan") if corpus is None else corpus,
        sentences=result.measure.sentence_scores(statistics).tolist(),
        signature=result.signature,
        statistics=statistics,
        notes=result.notes,
        name=result.measure.name,
    )


def _as_tuples(references: Sequence[Any]) -> list[tuple[str, ...]]:
    if set(map(type, references)) == {str}:
        return list(zip(references))
    if (keyed := next((each for each in references if isinstance(each, Mapping)), None)) is not None:
        raise InputError(f"References must be strings or lists of them, not dictionaries. Take one of {list(keyed)}.")
    entries = [(each,) if isinstance(each, str) or not np.iterable(each) else tuple(each) for each in references]
    if all(entries) and set(map(type, chain.from_iterable(entries))) == {str}:
        return entries
    return [_present(entry) for entry in entries]


def _present(entry: Sequence[Any]) -> tuple[str, ...]:
    texts = tuple(text for text in entry if not _is_missing(text))
    if not texts or not all(isinstance(text, str) for text in texts):
        raise InputError(f"Every prediction needs at least one reference, as a string; got {list(entry)!r}.")
    return texts


def _is_missing(cell: object) -> bool:
    """As pandas leaves a gap, or as Python does."""
    return cell is None or (isinstance(cell, float) and math.isnan(cell)) or type(cell).__name__ == "NAType"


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
