"""Tests whether one system is better than another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.metric import Floats, Mask, Measure, Statistics
from scoring.stats.bootstrap import Bootstrap, Estimate, mean_of
from scoring.stats.intervals import ALPHA, DECIMALS, Resamples, interval, p_value


@dataclass(frozen=True, slots=True)
class Difference:
    """The score of a minus that of b, on the examples that both cover.

    Too few groups give no test, nor does a measure that cannot be computed from summed rows.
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

    @property
    def is_tie(self) -> bool:
        """Whether a test was made, and could not tell the two apart."""
        return self.p_value is not None and not self.significant

    def reversed(self) -> "Difference":
        """b minus a."""
        low, high = (None if bound is None else 0.0 - bound for bound in (self.high, self.low))
        return Difference(self.b, self.a, self.examples, low, high, self.p_value)


@dataclass(frozen=True)
class Gap:
    """Two systems' scores on the examples that both cover, before they are tested."""

    a: float
    b: float
    examples: int
    resamples: Resamples | None
    # In how many groups the two systems differ at all.
    differing: int

    @classmethod
    def between(cls, bootstrap: Bootstrap, measure: Measure, a: Statistics, b: Statistics) -> "Gap | None":
        shared = bootstrap.mask & a.covered & b.covered
        score_a, score_b = bootstrap.score(measure, a, shared), bootstrap.score(measure, b, shared)
        if score_a is None or score_b is None:
            return None
        of_a, of_b = bootstrap.resample(measure, a, shared), bootstrap.resample(measure, b, shared)
        if of_a is None or of_b is None:
            return cls(score_a, score_b, int(shared.sum()), None, 0)
        differs = shared.copy()
        differs[shared] = (a.rows.compress(shared, axis=0) != b.rows.compress(shared, axis=0)).any(axis=1)
        return cls(score_a, score_b, int(shared.sum()), of_a - of_b, bootstrap.count_groups(differs))

    @classmethod
    def mean(cls, gaps: Sequence["Gap"]) -> "Gap":
        a, b = fmean(gap.a for gap in gaps), fmean(gap.b for gap in gaps)
        resamples = mean_of([gap.resamples for gap in gaps])
        return cls(a, b, sum(gap.examples for gap in gaps), resamples, sum(gap.differing for gap in gaps))

    @property
    def least_p(self) -> float:
        """By chance alone, k groups that differ all favour one side 2 times in 2^k. Resamples do not show that."""
        return min(1.0, 2.0 ** (1 - self.differing))

    def test(self) -> Difference:
        if self.resamples is None:
            return Difference(self.a, self.b, self.examples)
        differences = np.round(self.resamples.around(self.a - self.b), DECIMALS)
        low, high = interval(differences)
        p = max(p_value(differences), self.least_p)
        if p >= ALPHA:
            low, high = min(low, 0.0), max(high, 0.0)
        return Difference(self.a, self.b, self.examples, low, high, p)


@dataclass(frozen=True)
class Part:
    """One measure on one slice of a set, with the matrices by system."""

    bootstrap: Bootstrap
    measure: Measure
    systems: Mapping[str, Statistics]

    @cached_property
    def scores(self) -> dict[str, float]:
        found = {system: self.bootstrap.score(self.measure, own) for system, own in self.systems.items()}
        return {system: score for system, score in found.items() if score is not None}

    @property
    def scored(self) -> Mask:
        """The examples of the slice that some system has a score on."""
        return self.bootstrap.mask & np.logical_or.reduce([own.covered for own in self.systems.values()], initial=False)

    def coverage(self, system: str) -> Mask:
        """The examples that the system's score rests on."""
        return self.bootstrap.mask & self.systems[system].covered

    def rows(self, system: str) -> list[NDArray[Any]]:
        """The rows of the matrices that its score is made from."""
        return [self.systems[system].rows]

    def resample(self, system: str) -> Resamples | None:
        return self.bootstrap.resample(self.measure, self.systems[system])

    def gap(self, a: str, b: str) -> Gap | None:
        return Gap.between(self.bootstrap, self.measure, self.systems[a], self.systems[b])


class MeanScores:
    """Systems' scores as the mean over one or more parts, such as the sets of a task, each with the same weight.

    Each part is resampled by itself, with the same draws for all systems. A system that lacks a part has no score.
    """

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts

    @cached_property
    def scores(self) -> dict[str, float]:
        found: dict[str, list[float]] = {}
        for part in self.parts:
            for system, score in part.scores.items():
                found.setdefault(system, []).append(score)
        return {system: fmean(own) for system, own in found.items() if len(own) == len(self.parts)}

    def estimate(self, system: str) -> Estimate | None:
        return Estimate.of(self.scores[system], self._resamples(system)) if system in self.scores else None

    def _resamples(self, system: str) -> Resamples | None:
        return mean_of([part.resample(system) for part in self.parts])

    def difference(self, a: str, b: str) -> Difference | None:
        """`None` when the two share no example of some part."""
        if a not in self.scores or b not in self.scores:
            return None
        gaps = [part.gap(a, b) for part in self.parts]
        known = [gap for gap in gaps if gap]
        return Gap.mean(known).test() if len(known) == len(gaps) else None


def compare(bootstrap: Bootstrap, measure: Measure, a: Statistics, b: Statistics) -> Difference | None:
    """`None` when the two share no example of the slice."""
    gap = Gap.between(bootstrap, measure, a, b)
    return gap.test() if gap else None


def advantages(measure: Measure, a: Statistics, b: Statistics, mask: Mask) -> Floats:
    """Per example, by how much a is better than b: negative where it is worse, NaN outside the shared slice."""
    gaps = np.round(measure.sentence_scores(a) - measure.sentence_scores(b), DECIMALS)
    return np.where(mask, gaps if measure.higher_is_better else -gaps, np.nan)
