"""How far any score of a set agrees with another, which is taken as the truth."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from scoring.metric import Floats, Mask, Measure
from scoring.stats.agreement import kappa_of_counts
from scoring.stats.correlation import MetricAgreement, correlate_levels
from scoring.stats.intervals import DECIMALS
from scoring.stats.paired_scores import PairedScores, Scored
from scoring.stats.pairwise_accuracy import TieCalibration, soft_pairwise_accuracy, tie_calibrated_accuracy
from scoring.stats.right_or_wrong import full_marks

# Beyond either, the figures that rest on single outputs come from a sample of the examples.
MOST_PAIRS = 4_000_000
MOST_OUTPUTS = 250_000
# Two points always lie on a line.
_FEWEST_SYSTEMS = 3


@dataclass(frozen=True, slots=True)
class YesOrNo:
    """The two-by-two table of outputs, with the truth in its rows. On both sides the better value comes first."""

    counts: list[list[int]]
    truth_values: tuple[float, float]
    other_values: tuple[float, float]

    @property
    def rows(self) -> list[tuple[float, list[int]]]:
        return list(zip(self.truth_values, self.counts, strict=True))

    @property
    def agreement(self) -> float:
        return (self.counts[0][0] + self.counts[1][1]) / sum(map(sum, self.counts))

    @property
    def kappa(self) -> float | None:
        return kappa_of_counts({(a, b): count for a, row in enumerate(self.counts) for b, count in enumerate(row)})


@dataclass(frozen=True, slots=True)
class ScoreAgreement:
    correlations: MetricAgreement
    calibration: TieCalibration | None
    soft_accuracy: float | None
    yes_or_no: YesOrNo | None
    outputs: int
    examples: int
    # How many of the examples were used, if not all.
    sampled: int | None

    def to_json(self) -> dict[str, Any]:
        found, ties, table = self.correlations, self.calibration, self.yes_or_no
        levels = {"systems": found.systems, "items": found.pooled, "within_examples": found.grouped}
        level = "items" if found.systems.n < _FEWEST_SYSTEMS and self.outputs else "systems"
        return {
            "pearson": levels[level].pearson,
            "kendall": levels[level].kendall,
            "level": level,
            "tie_calibrated_accuracy": ties and ties.accuracy,
            "threshold": ties and ties.threshold,
            "tied_by_truth": ties and ties.tied_by_truth,
            "soft_pairwise_accuracy": self.soft_accuracy,
            "kappa": table and table.kappa,
            "agreement": table and table.agreement,
            "table": table and {"a": table.truth_values, "b": table.other_values, "counts": table.counts},
            **{name: asdict(each) for name, each in levels.items()},
            "outputs": self.outputs,
            "examples": self.examples,
            "sampled": self.sampled,
        }


@dataclass(frozen=True, slots=True)
class Dispute:
    """An output that one score puts in the better half of all outputs, and the other in the worse half."""

    system: str
    position: int
    truth: float
    other: float
    # The share of the outputs that are worse by each score. An equal one counts as half.
    truth_rank: float
    other_rank: float


def pair_scores(other: Scored, truth: Scored, mask: Mask | None = None) -> PairedScores:
    return PairedScores.of(other, truth, mask, _most_examples)


def score_agreement(other: Scored, truth: Scored, mask: Mask | None = None) -> ScoreAgreement:
    paired = pair_scores(other, truth, mask)
    merits = _merits(other[0], paired.other), _merits(truth[0], paired.truth)
    return ScoreAgreement(
        correlate_levels(paired, other[0], truth[0]),
        tie_calibrated_accuracy(*merits),
        soft_pairwise_accuracy(*merits),
        _yes_or_no(other, truth, paired.systems, mask),
        paired.outputs,
        paired.examples,
        len(paired.positions) if len(paired.positions) < paired.examples else None,
    )


def disputes(paired: PairedScores, other: Measure, truth: Measure, most: int) -> tuple[list[Dispute], list[Dispute]]:
    """The outputs that `other` overrates most, and those that it underrates most. An example is in a list once."""
    if not paired.systems:
        return [], []
    ours, theirs = _ranks(_merits(other, paired.other)), _ranks(_merits(truth, paired.truth))

    def furthest(higher: Floats, lower: Floats) -> list[Dispute]:
        gaps = np.where((higher > 0.5) & (lower < 0.5), higher - lower, 0)
        columns = np.argsort(-gaps.max(axis=0), kind="stable")[:most]
        cells = [(int(gaps[:, column].argmax()), int(column)) for column in columns]
        return [
            Dispute(
                paired.systems[cell[0]],
                int(paired.positions[cell[1]]),
                *(float(each[cell]) for each in (paired.truth, paired.other, theirs, ours)),
            )
            for cell in cells
            if gaps[cell]
        ]

    return furthest(ours, theirs), furthest(theirs, ours)


def _most_examples(systems: int) -> int:
    return max(1, min(MOST_OUTPUTS // systems, MOST_PAIRS // max(1, systems * (systems - 1) // 2)))


def _merits(measure: Measure, values: Floats) -> Floats:
    return values if measure.higher_is_better else -values


def _ranks(values: Floats) -> Floats:
    present, ranks = np.isfinite(values), np.full(values.shape, np.nan)
    _, places, counts = np.unique(values[present], return_inverse=True, return_counts=True)
    ranks[present] = ((np.cumsum(counts) - counts / 2) / len(places))[places]
    return ranks


def _yes_or_no(other: Scored, truth: Scored, systems: list[str], mask: Mask | None) -> YesOrNo | None:
    if not (systems and (columns := _two_values(other)) and (rows := _two_values(truth))):
        return None
    counts: Counter[tuple[float, float]] = Counter()
    for system in systems:
        a, b = (_values(side, system)[slice(None) if mask is None else mask] for side in (truth, other))
        counts.update({(row, column): int(((a == row) & (b == column)).sum()) for row in rows for column in columns})
    return YesOrNo([[counts[row, column] for column in columns] for row in rows], rows, columns)


def _two_values(score: Scored) -> tuple[float, float] | None:
    """The better and the worse value of a score that says only yes or no, on the whole set."""
    measure, systems = score
    if (yes := full_marks(_values(score, system) for system in systems)) is None:
        return None
    return (yes, 0.0) if measure.higher_is_better else (0.0, yes)


def _values(score: Scored, system: str) -> Floats:
    measure, systems = score
    return np.round(measure.sentence_scores(systems[system]), DECIMALS)
