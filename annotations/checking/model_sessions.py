"""What a check needs to know of a judge that is a model's ratings in a session."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.functional import cached_property

from annotations.checking.judges import Scores
from annotations.models import AnnotationSession, Assignment
from annotations.sessions.results.judgements import load_judgements
from annotations.sessions.results.ratings import SessionRatings
from evalhub.benchmarks.models import Run, Score
from scoring.human.model_labelled import ORDERS, REASON
from scoring.stats.bootstrap import Groups
from scoring.stats.judge_check import PositionBias, bias_by_position


@dataclass(frozen=True, eq=False)
class ModelJudge:
    session: AnnotationSession
    rater_id: int
    # Those of the session that the visitor may see.
    runs: Collection[Run]

    @classmethod
    def of(cls, judge: Scores) -> "ModelJudge | None":
        """`None` for any other judge."""
        results = judge.results
        scores = [score for system in results.runs if (score := results.score(system, judge.measure))]
        if not scores or scores[0].origin != Score.Origin.MODEL:
            return None
        _, session, rater = scores[0].name.split(":")
        return cls(results.eval_set.sessions.get(pk=session), int(rater), list(results.runs.values()))

    @cached_property
    def _ratings(self) -> QuerySet[Assignment]:
        own = self.session.assignments.filter(rater=self.rater_id, state=Assignment.State.SUBMITTED)
        unseen = self.session.runs.exclude(pk__in=[run.pk for run in self.runs])
        return own.exclude(outputs__prediction__run__in=unseen)

    def verdicts(self, items: Collection[str]) -> dict[str, float]:
        """On these pairs of outputs, in the form that `People.verdicts` has."""
        rated = SessionRatings(self.session)
        found = load_judgements(self._ratings.filter(item__in=items), rated.tree, rated.names)
        return {each.item: each.rating(rated.protocol).score or 0 for own in found.values() for each in own}

    def bias_by_position(self, groups: Groups | None) -> PositionBias | None:
        """It needs no ratings by people, so it rests on all the pairs that the model was asked about."""
        rows = list(self._ratings.filter(private__has_key=ORDERS).values_list("position", f"private__{ORDERS}"))
        positions = [position for position, _ in rows]
        return bias_by_position([orders for _, orders in rows], positions if groups is None else groups[positions])

    def reason(self, prediction_id: int, position: int) -> str:
        """An output of a pair has one for each comparison."""
        own = self._ratings.filter(position=position, outputs__prediction=prediction_id).order_by("pk")
        return "\n".join(filter(None, (private.get(REASON) for private in own.values_list("private", flat=True))))
