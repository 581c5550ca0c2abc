"""Pairs of systems that metrics put in opposite orders."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from scoring.metric import Measure, Statistics
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.significance import compare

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
    merits = {
        measure: {
            system: score if measure.higher_is_better else -score
            for system, statistics in systems.items()
            if (score := bootstrap.score(measure, statistics)) is not None
        }
        for measure, systems in matrices.items()
    }
    winners = [{name for name in own if own[name] > max(own.values()) - _NOISE} for own in merits.values() if own]
    contenders = set() if not winners or set.intersection(*winners) else set.union(*winners)

    def votes(ahead: str, behind: str, measures: list[Measure]) -> list[Vote]:
        """The measures by which `ahead` still leads on the examples that both systems cover."""
        tests = {each: compare(bootstrap, each, matrices[each][ahead], matrices[each][behind]) for each in measures}
        return [
            Vote(measure, test.significant, test.p_value is not None)
            for measure, test in tests.items()
            if test and (test.delta if measure.higher_is_better else -test.delta) > _NOISE
        ]

    found = []
    for a, b in combinations(dict.fromkeys(system for own in merits.values() for system in own), 2):
        gaps = {measure: own[a] - own[b] for measure, own in merits.items() if a in own and b in own}
        sides = [(a, b, [each for each in gaps if gaps[each] > _NOISE])]
        sides += [(b, a, [each for each in gaps if gaps[each] < -_NOISE])]
        most, fewest = sorted(sides, key=lambda side: -len(side[2]))
        minority, is_wanted = votes(*fewest), every or {a, b} <= contenders
        # Testing the minority first spares most pairs the other tests.
        if minority and (is_wanted or any(vote.significant for vote in minority)):
            pair = Disagreement(most[0], fewest[0], votes(*most), minority)
            if pair.for_a and (is_wanted or pair.significant):
                found.append(pair)
    return sorted(found, key=lambda pair: (not {pair.a, pair.b} <= contenders, not pair.significant))
