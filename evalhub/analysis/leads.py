"""What each example adds to one system's lead over another in a corpus score."""

import numpy as np

from evalhub.analysis.averages import Average
from evalhub.analysis.results import Results
from evalhub.analysis.text_sizes import output_lengths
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
        lengths = output_lengths(results.eval_set, [results.runs[system] for system in pair])
        found = estimated_contributions(average.bootstrap, measure, a, b, lengths)
    else:
        found = contributions(average.bootstrap, measure, a, b)
    return np.where(a.covered & b.covered, found, np.nan)
