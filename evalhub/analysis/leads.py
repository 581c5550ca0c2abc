"""What each example adds to one system's lead over another in a corpus score."""

import numpy as np
from django.db.models import Sum
from django.db.models.functions import Length

from evalhub.analysis.averages import Average
from evalhub.analysis.results import Results
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, Prediction, Run
from scoring.metric import Floats, Measure
from scoring.stats.contributions import contributions, estimated_contributions


def are_estimates(results: Results, measure: Measure, pair: tuple[str, str]) -> bool:
    matrices = results.statistics(measure)
    return not all(measure.adds_up(matrices[system]) for system in pair)


def leads(average: Average, results: Results, measure: Measure, pair: tuple[str, str]) -> Floats:
    """Above 0 where the example favours the first system, and NaN where either has no score."""
    matrices = results.statistics(measure)
    if not all(system in matrices for system in pair):
        return np.full(results.eval_set.size, np.nan)
    a, b = (matrices[system] for system in pair)
    if are_estimates(results, measure, pair):
        lengths = _lengths(results.eval_set, [results.runs[system] for system in pair])
        found = estimated_contributions(average.bootstrap, measure, a, b, lengths)
    else:
        found = contributions(average.bootstrap, measure, a, b)
    return np.where(a.covered & b.covered, found, np.nan)


def _lengths(eval_set: EvalSet, runs: list[Run]) -> Floats:
    """Of the outputs together, in characters."""

    def count() -> Floats:
        lengths = np.zeros(eval_set.size)
        stored = Prediction.objects.filter(run__in=runs, position__lt=len(lengths))
        found = dict(stored.values_list("position").annotate(length=Sum(Length("text"))))
        lengths[list(found)] = list(found.values())
        return lengths

    return cached(("output lengths", eval_set.stamp, frozenset(run.pk for run in runs)), count)
