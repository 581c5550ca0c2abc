"""How far each model has got in a session, for its lead. It names no system."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from annotations.model_raters.ratings import FAILURE, model_work, models_in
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


def progress_of(session: AnnotationSession, model: Rater) -> ModelProgress:
    own = model_work(session).filter(rater=model)
    failed = own.filter(state=Assignment.State.RELEASED).exclude(outputs__prediction__run__system__archived=True)
    causes = Counter(dict(failed.values_list(f"private__{FAILURE}").annotate(Count("pk"))))
    return ModelProgress(model.name, by_models(own).count(), causes.total(), dict(causes.most_common(_MOST_CAUSES)))


def models(session: AnnotationSession) -> list[ModelProgress]:
    return [progress_of(session, model) for model in models_in(session)]
