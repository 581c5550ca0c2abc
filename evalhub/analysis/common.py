"""The examples that all systems cover, on which partial runs are ranked like the others."""

from dataclasses import dataclass

import numpy as np

from evalhub.analysis.results import Results
from evalhub.analysis.selection import Filter, Selection
from scoring.metric import Mask

PARAMETER = "common"
ALL = "all"


def _mask(selection: Selection, value: str) -> Mask:
    runs = selection.runs.newest if value == ALL else selection.runs.choose([value])
    return Results(selection.eval_set, runs).coverage.common(np.ones(selection.eval_set.size, dtype=bool))


FILTER = Filter(
    PARAMETER,
    _mask,
    lambda value: f"Covered by {'all systems' if value == ALL else value}",
    "Only examples that these systems have an output for: `all`, or names with commas between.",
)


@dataclass(frozen=True)
class Offer:
    """How many examples of the slice the runs that are shown have in common, and the values that select those."""

    examples: int
    values: list[str]


def offer(selection: Selection, results: Results) -> Offer | None:
    """`None` where no run is partial, and where the gold is hidden, since such a set has no slices."""
    partial = results.coverage.partial(selection.mask)
    if not partial or selection.hides_gold:
        return None
    named = [ALL] if results.runs is selection.runs.newest else list(partial)
    return Offer(int(results.coverage.common(selection.mask).sum()), [*selection.getlist(PARAMETER), *named])


def partial_warnings(results: Results) -> list[str]:
    size, name = results.eval_set.size, results.eval_set.name
    return [
        f"{system} covers {count:,} of the {size:,} examples of {name}, so it is listed as partial and not ranked."
        for system, count in results.coverage.partial(np.ones(size, dtype=bool)).items()
    ]
