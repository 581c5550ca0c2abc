"""The score of each model in a session. The job that stores the session's human score stores these with it."""

from typing import Any

from django.db.models import QuerySet

from annotations.model_raters.ratings import ModelRatings, is_on_leaderboard, models_in
from annotations.models import AnnotationSession
from evalhub.benchmarks.models import Run, Score
from evalhub.jobs.queue import make_key
from evalhub.scores.scheduling import score_columns
from scoring.human.metrics.human import Human, human_statistics
from scoring.human.metrics.model_labelled import ModelLabelled
from scoring.metric import Gold


def stored_model_scores(session: AnnotationSession) -> QuerySet[Score]:
    return Score.objects.filter(run__eval_set=session.eval_set_id, name__startswith=f"model:{session.pk}:")


class ModelScores:
    """Only those that have changed are computed, since each rating of a person starts the job."""

    def __init__(self, session: AnnotationSession, human: Human) -> None:
        self._session, self._human = session, human
        self._digests = self._present()
        stored = dict(stored_model_scores(session).values_list("name", "digest"))
        self._changed = {
            name: self._columns(ratings, digest)
            for name, (ratings, digest) in self._digests.items()
            if stored.get(name) != digest
        }

    def _present(self) -> dict[str, tuple[ModelRatings, str]]:
        session = self._session
        found = (ModelRatings(session, model) for model in models_in(session) if is_on_leaderboard(session, model))
        about = (repr(self._human), session.name, session.eval_set.size)
        return {f"model:{session.pk}:{each.model.pk}": (each, make_key(repr(each.stamp()), about)) for each in found}

    def _columns(self, ratings: ModelRatings, digest: str) -> dict[Run, dict[str, Any]]:
        eval_set, metric = self._session.eval_set, ModelLabelled.beside(self._human, ratings.model.name)
        signature = f"{metric.signature(Gold([]))}|session:{self._session.name}"
        same = {"signature": signature, "revision": None, "origin": Score.Origin.MODEL, "digest": digest}
        return {
            ratings.runs[system]: {**score_columns(eval_set, metric, human_statistics(values, eval_set.size)), **same}
            for system, values in ratings.item_values().items()
        }

    def store(self) -> None:
        stored_model_scores(self._session).exclude(name__in=self._digests).delete()
        for name, columns in self._changed.items():
            stored_model_scores(self._session).filter(name=name).exclude(run__in=columns).delete()
            for run, own in columns.items():
                Score.objects.update_or_create(run=run, name=name, defaults=own)

    def are_outdated(self) -> bool:
        self._session.refresh_from_db(fields=["options"])
        before, now = ([digest for _, digest in each.values()] for each in (self._digests, self._present()))
        return before != now
