"""A set's outside scores with what is known about each, for its page and for REST."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from evalhub.accounts.models import Visitor
from evalhub.analysis.results import Results
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.run_names import Runs
from scoring.errors import InputError
from scoring.formats.names import spelt_as


@dataclass(frozen=True)
class ListedScore:
    name: str
    stored_name: str
    # The name that it was sent under, without and with the mark that tells it from a metric of that name.
    other_names: tuple[str, str]
    label: str
    origin: str
    self_reported: bool
    higher_is_better: bool
    whole_set_only: bool
    # As `NAME` for a newest version, and as `NAME@2` for an earlier one.
    systems: list[str]
    # How many of those are newest versions, which the leaderboard ranks.
    ranked: int
    made_for_earlier_references: list[str]
    notes: list[str]
    stored_at: datetime


def list_scores(eval_set: EvalSet, user: Visitor) -> dict[str, ListedScore]:
    runs = Runs.of(eval_set, user)
    hides_gold = access.hides_gold(user, eval_set)
    results = Results(eval_set, runs.newest | runs.earlier, hides_gold=hides_gold)
    listed = {}
    for name, column in results.outside.items():
        measure = results.measures[name]
        systems = [system for system in results.runs if results.score(system, measure)]
        listed[name] = ListedScore(
            name=name,
            stored_name=column.scores[0].name,
            other_names=(column.given, column.marked),
            label=measure.label,
            origin=results.origin(measure),
            self_reported=column.metric.self_reported,
            higher_is_better=measure.higher_is_better,
            whole_set_only=column.is_whole,
            systems=systems,
            ranked=sum(system in runs.newest for system in systems),
            made_for_earlier_references=results.outdated.get(name, []),
            notes=[] if hides_gold else column.notes,
            stored_at=max(score.updated_at for score in column.scores),
        )
    return listed


def score_named(name: str, scores: Collection[ListedScore]) -> ListedScore | None:
    """By the name that it is shown under, or else by another. The organisers' comes before a submitter's."""
    known = {other: each for each in reversed(list(scores)) for other in each.other_names}
    known |= {each.name: each for each in scores}
    return known.get(spelt_as(name, known))


def find_score(eval_set: EvalSet, user: Visitor, name: str) -> ListedScore:
    listed = list_scores(eval_set, user)
    if not (found := score_named(name, listed.values())):
        raise InputError(f"This set has no outside score named {name!r}. It has: {', '.join(listed) or 'none'}.")
    return found
