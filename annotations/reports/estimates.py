"""What an automatic metric adds to a random sample of ratings."""

from dataclasses import asdict
from typing import Any

import numpy as np

from annotations.reports.sheets import Sheet, count
from annotations.reports.systems import SystemScores
from annotations.sessions.results.ratings import SessionRatings
from annotations.sessions.samples import frame_of
from evalhub.analysis.results import Results
from evalhub.benchmarks.loading import load_answered, load_resampling
from evalhub.presentation.tables import Cell, Column
from scoring.metric import Floats, Mask, Measure
from scoring.stats.bootstrap import Estimate
from scoring.stats.intervals import MIN_GROUPS
from scoring.stats.prediction_powered import MIN_LABELS, PoweredMean, prediction_powered_mean
from scoring.stats.units import DOCUMENT


class WholeSetEstimates:
    """Prediction-powered estimates, for the examples that the sample was drawn from. `reason` says why it has none."""

    def __init__(self, ratings: SessionRatings, human: SystemScores, results: Results, measure: Measure | None) -> None:
        session, self._human, self._measure = ratings.session, human.measure, measure
        # Documents that were drawn whole are the unit of chance, however few the set has.
        self._resampling = load_resampling(session.eval_set, DOCUMENT) if session.whole_documents else human.resampling
        self._first_segments = session.first_segments
        self.estimates: dict[str, PoweredMean] = {}
        self.examples, self.is_slice, self.reason = 0, False, ""
        if session.sample_seed is None:
            self.reason = "The rated examples were not drawn at random here, so they cannot speak for any others."
            return
        if measure is None:
            self.reason = "It needs an automatic metric's scores."
            return
        frame = frame_of(session)
        self.examples, self.is_slice = int(frame.sum()), not frame.all()
        sample = np.zeros(len(frame), dtype=bool)
        sample[session.positions] = True
        groups = None if self._resampling.groups is None else self._resampling.groups[frame]
        for system in human.cells:
            scores, rated = results.sentence_scores(system, measure), human.statistics[system]
            if scores is not None and measure.name in results.outside:
                scores = _filled(scores, load_answered(session.eval_set, results.runs[system]))
            # The queue serves examples in order, so a part of the sample is not itself a random one.
            if scores is not None and rated.covered[sample & np.isfinite(scores)].all():
                labels = np.where(sample, human.measure.sentence_scores(rated), np.nan)
                if estimate := prediction_powered_mean(labels[frame], scores[frame], groups):
                    self.estimates[system] = estimate
        if not self.estimates:
            self.reason = (
                f"It needs a rating for every example of the sample, at least {MIN_LABELS} of them, "
                "and some examples outside the sample."
            )

    def to_json(self) -> dict[str, Any] | None:
        if not (self.estimates and self._measure):
            return None
        systems = {system: asdict(each) for system, each in self.estimates.items()}
        return {
            "metric": self._measure.name,
            "examples": self.examples,
            "resample": self._resampling.unit,
            "systems": systems,
        }

    def sheet(self) -> Sheet:
        def cell(estimate: Estimate) -> Cell:
            return Cell(estimate.score, estimate.low, estimate.high, self._human.decimals)

        label = self._measure.label if self._measure else ""
        columns = [Column("system", "System"), Column("labels_only", "Ratings alone", has_interval=True)]
        columns += [Column("powered", f"Ratings and {label}", has_interval=True), Column("rated", "Rated")]
        rows: list[list[str | Cell]] = [
            [system, cell(each.labels_only), cell(each.powered), count(each.labelled)]
            for system, each in self.estimates.items()
        ]
        scope = "of the slice that the sample was drawn from" if self.is_slice else "of the set"
        if self._first_segments:
            scope = f"that are among the first {self._first_segments} of a document to choose from"
        note = (
            f"The result that rating all {self.examples:,} examples {scope} would give, with 95% "
            f"intervals. The prediction-powered estimate corrects {label} by its error on the sample; the better the "
            "metric, the narrower its interval. "
            f"The unit of chance is the {self._resampling.unit}, and an interval needs at least {MIN_GROUPS} of them."
        )
        return Sheet("estimates", f"Estimate for all {self.examples:,} examples", columns, rows, note)


def _filled(scores: Floats, answered: Mask) -> Floats:
    """An output that an outside score lacks gets its mean. The ratings correct that guess as they do any other."""
    is_known = np.isfinite(scores)
    return np.where(answered & ~is_known, scores[is_known].mean(), scores) if is_known.any() else scores
