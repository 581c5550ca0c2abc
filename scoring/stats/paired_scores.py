"""Two scores of the same outputs side by side, on the systems and examples that both cover."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scoring.metric import Floats, Mask, Measure, Statistics
from scoring.stats.intervals import DECIMALS

# A measure with its matrices by system.
Scored = tuple[Measure, Mapping[str, Statistics]]


@dataclass(frozen=True, eq=False)
class PairedScores:
    """On their own scales. The arrays have a row for each of `systems` and a column for each of `positions`."""

    # Each system's two scores, the truth's last.
    points: dict[str, tuple[float, float]]
    # Those that have both scores for single outputs.
    systems: list[str]
    positions: NDArray[np.intp]
    # Both are NaN where either score is missing.
    other: Floats
    truth: Floats
    # How many outputs and examples have both scores. Of the examples, `positions` may be a sample.
    outputs: int
    examples: int

    @property
    def nbytes(self) -> int:
        return self.other.nbytes + self.truth.nbytes + self.positions.nbytes

    @classmethod
    def of(
        cls, other: Scored, truth: Scored, mask: Mask | None = None, most_examples: Callable[[int], int] | None = None
    ) -> Self:
        """`most_examples` says how many examples to keep for a number of systems."""
        points, paired = {}, {}
        for system in sorted(other[1].keys() & truth[1].keys()):
            sides = [(measure, matrices[system]) for measure, matrices in (other, truth)]
            shared = other[1][system].covered & truth[1][system].covered & (True if mask is None else mask)
            x, y = (_system_score(measure, own, shared, mask) for measure, own in sides)
            if x is None or y is None:
                continue
            points[system] = (x, y)
            for measure, own in sides:
                shared &= np.isfinite(measure.sentence_scores(own))
            if shared.any():
                paired[system] = shared
        positions = np.flatnonzero(np.any(list(paired.values()), axis=0))
        examples = len(positions)
        if paired and most_examples and examples > (most := most_examples(len(paired))):
            positions = np.sort(np.random.default_rng(0).choice(positions, most, replace=False))

        def values(measure: Measure, matrices: Mapping[str, Statistics]) -> Floats:
            rows = [
                measure.sentence_scores(Statistics(matrices[system].rows[positions], shared[positions]))
                for system, shared in paired.items()
            ]
            return np.array(rows, dtype=np.float64).reshape(len(paired), len(positions)).round(DECIMALS)

        outputs = sum(int(shared.sum()) for shared in paired.values())
        return cls(points, list(paired), positions, values(*other), values(*truth), outputs, examples)


def _system_score(measure: Measure, statistics: Statistics, shared: Mask, mask: Mask | None) -> float | None:
    """A score that was given only for the whole set cannot be narrowed, and is taken as it is."""
    score = measure.score(statistics, shared)
    if score is None and shared.any() and not measure.adds_up(statistics):
        return measure.score(statistics, mask)
    return score
