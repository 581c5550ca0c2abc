"""Where two systems' outputs differ most, for a pair that has no score to be compared by."""

from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Indel

from evalhub.analysis.comparison import Comparison, Diff
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import Prediction

# A page looks at so many examples of a slice, and at so much of each output.
_EXAMPLES = 2000
_CHARACTERS = 2000


@dataclass(frozen=True)
class UnlikeOutputs:
    # How many examples were looked at, whether the slice has more, and on how many the two outputs are the same.
    compared: int
    has_more: bool
    same: int
    diffs: list[Diff]


def unlike_outputs(comparison: Comparison, count: int) -> UnlikeOutputs:
    selection = comparison.selection
    runs = [selection.runs.get(name) for name in (comparison.a, comparison.b)]

    def distances() -> dict[int, int]:
        """In characters that one output has and the other lacks. Only equal outputs have 0."""
        stored = Prediction.objects.filter(position__in=np.flatnonzero(selection.mask)[:_EXAMPLES].tolist())
        a, b = (dict(stored.filter(run=run).values_list("position", "text")) for run in runs)
        return {
            at: max(Indel.distance(a[at][:_CHARACTERS], b[at][:_CHARACTERS]), int(a[at] != b[at]))
            for at in sorted(a.keys() & b.keys())
        }

    found = cached(("output distances", selection.stamp), distances)
    differing = sorted(filter(found.__getitem__, found), key=found.__getitem__, reverse=True)
    same = len(found) - len(differing)
    return UnlikeOutputs(len(found), selection.count > _EXAMPLES, same, comparison.diffs(differing[:count]))
