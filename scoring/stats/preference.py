"""Pairwise preference: who wins against whom, and one ranking from all the pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import exp, fsum, lgamma, log

import numpy as np

from scoring.metric import Measure, Statistics, mean_of_totals
from scoring.stats.bootstrap import Bootstrap, Groups
from scoring.stats.significance import compare

# Each pair that met is given this many extra ties, so that a system that never lost has a finite strength.
PRIOR_TIES = 0.1
_MAX_STEPS = 200
_SHARE = Measure("share", "Share of wins", mean_of_totals)


@dataclass(frozen=True, slots=True)
class Preference:
    """One judgement between the systems `a` and `b`. `winner` is one of them, or `None` for a tie."""

    a: str
    b: str
    winner: str | None

    def __post_init__(self) -> None:
        if self.a == self.b or self.winner not in (self.a, self.b, None):
            raise ValueError("A preference is between two different systems, and its winner is one of them or None.")


@dataclass(frozen=True, slots=True)
class HeadToHead:
    """The wins and losses are those of `a`."""

    a: str
    b: str
    wins: int
    ties: int
    losses: int

    @property
    def p_value(self) -> float | None:
        return sign_test(self.wins, self.losses)


def head_to_head(preferences: Iterable[Preference]) -> list[HeadToHead]:
    """One entry for each pair that met, in the order of the names, whichever side each was shown on."""
    winners: dict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)
    for each in preferences:
        winners[min(each.a, each.b), max(each.a, each.b)][each.winner] += 1
    return [HeadToHead(a, b, won[a], won[None], won[b]) for (a, b), won in sorted(winners.items())]


def sign_test(wins: int, losses: int) -> float | None:
    """The exact two-sided p-value; `None` when all were ties."""
    n = wins + losses
    if not n:
        return None
    tail = (lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * log(2) for k in range(min(wins, losses) + 1))
    return min(1.0, 2 * fsum(map(exp, tail)))


def grouped_sign_test(leads: Mapping[int, int], groups: Groups) -> float | None:
    """Where examples are not independent: the paired bootstrap of the two sides' shares of wins.

    `leads` is by position. It is positive where one side won, and negative where the other did.
    """
    signs = np.sign(list(leads.values()))
    a, b = (Statistics.complete(np.column_stack([signs == side, np.ones(len(signs))])) for side in (1, -1))
    difference = compare(Bootstrap(a.covered, groups[list(leads)]), _SHARE, a, b)
    return difference.p_value if difference and signs.any() else None


def bradley_terry(preferences: Iterable[Preference]) -> dict[str, float] | None:
    """Log strengths with mean 0, the best first. `None` unless chains of comparisons link all the systems."""
    pairs = head_to_head(preferences)
    names = sorted({name for pair in pairs for name in (pair.a, pair.b)})
    wins = np.zeros((len(names), len(names)))
    for pair in pairs:
        i, j, half = names.index(pair.a), names.index(pair.b), (pair.ties + PRIOR_TIES) / 2
        wins[i, j], wins[j, i] = pair.wins + half, pair.losses + half
    games = wins + wins.T
    met = (games > 0).astype(float)
    if not names or np.linalg.matrix_rank(np.diag(met.sum(axis=1)) - met) < len(names) - 1:
        return None
    strengths = np.zeros(len(names))
    for _ in range(_MAX_STEPS):
        chance = 1 / (1 + np.exp(strengths[None, :] - strengths[:, None]))
        curvature = games * chance * chance.T
        # Newton's step. Adding 1 to every cell holds the mean at 0, which the likelihood leaves open.
        step = np.linalg.solve(np.diag(curvature.sum(axis=1)) - curvature + 1, (wins - games * chance).sum(axis=1))
        strengths += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    return dict(sorted(zip(names, strengths.tolist(), strict=True), key=lambda entry: -entry[1]))
