"""A model's part of a session's report. It is made of its ratings alone."""

from dataclasses import asdict, replace
from typing import Any

from annotations.model_raters.overview import progress_of
from annotations.model_raters.ratings import ModelRatings, models_in
from annotations.models import AnnotationSession, ErrorLabel, Rater
from annotations.reports.errors import ErrorProfile
from annotations.reports.sheets import Sheet
from annotations.reports.systems import SystemScores
from annotations.sessions.results.judgements import UNANCHORED
from annotations.sessions.results.scores import human_metric
from evalhub.benchmarks.caching import cached
from scoring.human.metrics.model_labelled import ModelLabelled
from scoring.human.model_labelled import MODEL_LABELLED
from scoring.stats.units import Resampling


class ModelReport:
    def __init__(self, session: AnnotationSession, model: Rater, resampling: Resampling, resample: str) -> None:
        ratings, eval_set = ModelRatings(session, model), session.eval_set
        stamp = (ratings.stamp(), eval_set.stamp, eval_set.runs.count(), resample)
        self.systems = cached(("model's systems", model.pk, stamp), lambda: SystemScores(ratings, resampling))
        self.errors = cached(
            ("model's errors", model.pk, stamp), lambda: ErrorProfile(ratings, list(self.systems.cells), linked=False)
        )
        # As the set's pages know it, where a later session's measure has that session's id.
        self.judge_name = ModelLabelled.beside(human_metric(session), model.name).measure
        self.model, self.progress = model, progress_of(session, model)
        labels = ErrorLabel.objects.live().filter(assignment__in=ratings.assignments)
        self.unplaced = labels.filter(extra__has_key=UNANCHORED).count()
        self.unclassed = labels.filter(classes=None).count() if ratings.protocol.takes_classes else 0

    @property
    def sheets(self) -> list[Sheet]:
        systems = self.systems
        direction = "Higher" if systems.measure.higher_is_better else "Lower"
        note = (
            f"{direction} is better. It is the mean over the outputs that the model rated, with its 95% interval. "
            "The interval allows for the choice of examples, but not for the model's mistakes. "
            f"{systems.shortage or systems.resampling.note}"
        )
        if systems.partial:
            note += " A system that lacks too many ratings is partial, and has no rank."
        counting = "An error counts under each of its classes and their parents."
        return [
            self._marked(replace(systems.sheet(), note=note)),
            self._marked(replace(self.errors.sheet(), note=counting)),
        ]

    def _marked(self, sheet: Sheet) -> Sheet:
        return replace(
            sheet,
            name=f"{MODEL_LABELLED}-{self.model.pk}-{sheet.name}",
            title=f"{sheet.title}, {MODEL_LABELLED}",
            note=f"{MODEL_LABELLED.capitalize()} by {self.model.name}. {sheet.note}",
        )

    def to_json(self) -> dict[str, Any]:
        return {
            **asdict(self.progress),
            "measure": self.systems.measure.name,
            "systems": self.systems.to_json(),
            "partial": list(self.systems.partial),
            "pairs": self.systems.pairs,
            "errors": self.errors.to_json(),
            "errors_without_place": self.unplaced,
            "errors_without_class": self.unclassed,
        }


def model_reports(session: AnnotationSession, resampling: Resampling, resample: str) -> list[ModelReport]:
    return [ModelReport(session, model, resampling, resample) for model in models_in(session)]
