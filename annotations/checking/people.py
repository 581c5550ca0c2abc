"""People's side of a check: the ratings of a session, or scores that were brought from elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np
from django.db.models import Max, Q, QuerySet

from annotations.checking.checks import SESSION, check_of
from annotations.checking.judges import Scores, scores_per_example, seems_by_people
from annotations.models import AnnotationSession, AssignedOutput, Assignment
from annotations.rating.protocols.registry import gold_making_protocols
from annotations.reports.estimates import SampledExamples
from annotations.reports.swaying import Swaying
from annotations.sessions.access import UNSCORED, team_sessions
from annotations.sessions.results.counting import is_included
from annotations.sessions.results.judgements import by_output
from annotations.sessions.results.measures import own_measure
from annotations.sessions.results.ratings import SessionRatings
from annotations.sessions.results.scores import session_id_of
from evalhub.accounts.roles import Right
from evalhub.analysis.results import Results
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.models import Score
from scoring.errors import InputError
from scoring.human.model_labelled import MODEL_LABELLED
from scoring.metric import Floats, Measure

# A system and a position.
Place = tuple[str, int]


@dataclass(frozen=True)
class Source:
    """One choice for the parameter `people`. It has a session or a measure."""

    name: str
    label: str
    session: AnnotationSession | None = None
    measure: Measure | None = None

    @classmethod
    def of_session(cls, session: AnnotationSession) -> "Source":
        return cls(f"{SESSION}{session.pk}", session.name, session)


def readable_sessions(selection: Selection) -> QuerySet[AnnotationSession]:
    """Newest first. Managers get all. Others get those whose scores are on the leaderboard."""
    sessions = team_sessions().filter(eval_set=selection.eval_set).order_by("-pk")
    sessions = sessions.exclude(protocol__in=gold_making_protocols()).exclude(options__has_key=UNSCORED)
    if Right.MANAGE in selection.rights:
        return sessions
    return sessions.filter(Q(blind=False) | Q(state=AnnotationSession.State.CLOSED))


def sources_of(selection: Selection) -> list[Source]:
    results = selection.results
    brought = [each for each in scores_per_example(results) if _may_be_peoples(results, each)]
    return [
        *map(Source.of_session, readable_sessions(selection)),
        *(Source(each.name, each.label, measure=each) for each in brought),
    ]


def _may_be_peoples(results: Results, measure: Measure) -> bool:
    return measure.name in results.outside and MODEL_LABELLED not in measure.name


def choose_source(selection: Selection, sources: list[Source], name: str, judge: str) -> Source | None:
    """Without a name: the judge's newest check, or else whatever is known to come from people."""
    results, by_name = selection.results, {each.name: each for each in sources}
    if not name:
        checks = (each for each in sources if each.session and (own := check_of(each.session)) and own.judge == judge)
        rated = (each for each in sources if each.session and SessionRatings(each.session).assignments.exists())
        brought = (each for each in sources if each.measure and seems_by_people(results, each.measure))
        return next((each for group in (checks, rated, brought) for each in group if each.name != judge), None)
    if name not in by_name and not name.startswith(SESSION):
        measure = results.measure(name)
        scores = (score for system in results.runs if (score := results.score(system, measure)))
        session = next((session_id_of(each) for each in scores if each.origin == Score.Origin.PEOPLE), None)
        name = f"{SESSION}{session}" if session else measure.name
    if name not in by_name:
        known = ", ".join(each for each in by_name if each != judge) or "none"
        raise InputError(f"{name[:80]!r} names no ratings by people that you can read here. This set has: {known}.")
    return by_name[name]


@dataclass(frozen=True, eq=False)
class People:
    """Systems have the names that `Results` has for them."""

    measure: Measure
    # What each output counts with: its adjudication, or the mean of its ratings. NaN without any.
    values: dict[str, Floats]
    is_right_or_wrong: bool
    is_percent: bool
    # Each person's own rating. Scores from elsewhere have only `values`.
    ratings: dict[Place, list[float]] = field(default_factory=dict)
    raters: int | None = None
    # By the key of a pair of outputs, each person's verdict on it.
    verdicts: dict[str, list[float]] = field(default_factory=dict)
    # By system, the outputs that were handed out and left unrated while later ones were rated.
    passed_over: Counter[str] = field(default_factory=Counter)
    # `None` for scores from elsewhere.
    sample: SampledExamples | None = None
    # Says so if they were shown a model's suggestions.
    suggested: str = ""

    @property
    def nbytes(self) -> int:
        return sum(own.nbytes for own in self.values.values()) + 200 * (len(self.ratings) + len(self.verdicts))

    @classmethod
    def of_scores(cls, scores: Scores) -> "People":
        return cls(scores.measure, scores.values, scores.is_right_or_wrong, scores.is_percent)

    @classmethod
    def of_session(cls, ratings: SessionRatings, results: Results) -> "People":
        session, protocol = ratings.session, ratings.protocol
        shown = {run.pk: name for name, run in results.runs.items()}
        names = {ratings.names[run]: name for run, name in shown.items() if run in ratings.names}
        values = {name: np.full(session.eval_set.size, np.nan) for name in names.values()}
        for system, own in ratings.item_values().items():
            if system in names:
                values[names[system]][list(own)] = list(own.values())
        given = defaultdict(list)
        for rating in by_output(ratings.originals, protocol):
            if rating.item.system in names and (value := ratings.value(rating)) is not None:
                given[names[rating.item.system], rating.item.example].append(value)
        verdicts = defaultdict(list)
        for each in ratings.originals:
            if len(each.systems) > 1 and names.keys() >= set(each.systems):
                verdicts[each.item].append(each.rating(protocol).score or 0)
        is_yes_or_no = "score" in protocol.fields and {value for own in given.values() for value in own} <= {0, 100}
        return cls(
            own_measure(session).measures[0],
            values,
            is_yes_or_no,
            bool(protocol.fields),
            dict(given),
            len({each.rater for each in ratings.originals}),
            dict(verdicts),
            Counter(shown[run] for run in _passed_over(ratings) if run in shown),
            SampledExamples.of(session),
            Swaying.of(session).note,
        )


def _passed_over(ratings: SessionRatings) -> list[int]:
    """The run of each such output. Assignments get their ids in the order in which they are handed out."""
    last = ratings.assignments.filter(purpose=Assignment.Purpose.RATING).aggregate(last=Max("pk"))["last"] or 0
    earlier = ratings.session.assignments.filter(is_included(), purpose=Assignment.Purpose.RATING, pk__lt=last)
    unfinished = earlier.exclude(state=Assignment.State.SUBMITTED).exclude(item__in=ratings.assignments.values("item"))
    outputs = AssignedOutput.objects.filter(assignment__in=unfinished).order_by()
    return [run for run, _ in outputs.values_list("prediction__run", "prediction").distinct()]


def stamp_of(source: Source) -> Hashable:
    """Together with the stamp of the set's results, it changes whenever `People` may have."""
    session = source.session
    if session is None:
        return source.name
    drawn = session.sample_seed, session.item_count, session.slice_query
    return SessionRatings(session).stamp(), drawn
