"""How often a corrected score's 95% interval holds people's score, with a simulated judge that has a favourite."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.suites.coverage import TARGET
from scoring.metric import Floats
from scoring.stats.bootstrap import Estimate, Groups
from scoring.stats.corrected_scores import corrected_score
from scoring.stats.sample_means import Sample

TRIALS = 4000
EXAMPLES = 5000
RATED = (50, 100, 200)


@dataclass(frozen=True)
class Coverage:
    """Shares of the trials, and the corrected score's mean error and width beside those of people's scores alone."""

    corrected: float
    judge_alone: float
    error: float
    width: float


@dataclass(frozen=True)
class Scenario:
    name: str
    # The points that the judge adds to this system's scores, or the share of its wrong answers that it lets pass.
    favour: float
    right_or_wrong: bool = False
    # The examples of a document, which are alike and are drawn together.
    document: int = 1
    # The judge fails on this share of the outputs, and on the worst ones.
    failures: float = 0

    def coverage(self, rated: int, trials: int = TRIALS) -> Coverage:
        """Each trial has a new set and a new sample. The truth is what people would give the whole set."""
        chance, groups = np.random.default_rng(rated), np.arange(EXAMPLES) // self.document
        rows = []
        for _ in range(trials):
            people, judge = self._scores(groups, chance)
            is_drawn = (chance.permutation(groups[-1] + 1) < rated // self.document)[groups]
            full_marks = 100 if self.right_or_wrong else None
            found = corrected_score(np.where(is_drawn, people, np.nan), judge, groups, full_marks=full_marks)
            assert found
            truth, margins = people.mean(), (found.powered.margin, found.labels_only.margin)
            covers = _covers(found.powered, truth), _covers(_uncorrected(judge, groups), truth)
            rows.append([*covers, found.powered.score - truth, *margins])
        corrected, judge_alone, error, width, width_alone = np.array(rows, dtype=np.float64).mean(axis=0)
        return Coverage(corrected, judge_alone, error, width / width_alone)

    def _scores(self, groups: Groups, chance: np.random.Generator) -> tuple[Floats, Floats]:
        quality = 0.6 * chance.normal(size=groups[-1] + 1)[groups] + 0.8 * chance.normal(size=EXAMPLES)
        if self.right_or_wrong:
            is_right = quality > -0.5
            return 100.0 * is_right, 100.0 * (is_right | (chance.random(EXAMPLES) < self.favour))
        people, judge = (70 + 15 * quality + chance.normal(shift, 7, EXAMPLES) for shift in (0, self.favour))
        judge[quality < np.quantile(quality, self.failures)] = np.nan
        return people.clip(0, 100), judge.clip(0, 100)


def _uncorrected(judge: Floats, groups: Groups) -> Estimate:
    is_scored = np.isfinite(judge)
    sample = Sample(judge[is_scored], groups[is_scored])
    return sample.estimate(float(judge[is_scored].mean()), sample.variance(fitted=1), fitted=1)


def _covers(estimate: Estimate, truth: float) -> bool:
    return estimate.low is not None and estimate.high is not None and estimate.low <= truth <= estimate.high


SCENARIOS = (
    Scenario("Scores, a system without favour", 0),
    Scenario("Scores, the favourite gets 10 points more", 10),
    Scenario("The same, in documents of 5 examples", 10, document=5),
    Scenario("The same, and the worst tenth is unscored", 10, failures=0.1),
    Scenario("Right or wrong, half of its mistakes pass", 0.5, right_or_wrong=True),
    Scenario("Right or wrong, a tenth of its mistakes pass", 0.1, right_or_wrong=True),
)


@dataclass(frozen=True)
class Row:
    name: str
    found: dict[int, Coverage]

    @property
    def passed(self) -> bool:
        return all(each.corrected >= TARGET for each in self.found.values())

    def __str__(self) -> str:
        cells = "   ".join(f"{rated}: {each.corrected:.1%}" for rated, each in self.found.items())
        last = self.found[RATED[-1]]
        rest = f"judge alone {last.judge_alone:.1%}, error {last.error:+.2f}, width {last.width:.2f}"
        return f"{self.name:<46} {cells}   {rest}   {'ok' if self.passed else 'MISSED'}"


def run(data: Path) -> Iterator[Row]:
    for scenario in SCENARIOS:
        yield Row(scenario.name, {rated: scenario.coverage(rated) for rated in RATED})
