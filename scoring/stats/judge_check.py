"""Where a judge's scores differ from people's. `corrected_scores` removes that difference from a system's score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.metric import Floats, Mask
from scoring.stats.agreement import cohen_kappa
from scoring.stats.bootstrap import Estimate, Groups
from scoring.stats.correlation import correlate
from scoring.stats.intervals import ALPHA, DECIMALS
from scoring.stats.sample_means import Sample

_LENGTH_BANDS = 4


@dataclass(frozen=True, eq=False)
class RatedOutputs:
    """The outputs that both the judge and people scored. Each array has an entry for each of them."""

    systems: NDArray[np.str_]
    positions: NDArray[np.intp]
    groups: Groups
    judge: Floats
    people: Floats

    @classmethod
    def of(cls, judge: Mapping[str, Floats], people: Mapping[str, Floats], groups: Groups | None = None) -> Self:
        """From each system's sentence scores, which are NaN where there is none."""
        names = sorted(judge.keys() & people.keys())
        shared = {name: np.flatnonzero(np.isfinite(judge[name]) & np.isfinite(people[name])) for name in names}
        positions = np.concatenate([np.zeros(0, dtype=np.intp), *shared.values()])
        ours, theirs = (
            np.concatenate([[], *(side[name][at] for name, at in shared.items())]) for side in (judge, people)
        )
        systems = np.repeat(np.array(names, dtype=np.str_), [len(at) for at in shared.values()])
        return cls(systems, positions, positions if groups is None else groups[positions], ours, theirs)

    def __len__(self) -> int:
        return len(self.positions)

    def matching_line(self, *, same_direction: bool) -> tuple[float, float]:
        """The slope and the offset that give a judge on another scale the mean and the spread of people's scores.

        A regression would shrink the judge's scores, so that it would seem to underrate every good system.
        """
        if not len(self):
            return 1.0, 0.0
        size = float(self.people.std() / self.judge.std()) if np.ptp(self.judge) else 0.0
        slope = size if same_direction else -size
        return slope, float(self.people.mean() - slope * self.judge.mean())

    def rescaled(self, slope: float, offset: float = 0) -> Self:
        """With the judge's scores on people's scale, which `gaps` and all that follows from them need."""
        return type(self)(self.systems, self.positions, self.groups, slope * self.judge + offset, self.people)

    @property
    def gaps(self) -> Floats:
        """The judge's scores minus people's."""
        return (self.judge - self.people).round(DECIMALS)


@dataclass(frozen=True, slots=True)
class Bias:
    """Of some of the rated outputs, such as one system's."""

    outputs: int
    judge: float
    people: float
    # The judge's mean minus people's.
    gap: Estimate
    # That gap minus the gap of all other outputs: a judge that is kind to all alike has none. `None` without others.
    against_others: Estimate | None
    # Whether `against_others` differs from 0, allowing for the number of parts that were looked at (Bonferroni).
    is_clear: bool


@dataclass(frozen=True, slots=True)
class LengthBand:
    shortest: int
    longest: int
    bias: Bias


def bias_by_system(rated: RatedOutputs) -> dict[str, Bias]:
    names, system_of = np.unique(rated.systems, return_inverse=True)
    return {str(name): _bias(rated, system_of == index, len(names)) for index, name in enumerate(names)}


def bias_by_length(rated: RatedOutputs, lengths: ArrayLike) -> list[LengthBand]:
    """In quarters of the rated outputs, the shortest first. Equal lengths stay together, so there may be fewer."""
    sizes = np.asarray(lengths)
    if not len(sizes):
        return []
    ends = np.unique(np.quantile(sizes, np.arange(1, _LENGTH_BANDS + 1) / _LENGTH_BANDS, method="inverted_cdf"))
    band_of = ends.searchsorted(sizes)
    parts = [band_of == band for band in range(len(ends))]
    return [
        LengthBand(int(sizes[part].min()), int(sizes[part].max()), _bias(rated, part, len(parts))) for part in parts
    ]


