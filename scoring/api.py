"""`scoring.score`, for one metric on lists of strings, and `scoring.evaluate`, for a whole table or folder."""

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from scoring import registry
from scoring.data import Example
from scoring.errors import InputError
from scoring.evaluation.data_frames import data_frame
from scoring.evaluation.evaluate import evaluate_set
from scoring.evaluation.unscored import causes_of, unscored_notes
from scoring.execution.string_lists import as_examples, as_list, as_outputs, each_alone
from scoring.metric import Gold, Metric, Need, Statistics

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

    @property
    def reasons(self) -> list[str]:
        """For each example, why it got its score or none. It is empty where the metric does not say."""
        remarks = self.statistics.remarks
        return [remarks[at].reason if at in remarks else "" for at in range(len(self.sentences))]

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each example."""
        return data_frame({self.name: self.sentences} | ({"reason": self.reasons} if self.statistics.remarks else {}))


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
    references: Sequence[str | Sequence[str | None]] | None = None,
    *,
    sources: Sequence[str | Sequence[str | None]] | None = None,
    threads: int | None = None,
    **options: Any,
) -> Result:
    """Score `predictions` against `references`, which holds one string, or a list of them, per prediction.

    `sources` has the same shape. Either may be left out for a metric that does not need it.
    """
    from scoring.judge.local import Spending
    from scoring.judge.rubric_files import rubric_from_python

    # A user's metric may have options of the same names as the judge's.
    is_ours = registry.is_ours(metric.strip().lower())
    spending = Spending.taken_from(options if is_ours else {})
    if is_ours and options.get("rubric"):
        options["rubric"] = rubric_from_python(options["rubric"])
    scorer = registry.create_metric(metric, **options)
    if hasattr(predictions, "columns") or hasattr(predictions, "column_names"):
        raise InputError("Give one column of the table as predictions, or the whole table to scoring.evaluate.")
    _check_predictions(predictions)
    if threads is not None and threads < 1:
        raise InputError("threads must be 1 or more.")
    gold = _gold(scorer, len(predictions), references, sources)
    # Warn first, so that nobody waits for a slow metric to learn that its options are wrong.
    for message in scorer.for_set(gold).warnings(gold):
        warnings.warn(message, stacklevel=2)
    with spending.permitted([scorer]):
        (result,) = evaluate_set(gold, [scorer], {_SYSTEM: as_outputs(as_list(predictions))}, threads=threads)
    statistics = result.systems[_SYSTEM]
    for message in unscored_notes(scorer.label, causes_of(result.systems, ~statistics.covered)):
        warnings.warn(message, stacklevel=2)
    corpus = result.measure.score(statistics)
    return Result(
        corpus=float("nan") if corpus is None else corpus,
        sentences=result.measure.sentence_scores(statistics).tolist(),
        signature=result.signature,
        statistics=statistics,
        notes=result.notes,
        name=result.measure.name,
    )


def _gold(scorer: Metric, count: int, references: Any, sources: Any) -> Gold:
    texts = {}
    for need, given in ((Need.REFERENCES, references), (Need.SOURCES, sources)):
        if given is not None:
            texts[need] = _per_prediction(given, count, need, is_needed=need in scorer.needs)
        elif need in scorer.needs:
            raise InputError(f"{scorer.name} needs {need}. Give them as {need}=[…], one for each prediction.")
    if count == 0:
        raise InputError("There is nothing to score.")
    own_references = texts.get(Need.REFERENCES, [()] * count)
    if sources is None:
        return Gold(as_examples(own_references))
    return Gold(list(map(Example, texts[Need.SOURCES], own_references)))


def _per_prediction(given: Any, count: int, need: Need, *, is_needed: bool) -> Sequence[tuple[str, ...]]:
    noun = need.removesuffix("s")
    if hasattr(given, "itertuples"):
        given = list(given.itertuples(index=False, name=None))
    if isinstance(given, bool):
        raise InputError(
            f"`{need}` takes the texts, one entry for each prediction. Leave it out to score without them."
        )
    if isinstance(given, str):
        raise InputError(f"Give predictions and {need} as lists, even for one example.")
    if len(given) != count:
        raise InputError(
            f"There are {count} predictions but {need} for {len(given)}. "
            f"Give one list of {need} per prediction, not one list per {noun} file."
        )
    if set(map(type, given)) == {str}:
        return each_alone(as_list(given))
    if (keyed := next((each for each in given if isinstance(each, Mapping)), None)) is not None:
        raise InputError(
            f"{need.capitalize()} must be strings or lists of them, not dictionaries. Take one of {list(keyed)}."
        )
    entries = [(each,) if isinstance(each, str) or not np.iterable(each) else tuple(each) for each in given]
    if all(entries) and set(map(type, chain.from_iterable(entries))) == {str}:
        return entries
    return [_present(entry, noun, is_needed=is_needed) for entry in entries]


def _present(entry: Sequence[Any], noun: str, *, is_needed: bool) -> tuple[str, ...]:
    texts = tuple(text for text in entry if not _is_missing(text))
    if (is_needed and not texts) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"Every prediction needs at least one {noun}, as a string; got {list(entry)!r}.")
    return texts


def _is_missing(cell: object) -> bool:
    """As pandas leaves a gap, or as Python does."""
    return cell is None or (isinstance(cell, float) and math.isnan(cell)) or type(cell).__name__ == "NAType"


def _check_predictions(predictions: Sequence[str]) -> None:
    if isinstance(predictions, str):
        raise InputError("Give predictions and references as lists, even for one example.")
    if set(map(type, predictions)) == {str}:
        return
    for index, text in enumerate(predictions):
        if not isinstance(text, str):
            raise InputError(f"Prediction {index} is {text!r}, not a string.")
