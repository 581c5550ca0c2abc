"""The outside scores of some runs as columns: one metric for each name, under a name that nothing else has."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from evalhub.benchmarks.models import Score
from evalhub.scores import outside
from scoring.formats.names import name_key
from scoring.outside.metrics.outside import SELF_REPORTED, Outside
from scoring.outside.numbers import decimals_for


@dataclass(frozen=True)
class OutsideColumn:
    metric: Outside
    scores: list[Score]


def outside_columns(scores: Iterable[Score], taken: Collection[str]) -> dict[str, OutsideColumn]:
    """People's come first, and what submitters report comes last, so that it never ranks a set by default.

    A name in `taken`, such as that of a session's score, is EvalHub's own. The outside score gives way.
    """
    by_name = defaultdict(list)
    for score in scores:
        by_name[score.name].append(score)
    found = [OutsideColumn(outside.metric_of(own[0]), own) for own in by_name.values()]
    found.sort(key=lambda each: (each.metric.self_reported, not each.metric.by_people, name_key(each.metric.measure)))
    columns: dict[str, OutsideColumn] = {}
    for column in found:
        name = column.metric.measure
        while name in taken or name in columns:
            name += SELF_REPORTED if column.metric.self_reported else " (outside)"
        decimals = decimals_for(score.value for score in column.scores)
        columns[name] = replace(column, metric=replace(column.metric, measure=name, decimals=decimals))
    return columns
