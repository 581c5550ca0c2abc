"""Each system's score by people on the whole set, from the judge's scores of all outputs and people's of some."""

from dataclasses import dataclass, replace

import numpy as np

from annotations.checking.judges import Scores
from annotations.checking.people import People
from evalhub.benchmarks.loading import load_answered, load_resampling
from scoring.metric import Floats, Mask
from scoring.stats.bootstrap import Groups
from scoring.stats.corrected_scores import corrected_score, examples_needed_after
from scoring.stats.prediction_powered import PoweredMean
from scoring.stats.units import DOCUMENT

# The judge's mean stands in where it gave no score. With many such gaps that would make the interval too narrow.
LEAST_JUDGED = 0.8


@dataclass(frozen=True)
class SystemScore:
    """The counts are of the system's outputs among the examples that the sample speaks for."""

    judge: float | None
    outputs: int
    judged: int
    rated: int
    # Those in the session's sample, rated or not.
    drawn: int
    passed_over: int
    found: PoweredMean | None
    groups: Groups | None

    @property
    def uses_judge(self) -> bool:
        return self.judged >= LEAST_JUDGED * self.outputs


class CorrectedScores:
    """`stated_random` is the user's word that outputs which were chosen elsewhere are a random sample."""

    def __init__(self, judge: Scores, people: People, *, resample: str, stated_random: bool) -> None:
        eval_set, sample = judge.results.eval_set, people.sample
        self._judge, self._people = judge, people
        self.is_drawn_here = bool(sample and sample.is_random)
        self._is_random = self.is_drawn_here or stated_random
        self.frame = sample.frame if sample else np.ones(eval_set.size, dtype=bool)
        self.scope = sample.scope if sample else "of the set"
        answered = {name: load_answered(eval_set, judge.results.runs[name]) for name in people.values}
        # Where the queue hands out a document at a time, the rated part of a sample is a sample of documents.
        self.is_by_document = bool(sample and sample.is_random and sample.is_served_by_document) and any(
            np.isnan(own[sample.drawn & answered[name]]).any() for name, own in people.values.items() if sample
        )
        is_forced = self.is_by_document or bool(sample and sample.whole_documents)
        self.resampling = load_resampling(eval_set, DOCUMENT if is_forced else resample)
        if is_forced and not self.resampling.documents:
            self.resampling = load_resampling(eval_set)
        self.offers_units = bool(self.resampling.documents) and not is_forced
        found = {name: self._score(name, self.frame & answered[name]) for name in people.values if name in judge.values}
        sign = -1 if people.measure.higher_is_better else 1
        self.systems = dict(
            sorted(found.items(), key=lambda row: sign * row[1].found.powered.score if row[1].found else np.inf)
        )

    def _score(self, system: str, within: Mask) -> SystemScore:
        judge, labels = self._judge, self._people.values[system][within]
        scores = judge.values[system][within]
        raw = judge.measure.score(judge.results.statistics(judge.measure)[system], within)
        counts = len(labels), int(np.isfinite(scores).sum()), int(np.isfinite(labels).sum())
        groups = None if self.resampling.groups is None else self.resampling.groups[within]
        found = self._estimate(labels, scores, groups) if self._is_random or np.isfinite(labels).all() else None
        drawn = int(self._people.sample.drawn[within].sum()) if self._people.sample else counts[-1]
        return SystemScore(raw and raw * judge.factor, *counts, drawn, self._people.passed_over[system], found, groups)

    def _estimate(self, labels: Floats, scores: Floats, groups: Groups | None) -> PoweredMean | None:
        if np.isfinite(scores).sum() < LEAST_JUDGED * len(scores):
            scores = np.zeros(len(scores))
        found = corrected_score(labels, scores, groups, full_marks=100 if self._people.is_right_or_wrong else None)
        if found and self.is_by_document and found.labels_only.low is None:
            return None
        if found and self._people.is_percent:
            return replace(found, powered=found.powered.within(0, 100), labels_only=found.labels_only.within(0, 100))
        return found

    @property
    def estimates(self) -> dict[str, PoweredMean]:
        """The best first."""
        return {name: each.found for name, each in self.systems.items() if each.found}

    @property
    def is_partly_rated(self) -> bool:
        return any(0 < each.rated < each.outputs for each in self.systems.values())

    @property
    def unrated(self) -> int:
        """Examples, of the system that has the most."""
        return max((each.unlabelled for each in self.estimates.values()), default=0)

    @property
    def awaits_statement(self) -> bool:
        return self.is_partly_rated and not self._is_random

    @property
    def widest_margin(self) -> float | None:
        margins = (each.powered.margin for each in self.estimates.values())
        return max((margin for margin in margins if margin is not None), default=None)

    def more_needed(self, margin: float) -> int | None:
        """Further examples, for the system that needs the most. `None` while no system has an interval."""
        scored = ((each.found, each.groups) for each in self.systems.values() if each.found)
        needed = ((examples_needed_after(found, margin, groups), found.labelled) for found, groups in scored)
        return max((total - rated for total, rated in needed if total is not None), default=None)
