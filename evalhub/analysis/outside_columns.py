"""The outside scores of some runs as columns: one metric for each name, under a name that nothing else has."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from evalhub.benchmarks.models import EvalSet, Score
from evalhub.scores import outside
from scoring.natural_order import NaturalKey, natural_key
from scoring.outside.metrics.outside import OUTSIDE, SELF_REPORTED, Outside, of_whole_set
from scoring.outside.numbers import decimals_for
from scoring.outside.percentages import is_percent
from scoring.outside.shared_names import given_name, shown_name

_NAMED = 3


@dataclass(frozen=True)
class OutsideColumn:
    metric: Outside
    scores: list[Score]
    # The name that it was sent under. `metric` has the one that it is shown under.
    given: str

    @property
    def mark(self) -> str:
        return SELF_REPORTED if self.metric.self_reported else OUTSIDE

    @property
    def marked(self) -> str:
        """A name that means it whichever metrics the set has."""
        return self.given + self.mark

    @property
    def notes(self) -> list[str]:
        """Where its values came from."""
        return sorted({score.note for score in self.scores} - {""})

    @property
    def is_whole(self) -> bool:
        """Whether it was given only for the whole set, so that it has no slices and no intervals."""
        return all(score.is_whole for score in self.scores)

    def signature(self, *, is_outdated: bool, with_notes: bool) -> str:
        parts = [self.scores[0].signature]
        if self.is_whole:
            parts = [of_whole_set(parts[0])]
        if self.metric.self_reported:
            parts.append("by:submitter")
        if with_notes and self.notes:
            parts.append(f"from:{_some(self.notes)}")
        if is_outdated:
            parts.append("references:earlier")
        return "|".join(parts)


def outside_columns(eval_set: EvalSet, scores: Iterable[Score], taken: Collection[str]) -> dict[str, OutsideColumn]:
    """A name in `taken`, such as a metric's or a session's, is EvalHub's own. The outside score gives way."""
    by_name = defaultdict(list)
    for score in scores:
        by_name[score.name].append(score)
    metrics = [(outside.metric_of(own[0]), own) for own in by_name.values()]
    found = [OutsideColumn(metric, own, given_name(metric.measure, eval_set.task.kind)) for metric, own in metrics]
    found.sort(key=_place)
    columns: dict[str, OutsideColumn] = {}
    for column in found:
        name = column.given
        # Standings join the sets of a task by name, so the organisers' name for a score is theirs on all of them.
        if column.metric.self_reported and outside.is_organisers_name(eval_set.task, name):
            name += SELF_REPORTED
        name = shown_name(name, {*taken, *columns}, column.mark)
        decimals = decimals_for(
            (score.value for score in column.scores), is_percent=is_percent(eval_set.report, column.given)
        )
        columns[name] = replace(column, metric=replace(column.metric, measure=name, decimals=decimals))
    return columns


def _place(column: OutsideColumn) -> tuple[bool, bool, bool, NaturalKey]:
    """The first ranks a set that has no metrics. It should have intervals, and not be what a submitter reports."""
    metric = column.metric
    return metric.self_reported, column.is_whole, not metric.by_people, natural_key(metric.measure)


def outdated_note(systems_by_score: Mapping[str, Sequence[str]]) -> str:
    names = list(systems_by_score)
    systems = list(dict.fromkeys(system for own in systems_by_score.values() for system in own))
    return (
        f"The values of {_some(names)} for {_some(systems)} were made for earlier references. "
        "EvalHub cannot compute them again, so they stay until new ones are uploaded."
    )


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")
