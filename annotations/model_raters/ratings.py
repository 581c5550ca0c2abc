"""One model's ratings in a session, in the shape of people's, so that the same code scores and reports them."""

from collections.abc import Mapping

from django.db.models import QuerySet
from django.utils.functional import cached_property

from annotations.models import AnnotationSession, Assignment, Rater
from annotations.sessions.results.counting import by_models
from annotations.sessions.results.judgements import Judgement
from annotations.sessions.results.ratings import SessionRatings
from scoring.evaluation.coverage import too_little_scored
from scoring.human.metrics.human import Human
from scoring.human.metrics.model_labelled import ModelLabelled
from scoring.metric import Mask, Statistics

# In the `private` of an item that a model failed on: the cause. Its assignment is released, so it counts nowhere.
FAILURE = "failure"
# In a session's options: the names of the models whose scores a manager has taken off the leaderboard.
OFF_LEADERBOARD = "off_leaderboard"


def model_work(session: AnnotationSession) -> QuerySet[Assignment]:
    """The ratings of all its models, and their failures."""
    return session.assignments.filter(purpose=Assignment.Purpose.MODEL)


def models_in(session: AnnotationSession) -> QuerySet[Rater]:
    return Rater.objects.filter(pk__in=model_work(session).values("rater")).order_by("name")


def is_on_leaderboard(session: AnnotationSession, model: Rater) -> bool:
    """Whenever the session's own score is there."""
    return model.name not in session.options.get(OFF_LEADERBOARD, ())


class ModelRatings(SessionRatings):
    """People's ratings and adjudications have no part in it."""

    def __init__(self, session: AnnotationSession, model: Rater) -> None:
        super().__init__(session)
        self.model = model
        self.assignments = by_models(session.assignments.filter(rater=model))

    @property
    def originals(self) -> list[Judgement]:
        return self._judgements[Assignment.Purpose.MODEL]

    @cached_property
    def metric(self) -> Human:
        return ModelLabelled.beside(super().metric, self.model.name)

    def too_little_rated(self, systems: Mapping[str, Statistics], rated: Mask) -> dict[str, int]:
        """A model may have failed on just the hard outputs."""
        return too_little_scored(systems, rated)