def _bias(rated: RatedOutputs, part: Mask, parts: int) -> Bias:
    gaps = rated.gaps
    means = float(rated.judge[part].mean()), float(rated.people[part].mean())
    gap = _mean(gaps[part], rated.groups[part])
    if part.all():
        return Bias(len(rated), *means, gap, None, False)
    own, others = gaps[part].mean(), gaps[~part].mean()
    if gap.low is None or _mean(gaps[~part], rated.groups[~part]).low is None:
        return Bias(int(part.sum()), *means, gap, Estimate(float(own - others)), False)
    # Values whose mean is the difference, so that outputs of one example or document still count as one draw.
    terms = own - others + np.where(part, (gaps - own) / part.mean(), (others - gaps) / (1 - part.mean()))
    # Two parts make one comparison.
    strict = _mean(terms, rated.groups, ALPHA / (parts if parts > 2 else 1))
    return Bias(int(part.sum()), *means, gap, _mean(terms, rated.groups), _excludes(strict, 0))


def _mean(values: Floats, groups: Groups, alpha: float = ALPHA) -> Estimate:
    sample = Sample(values, groups)
    return sample.estimate(float(values.mean()), sample.variance(fitted=1), fitted=1, alpha=alpha)


def _excludes(estimate: Estimate, value: float) -> bool:
    if estimate.low is None or estimate.high is None:
        return False
    return not round(estimate.low, DECIMALS) <= value <= round(estimate.high, DECIMALS)


@dataclass(frozen=True, slots=True)
class PositionBias:
    """Shares are from 0 to 100."""

    pairs: int
    # The pairs that got the same verdict in both orders.
    consistent: float
    # Of the verdicts that are no tie, those for the output that was shown first. A fair judge has 50.
    first_preferred: Estimate | None
    is_clear: bool


def bias_by_position(verdicts: Sequence[Sequence[int | None]], groups: ArrayLike) -> PositionBias | None:
    """Each pair has a verdict for both orders: the place, 0 or 1, at which the better output was shown, or `None`."""
    if not verdicts:
        return None
    places = np.array(verdicts, dtype=np.float64)
    is_tie = np.isnan(places)
    consistent = 100 * float(np.mean(is_tie.all(axis=1) | (places.sum(axis=1) == 1)))
    if is_tie.all():
        return PositionBias(len(places), consistent, None, False)
    first = _mean(100 * (1 - places[~is_tie]), np.column_stack([groups, groups])[~is_tie])
    return PositionBias(len(places), consistent, first.within(0, 100), _excludes(first, 50))


def most_wrong(rated: RatedOutputs, most: int) -> NDArray[np.intp]:
    """Indices into `rated`, the largest gap first. Overrated and underrated outputs with equal gaps take turns."""
    gaps = rated.gaps
    turn = np.where(gaps > 0, np.cumsum(gaps > 0), np.cumsum(gaps < 0))
    order = np.lexsort([turn, -np.abs(gaps)])[:most]
    return order[gaps[order] != 0]


@dataclass(frozen=True, slots=True)
class PairAgreement:
    """Between two scores of the same outputs. The last two are only for answers that are classes, such as yes or no."""

    outputs: int
    pearson: float | None
    kendall: float | None
    mean_distance: float
    agreement: float | None
    kappa: float | None


def judge_with_people(
    judge: Sequence[float], ratings: Sequence[Sequence[float]], *, classes: bool
) -> PairAgreement | None:
    """Each output's score against each of its ratings alone. Their mean would flatter the judge beside one person."""
    pairs = [(score, rating) for score, own in zip(judge, ratings, strict=True) for rating in own]
    return _pair_agreement(pairs, sum(len(own) > 0 for own in ratings), classes)


def people_with_people(ratings: Sequence[Sequence[float]], *, classes: bool) -> PairAgreement | None:
    """Each two ratings of one output count in both orders, since neither rater is the first."""
    pairs = [pair for own in ratings for pair in permutations(own, 2)]
    return _pair_agreement(pairs, sum(len(own) > 1 for own in ratings), classes)


def _pair_agreement(pairs: Sequence[tuple[float, float]], outputs: int, classes: bool) -> PairAgreement | None:
    if not pairs:
        return None
    a, b = np.array(pairs, dtype=np.float64).round(DECIMALS).T
    found = correlate(a, b)
    agreement, kappa = (float(np.mean(a == b)), cohen_kappa(list(zip(a, b, strict=True)))) if classes else (None, None)
    return PairAgreement(outputs, found.pearson, found.kendall, float(np.abs(a - b).mean()), agreement, kappa)
