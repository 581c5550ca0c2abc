"""A judge is any score with a value per example that does not come from people."""

import re
from dataclasses import dataclass

import numpy as np
from django.utils.functional import cached_property

from evalhub.analysis.results import Results
from evalhub.analysis.right_and_wrong import says_right_or_wrong
from evalhub.benchmarks.models import Score
from scoring.errors import InputError
from scoring.human.metrics.model_labelled import ModelLabelled
from scoring.judge.metrics.judge import Judge as JudgeMetric
from scoring.metric import Floats, Measure, Metric
from scoring.stats.right_or_wrong import full_marks

# A table of scores does not say which column is people's. The name only chooses what a page shows first.
_PEOPLES_NAME = re.compile(r"people|human|annotator|expert|manual", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Scores:
    """One score of a set, output by output."""

    results: Results
    measure: Measure

    @cached_property
    def metric(self) -> Metric | None:
        """`None` if only other versions of the systems have this score."""
        metrics = self.results.metrics.values()
        return next((each for each in metrics if any(own.name == self.measure.name for own in each.measures)), None)

    @cached_property
    def _stored(self) -> dict[str, Floats]:
        found = {system: self.results.sentence_scores(system, self.measure) for system in self.results.runs}
        return {system: own for system, own in found.items() if own is not None and np.isfinite(own).any()}

    @cached_property
    def is_right_or_wrong(self) -> bool:
        if isinstance(self.metric, JudgeMetric | ModelLabelled):
            given = {float(value) for own in self._stored.values() for value in np.unique(own[np.isfinite(own)])[:3]}
            return given == {0, 100}
        return says_right_or_wrong(self.results, self.measure)

    @cached_property
    def factor(self) -> float:
        """Answers of 0 or 1 are shown as shares, from 0 to 100."""
        return 100 / (full_marks(self._stored.values()) or 100) if self.is_right_or_wrong else 1

    @cached_property
    def values(self) -> dict[str, Floats]:
        """By system, with NaN for an output that has no score."""
        return {system: self.factor * own for system, own in self._stored.items()}

    @cached_property
    def bounds(self) -> tuple[float, float]:
        return min(map(np.nanmin, self.values.values()), default=0), max(
            map(np.nanmax, self.values.values()), default=0
        )

    @property
    def is_percent(self) -> bool:
        """Whether it is a mark from 0 to 100. A score from elsewhere does not say, so its values must."""
        if self.is_right_or_wrong or isinstance(self.metric, JudgeMetric):
            return True
        if isinstance(self.metric, ModelLabelled):
            return self.measure.higher_is_better
        lowest, highest = self.bounds
        is_outside = self.measure.name in self.results.outside
        return is_outside and self.measure.higher_is_better and lowest >= 0 and 25 < highest <= 100

    @property
    def signature(self) -> str:
        return self.results.signature(self.measure.name) if self.metric else ""


def seems_by_people(results: Results, measure: Measure) -> bool:
    origin = results.origin(measure)
    return origin == Score.Origin.PEOPLE or (
        origin == Score.Origin.OUTSIDE and bool(_PEOPLES_NAME.search(measure.name))
    )


def scores_per_example(results: Results) -> list[Measure]:
    return [
        each
        for each in results.headlines
        if each.scores_sentences
        and not results.is_whole(each)
        and any(results.score(system, each) for system in results.runs)
    ]


def judges_of(results: Results) -> list[Measure]:
    """The likeliest first: what a model says, then scores from elsewhere, then metrics that count words."""

    def place(measure: Measure) -> tuple[bool, bool, bool]:
        is_computed = results.origin(measure) == Score.Origin.COMPUTED
        return seems_by_people(results, measure), not is_offered(results, measure), not is_computed

    found = [each for each in scores_per_example(results) if results.origin(each) != Score.Origin.PEOPLE]
    return sorted(found, key=place)


def is_offered(results: Results, measure: Measure) -> bool:
    """Whether pages propose to check it. BLEU can be checked too, but nobody takes it for a judge."""
    if results.origin(measure) == Score.Origin.COMPUTED:
        metric = Scores(results, measure).metric
        return bool(metric and (metric.sends_text or metric.scores_systems_together))
    return not seems_by_people(results, measure)


def get_judge(results: Results, name: str) -> Measure:
    """Without a name, the likeliest."""
    if not name:
        if judges := judges_of(results):
            return judges[0]
        raise InputError(
            "This set has no score with a value per example yet, so there is no judge to check. "
            "A model that rates a blind session gets one when that session is closed."
        )
    measure = results.measure(name)
    if results.origin(measure) == Score.Origin.PEOPLE:
        raise InputError(f"{measure.label} is people's score. Name a judge in `judge`, and this one in `people`.")
    if results.is_whole(measure) or not measure.scores_sentences:
        raise InputError(f"{measure.label} has no values for single outputs, so it cannot be checked on a sample.")
    return measure
