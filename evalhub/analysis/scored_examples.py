"""The examples that a score covers for every system that has it, on which all of those are ranked."""

import numpy as np

from evalhub.analysis.results import Results
from evalhub.analysis.selection import Filter, Selection
from scoring.metric import Mask

PARAMETER = "scored"


def _mask(selection: Selection, name: str) -> Mask:
    results = Results(selection.eval_set, selection.runs.newest)
    covered = [each.covered for each in results.statistics(results.measure(name)).values()]
    return np.all([np.ones(selection.eval_set.size, dtype=bool), *covered], axis=0)


FILTER = Filter(
    PARAMETER,
    _mask,
    lambda name: f"With {name} for all systems",
    "Only examples that have this score for every system that has it at all.",
)
