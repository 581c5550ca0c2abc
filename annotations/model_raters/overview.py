"""How far each model has got in a session, for its lead. It names no system."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from annotations.model_raters.ratings import FAILURE, is_on_leaderboard, model_work, models_in
from annotations.models import AnnotationSession, Assignment, Rater
from annotations.sessions.results.counting import by_models

_MOST_CAUSES = 10


@dataclass(frozen=True)
class ModelProgress:
    name: str
    rated: int
    unrated: int
    # The most frequent causes of failure, with their numbers of items.
    causes: dict[str, int]
    on_leaderboard: bool = True


def progress_of(session: AnnotationSession, model: Rater) -> ModelProgress:
    own = model_work(session).filter(rater=model)
    failed = own.filter(state=Assignment.State.RELEASED).exclude(outputs__prediction__run__system__archived=True)
    causes = Counter(dict(failed.values_list(f"private__{FAILURE}").annotate(Count("pk"))))
    rated, frequent = by_models(own).count(), dict(causes.most_common(_MOST_CAUSES))
    return ModelProgress(model.name, rated, causes.total(), frequent, is_on_leaderboard(session, model))


def models(session: AnnotationSession) -> list[ModelProgress]:
    return [progress_of(session, model) for model in models_in(session)]
