"""How many characters examples and outputs hold. The database counts them, so no text is loaded."""

from collections import defaultdict
from collections.abc import Collection

import numpy as np
from django.db.models import Expression, Sum, TextField
from django.db.models.functions import Cast, Coalesce, Length
from numpy.typing import NDArray

from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, Prediction, Run

_DATA = Coalesce(Length(Cast("data", TextField())), 0)
# A page draws only a little of an output's structured data, such as the first of a thousand ranks.
_DRAWN_DATA = _DATA / 10


def input_sizes(eval_set: EvalSet, positions: Collection[int] | None, *, with_gold: bool) -> dict[int, int]:
    """By position. `None` stands for the whole set."""
    size = Length("folded_sources") + Length("folded_references") if with_gold else Length("folded_sources")
    only: dict[str, object] = {"position__lt": eval_set.size} if positions is None else {"position__in": positions}
    return dict(eval_set.examples.filter(**only).values_list("position", size))


def output_sizes(runs: Collection[Run], positions: Collection[int]) -> dict[int, dict[int, int]]:
    """As a page draws them: by position, then by the run's key."""
    found: dict[int, dict[int, int]] = defaultdict(dict)
    predictions = Prediction.objects.filter(run__in=runs, position__in=positions)
    for position, run, size in predictions.values_list("position", "run", Length("text") + _DRAWN_DATA):
        found[position][run] = size
    return found


def example_sizes(eval_set: EvalSet, runs: Collection[Run], *, with_gold: bool) -> NDArray[np.int64]:
    """Of every example of the set, together with the outputs of `runs` and all their data."""

    def count() -> NDArray[np.int64]:
        inputs = _by_position(eval_set, input_sizes(eval_set, None, with_gold=with_gold))
        return inputs + _summed_over_outputs(eval_set, runs, Length("text") + _DATA)

    return cached(("example sizes", eval_set.stamp, frozenset(run.pk for run in runs), with_gold), count)


def output_lengths(eval_set: EvalSet, runs: Collection[Run]) -> NDArray[np.float64]:
    """For every example of the set, the characters of the texts of `runs` together."""
    key = ("output lengths", eval_set.stamp, frozenset(run.pk for run in runs))
    return cached(key, lambda: _summed_over_outputs(eval_set, runs, Length("text")).astype(np.float64))


def _summed_over_outputs(eval_set: EvalSet, runs: Collection[Run], size: Expression) -> NDArray[np.int64]:
    predictions = Prediction.objects.filter(run__in=runs, position__lt=eval_set.size)
    return _by_position(eval_set, dict(predictions.values_list("position").annotate(size=Sum(size))))


def _by_position(eval_set: EvalSet, counted: dict[int, int]) -> NDArray[np.int64]:
    sizes = np.zeros(eval_set.size, dtype=np.int64)
    sizes[list(counted)] = list(counted.values())
    return sizes
