"""How the judge's scores of the rated outputs differ from people's."""

from dataclasses import dataclass

import numpy as np
from django.db.models.functions import Length
from numpy.typing import NDArray

from annotations.checking.judges import Scores
from annotations.checking.model_sessions import ModelJudge
from annotations.checking.people import People
from annotations.rating.protocols.registry import protocol_of
from scoring.execution.chunks import chunked
from scoring.human.metrics.model_labelled import ModelLabelled
from scoring.stats import judge_check
from scoring.stats.bootstrap import Groups
from scoring.stats.judge_check import PairAgreement, RatedOutputs

# Of more rated outputs, a random part is compared. Corrected scores use all.
MOST_OUTPUTS = 50_000
MOST_WRONG = 50


@dataclass(frozen=True)
class Agreements:
    """The last two are on the same items, those that two or more people rated. So they compare like with like."""

    judge_with_people: PairAgreement | None
    judge_on_shared: PairAgreement | None
    people_with_people: PairAgreement | None
    # `output`, or `pair` where both sides said which of two outputs is better.
    unit: str

    @classmethod
    def of(cls, judge: list[float], ratings: list[list[float]], *, classes: bool, unit: str = "output") -> "Agreements":
        shared = [own if len(own) > 1 else [] for own in ratings]
        return cls(
            judge_check.judge_with_people(judge, ratings, classes=classes),
            judge_check.judge_with_people(judge, shared, classes=classes),
            judge_check.people_with_people(shared, classes=classes),
            unit,
        )


@dataclass(frozen=True)
class Mistake:
    system: str
    position: int
    # On its own scale.
    judge: float
    people: float
    is_too_kind: bool


class Comparison:
    def __init__(self, judge: Scores, people: People, groups: Groups | None) -> None:
        given = RatedOutputs.of(judge.values, people.values, groups)
        self.outputs = len(given)
        if len(given) > MOST_OUTPUTS:
            kept = np.random.default_rng(0).random(judge.results.eval_set.size) < MOST_OUTPUTS / len(given)
            given = RatedOutputs.of(
                judge.values, {name: np.where(kept, own, np.nan) for name, own in people.values.items()}, groups
            )
        self.compared = len(given)
        model = ModelJudge.of(judge)
        # A win rate is from 0 to 100 too, but it is no mark.
        is_same_kind = bool(model and protocol_of(model.session).outputs_per_item > 1) == bool(people.verdicts)
        line = _onto_peoples_scale(judge, people) if is_same_kind else None
        self.is_rescaled = line is None
        is_alike = judge.measure.higher_is_better == people.measure.higher_is_better
        rated = given.rescaled(*(line or given.matching_line(same_direction=is_alike)))
        places = list(zip(rated.systems.tolist(), rated.positions.tolist(), strict=True))
        ratings = [people.ratings.get(at, [value]) for at, value in zip(places, rated.people.tolist(), strict=True)]
        classes = judge.is_right_or_wrong and people.is_right_or_wrong
        self.agreements = Agreements.of(rated.judge.tolist(), ratings, classes=classes)
        if model and (verdicts := model.verdicts(list(people.verdicts))):
            theirs = [people.verdicts[pair] for pair in verdicts]
            self.agreements = Agreements.of(list(verdicts.values()), theirs, classes=True, unit="pair")
        self.by_position = model.bias_by_position(groups) if model else None
        self.by_system = judge_check.bias_by_system(rated)
        self.by_length = judge_check.bias_by_length(rated, _lengths(judge, rated))
        self.mistakes = [
            Mistake(
                str(rated.systems[at]),
                int(rated.positions[at]),
                float(given.judge[at]),
                float(rated.people[at]),
                bool(rated.judge[at] > rated.people[at]) == people.measure.higher_is_better,
            )
            for at in judge_check.most_wrong(rated, MOST_WRONG)
        ]


def _onto_peoples_scale(judge: Scores, people: People) -> tuple[float, float] | None:
    """A slope and an offset. `None` if the two scales are not known to be the same."""
    is_alike = judge.measure.higher_is_better == people.measure.higher_is_better
    if judge.is_percent and people.is_percent:
        return (1, 0) if is_alike else (-1, 100)
    if isinstance(judge.metric, ModelLabelled) and is_alike and not (judge.is_percent or people.is_percent):
        return 1, 0  # Both are penalties.
    ours, theirs = (np.concatenate([[], *side.values.values()]) for side in (judge, people))
    ours, theirs = ours[np.isfinite(ours)], theirs[np.isfinite(theirs)]
    if not (is_alike and len(ours) and len(theirs) and ours.max() == theirs.max()):
        return None
    # On a scale such as 1 to 5, a kind judge may never give the lowest mark.
    return (1, 0) if ours.min() == theirs.min() or not (ours % 1).any() else None


def _lengths(judge: Scores, rated: RatedOutputs) -> NDArray[np.int64]:
    """In characters, which every script has."""
    lengths = np.zeros(len(rated), dtype=np.int64)
    for system in np.unique(rated.systems):
        own = rated.systems == system
        outputs = judge.results.runs[system].predictions.order_by("position").values_list(Length("text"), flat=True)
        parts = chunked(rated.positions[own].tolist())
        lengths[own] = [length for part in parts for length in outputs.filter(position__in=part)]
    return lengths
