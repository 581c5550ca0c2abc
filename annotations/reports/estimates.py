"""What an automatic metric adds to a random sample of ratings."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from annotations.checking.checks import check_of
from annotations.models import AnnotationSession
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


@dataclass(frozen=True, eq=False)
class SampledExamples:
    """A session's examples, and those that they can speak for."""

    drawn: Mask
    frame: Mask
    is_random: bool
    whole_documents: bool
    # Otherwise its queue hands out single examples in a random order.
    is_served_by_document: bool
    # It follows "all 998 examples".
    scope: str

    @classmethod
    def of(cls, session: AnnotationSession) -> "SampledExamples":
        is_random, size = session.sample_seed is not None, session.eval_set.size
        # An imported session does not know what its examples were taken from.
        frame = frame_of(session) if is_random or session.slice_query else np.ones(size, dtype=bool)
        drawn = np.zeros(size, dtype=bool)
        drawn[session.positions] = True
        scope = "of the set" if frame.all() else "of the slice that the sample was drawn from"
        if session.first_segments and not frame.all():
            scope = f"that are among the first {session.first_segments} of a document to choose from"
        return cls(drawn, frame, is_random, session.whole_documents, not check_of(session), scope)


class WholeSetEstimates:
    """Prediction-powered estimates, for the examples that the sample was drawn from. `reason` says why it has none."""

    def __init__(self, ratings: SessionRatings, human: SystemScores, results: Results, measure: Measure | None) -> None:
        session, self._human, self._measure = ratings.session, human.measure, measure
        # Documents that were drawn whole are the unit of chance, however few the set has.
        self._resampling = load_resampling(session.eval_set, DOCUMENT) if session.whole_documents else human.resampling
        self.estimates: dict[str, PoweredMean] = {}
        self.examples, self._scope, self.reason = 0, "", ""
        if session.sample_seed is None:
            self.reason = "The rated examples were not drawn at random here, so they cannot speak for any others."
            return
        if measure is None:
            self.reason = "It needs an automatic metric's scores."
            return
        sampled = SampledExamples.of(session)
        frame, sample = sampled.frame, sampled.drawn
        self.examples, self._scope = int(frame.sum()), sampled.scope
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
        note = (
            f"The result that rating all {self.examples:,} examples {self._scope} would give, with 95% "
            f"intervals. The prediction-powered estimate corrects {label} by its error on the sample; the better the "
            "metric, the narrower its interval. "
            f"The unit of chance is the {self._resampling.unit}, and an interval needs at least {MIN_GROUPS} of them."
        )
        return Sheet("estimates", f"Estimate for all {self.examples:,} examples", columns, rows, note)


def _filled(scores: Floats, answered: Mask) -> Floats:
    """An output that an outside score lacks gets its mean. The ratings correct that guess as they do any other."""
    is_known = np.isfinite(scores)
    return np.where(answered & ~is_known, scores[is_known].mean(), scores) if is_known.any() else scores
