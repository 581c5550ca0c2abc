"""Tests whether one system is better than another, and finds the systems that cannot be told apart."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from scoring.metric import Floats, Mask, Measure, Statistics
from scoring.stats.bootstrap import ALPHA, Bootstrap, interval, p_value

# Differences smaller than this are rounding noise of the formulas.
_DECIMALS = 9


@dataclass(frozen=True, slots=True)
class Difference:
    """The score of a minus that of b, on the examples that both cover.

    A measure that cannot be computed from summed rows has no test.
    """

    a: float
    b: float
    examples: int
    low: float | None = None
    high: float | None = None
    p_value: float | None = None

    @property
    def delta(self) -> float:
        return self.a - self.b

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value < ALPHA


@dataclass(frozen=True, slots=True)
class Standing:
    """The ranks that a system may hold, given the systems that are significantly better and worse."""

    best_rank: int
    worst_rank: int
    tied_with: tuple[str, ...]


def compare(bootstrap: Bootstrap, measure: Measure, a: Statistics, b: Statistics) -> Difference | None:
    """`None` when the two share no example of the slice."""
    shared = bootstrap.mask & a.covered & b.covered
    score_a, score_b = measure.score(a, shared), measure.score(b, shared)
    if score_a is None or score_b is None:
        return None
    samples_a, samples_b = bootstrap.resample(measure, a, shared), bootstrap.resample(measure, b, shared)
    if samples_a is None or samples_b is None or np.isnan(samples_a - samples_b).any():
        return Difference(score_a, score_b, int(shared.sum()))
    differences = np.round(samples_a - samples_b, _DECIMALS)
    low, high = interval(differences)
    # With k groups that differ, chance alone makes them all favour one side 2 times in 2^k. The bootstrap
    # does not know that, and would call two examples proof.
    differs = shared.copy()
    differs[shared] = (a.rows.compress(shared, axis=0) != b.rows.compress(shared, axis=0)).any(axis=1)
    differing = bootstrap.count_groups(differs)
    p = min(1.0, max(p_value(differences), 2.0 ** (1 - differing)))
    if p >= ALPHA:
        low, high = min(low, 0.0), max(high, 0.0)
    return Difference(score_a, score_b, int(shared.sum()), low, high, p)


def advantages(measure: Measure, a: Statistics, b: Statistics, mask: Mask) -> Floats:
    """Per example, by how much a is better than b: negative where it is worse, NaN outside the shared slice."""
    gaps = np.round(measure.sentence_scores(a) - measure.sentence_scores(b), _DECIMALS)
    return np.where(mask, gaps if measure.higher_is_better else -gaps, np.nan)


def standings(bootstrap: Bootstrap, measure: Measure, systems: Mapping[str, Statistics]) -> dict[str, Standing]:
    """Test every pair. Empty for a measure that has no test."""
    if not all(measure.adds_up(statistics) for statistics in systems.values()):
        return {}
    scored = {name: rows for name, rows in systems.items() if measure.score(rows, bootstrap.mask) is not None}
    wins, losses = dict.fromkeys(scored, 0), dict.fromkeys(scored, 0)
    ties: dict[str, list[str]] = {name: [] for name in scored}
    for a, b in combinations(scored, 2):
        difference = compare(bootstrap, measure, scored[a], scored[b])
        if difference is None:
            continue
        if difference.significant:
            winner, loser = (a, b) if (difference.delta > 0) == measure.higher_is_better else (b, a)
            wins[winner] += 1
            losses[loser] += 1
        else:
            ties[a].append(b)
            ties[b].append(a)
    return {name: Standing(1 + losses[name], len(scored) - wins[name], tuple(ties[name])) for name in scored}
