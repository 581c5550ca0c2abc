"""The outputs that a metric failed on: how many they are, and the filter that opens them."""

from dataclasses import dataclass

import numpy as np

from evalhub.analysis.results import Results
from evalhub.analysis.selection import Filter, Selection
from evalhub.analysis.sort_keys import SortKey
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.loading import load_answered
from evalhub.benchmarks.models import Score
from evalhub.scores.matrices import load_statistics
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


def _unscored(results: Results, system: str, measure: Measure) -> Mask:
    """The examples that the system has an output for, and that its score leaves out."""
    score = results.score(system, measure)
    if score is None or score.covered == results.eval_set.size:
        return np.zeros(results.eval_set.size, dtype=bool)
    return load_answered(results.eval_set, results.runs[system]) & ~load_statistics(score).covered


def _has_failed(score: Score | None, examples: int) -> bool:
    """An example that a metric leaves out without a word, such as a query that nobody judged, is no failure."""
    if score is None or score.covered == examples:
        return False
    return cached(("has causes", score.stamp), score.reasons.filter(is_cause=True).exists)


def count_unscored(selection: Selection) -> dict[str, Unscored]:
    """By the name of each computed measure that has any. Whether a metric failed may tell of hidden gold."""
    results, found = selection.results, {}
    for measure in [] if selection.hides_gold else results.computed:
        failed = (each for each in results.runs if _has_failed(results.score(each, measure), results.eval_set.size))
        counts = {system: int((_unscored(results, system, measure) & selection.mask).sum()) for system in failed}
        if any(counts.values()):
            found[measure.name] = Unscored(measure, {system: count for system, count in counts.items() if count})
    return found


def _mask(selection: Selection, value: str) -> Mask:
    results = Results(selection.eval_set, selection.runs.newest)
    asked = SortKey.of(value, results.measures)
    if asked.system:
        results = Results(selection.eval_set, {asked.system: selection.runs.get(asked.system)})
    measure, nothing = results.measure(asked.key), np.zeros(selection.eval_set.size, dtype=bool)
    return np.any([nothing, *(_unscored(results, system, measure) for system in results.runs)], axis=0)


FILTER = Filter(
    PARAMETER,
    _mask,
    lambda value: f"Not scored: {value}",
    "Only examples with an output that lacks this score: `METRIC` for any system, or `METRIC:SYSTEM`.",
)
