"""Pairs of systems that metrics put in opposite orders."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from scoring.metric import Measure, Statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.pair_tests import PairTests
from scoring.stats.significance import MeanScores, Part

_NOISE = 1e-9


@dataclass(frozen=True, slots=True)
class Vote:
    measure: Measure
    significant: bool
    # Too few groups give no test, nor do some measures.
    tested: bool = True

    def __str__(self) -> str:
        verdict = " (not significant)" if self.tested else " (not tested)"
        return self.measure.label + ("" if self.significant else verdict)


@dataclass(frozen=True, slots=True)
class Disagreement:
    a: str
    b: str
    for_a: list[Vote]
    for_b: list[Vote]

    @property
    def significant(self) -> bool:
        """Whether each of the two systems is significantly better by some metric."""
        return all(any(vote.significant for vote in votes) for votes in (self.for_a, self.for_b))

    def __str__(self) -> str:
        sides = ((self.a, self.for_a), (self.b, self.for_b))
        return "; ".join(f"{system} leads on {', '.join(map(str, votes))}" for system, votes in sides)


def disagreements(
    bootstrap: Bootstrap, matrices: Mapping[Measure, Mapping[str, Statistics]], *, every: bool = False
) -> list[Disagreement]:
    """Those about first place, then the significant ones. Near-equal systems further down swap places by chance.

    With `every`, those follow too.
    """
    means = {measure: MeanScores([Part(bootstrap, measure, systems)]) for measure, systems in matrices.items()}
    systems = list(dict.fromkeys(system for mean in means.values() for system in mean.scores))
    if len(means) < 2 or not systems:
        return []
    signs = {measure: 1 if measure.higher_is_better else -1 for measure in means}
    merits = np.array([[signs[each] * means[each].scores.get(name, np.nan) for name in systems] for each in means])
    winners = [own > np.nanmax(own) - _NOISE for own in merits if not np.isnan(own).all()]
    is_contender = np.any(winners, axis=0) & ~np.all(winners, axis=0).any()
    contenders = {system for system, contends in zip(systems, is_contender, strict=True) if contends}
    leads = {measure: own[:, None] - own > _NOISE for measure, own in zip(means, merits, strict=True)}
    lead_counts = np.sum(list(leads.values()), axis=0)
    disputed = (lead_counts > 0) & (lead_counts.T > 0)
    if not disputed.any():
        return []

    # By measure: where the row's system still leads on the examples that both cover, and what a test says of that.
    holds, significant, tested = ({each: np.zeros_like(disputed) for each in means} for _ in range(3))
    places = {system: place for place, system in enumerate(systems)}
    for measure, mean in means.items():
        own = np.array([places[system] for system in mean.scores], dtype=np.intp)
        block = np.ix_(own, own)
        tests = PairTests.of(mean, disputed[block])
        holds[measure][block] = leads[measure][block] & (tests.examples > 0) & (signs[measure] * tests.deltas > _NOISE)
        significant[measure][block], tested[measure][block] = tests.significant, tests.tested

    def votes(a: int, b: int) -> list[Vote]:
        return [
            Vote(each, bool(significant[each][a, b]), bool(tested[each][a, b])) for each in means if holds[each][a, b]
        ]

    is_wanted = np.outer(is_contender, is_contender) | every
    has_vote = np.any([holds[each] & (is_wanted | significant[each]) for each in means], axis=0)
    found = []
    for first, second in np.argwhere(np.triu(has_vote & has_vote.T)).tolist():
        a, b = (first, second) if lead_counts[first, second] >= lead_counts[second, first] else (second, first)
        found.append(Disagreement(systems[a], systems[b], votes(a, b), votes(b, a)))
    return sorted(found, key=lambda pair: (not {pair.a, pair.b} <= contenders, not pair.significant))
