"""The outputs that a metric failed on: how many they are, and the filter that opens them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evalhub.analysis.results import Results
from evalhub.analysis.selection import Filter, Selection
from evalhub.analysis.sort_keys import SortKey
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.loading import load_all_answered
from evalhub.benchmarks.models import Reason, Score
from evalhub.scores.matrices import load_together
from scoring.metric import Mask, Measure

PARAMETER = "unscored"


@dataclass(frozen=True)
class Unscored:
    """Under one measure, on a slice."""

    measure: Measure
    # By system, of those that have any.
    outputs: dict[str, int]

    @property
    def total(self) -> int:
        return sum(self.outputs.values())


def _unscored(results: Results, scores: Mapping[str, Score]) -> dict[str, Mask]:
    """By system, the examples that it has an output for, and that its score leaves out."""
    answered = load_all_answered(results.eval_set, {system: results.runs[system] for system in scores})
    return {system: answered[system] & ~own.covered for system, own in load_together(scores).items()}


def _with_gaps(results: Results, measure: Measure) -> dict[str, Score]:
    scores = {system: results.score(system, measure) for system in results.runs}
    return {system: score for system, score in scores.items() if score and score.covered != results.eval_set.size}


def _failed(scores: Mapping[str, Score]) -> dict[str, Score]:
    """An example that a metric leaves out without a word, such as a query that nobody judged, is no failure."""
    causes = Reason.objects.filter(score__in=scores.values(), is_cause=True).values_list("score", flat=True)
    key = ("have causes", frozenset(score.stamp for score in scores.values()))
    failed = cached(key, lambda: set(causes.distinct())) if scores else set()
    return {system: score for system, score in scores.items() if score.pk in failed}


def count_unscored(selection: Selection) -> dict[str, Unscored]:
    """By the name of each computed measure that has any. Whether a metric failed may tell of hidden gold."""
    results, found = selection.results, {}
    for measure in [] if selection.hides_gold else results.computed:
        unscored = _unscored(results, _failed(_with_gaps(results, measure)))
        counts = {system: int((own & selection.mask).sum()) for system, own in unscored.items()}
        if any(counts.values()):
            found[measure.name] = Unscored(measure, {system: count for system, count in counts.items() if count})
    return found


def _mask(selection: Selection, value: str) -> Mask:
    results = Results(selection.eval_set, selection.runs.newest)
    asked = SortKey.of(value, results.measures)
    if asked.system:
        results = Results(selection.eval_set, {asked.system: selection.runs.get(asked.system)})
    measure, nothing = results.measure(asked.key), np.zeros(selection.eval_set.size, dtype=bool)
    return np.any([nothing, *_unscored(results, _with_gaps(results, measure)).values()], axis=0)


FILTER = Filter(
    PARAMETER,
    _mask,
    lambda value: f"Not scored: {value}",
    "Only examples with an output that lacks this score: `METRIC` for any system, or `METRIC:SYSTEM`.",
)
