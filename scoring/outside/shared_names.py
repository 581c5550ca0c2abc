"""Outside scores that have the name of one of EvalHub's own metrics.

Such a score is read and stored under the name that it was given. It is marked only where it is shown beside ours, so
nothing that is stored depends on which metrics a set has.
"""

from collections.abc import Container, Iterable

from scoring import registry
from scoring.errors import InputError
from scoring.metric import Metric
from scoring.outside.metrics.outside import OUTSIDE


def names_of(metrics: Iterable[Metric]) -> set[str]:
    """The names that these metrics take up, with those of their measures."""
    return {name for metric in metrics for name in (metric.name, *(each.name for each in metric.measures))}


def shown_name(name: str, taken: Container[str], mark: str = OUTSIDE) -> str:
    while name in taken:
        name += mark
    return name


def given_name(name: str, kind: str) -> str:
    """`ter` for `ter (outside)`, under which that score may come back from an export."""
    unmarked = name.removesuffix(OUTSIDE)
    return unmarked if unmarked != name and unmarked in _own_directions(kind) else name


def is_usually_better_when_higher(name: str, kind: str) -> bool:
    """For a score whose direction nobody has stated. Another tool's `wer` is an error rate too."""
    return _own_directions(kind).get(name, True)


def _own_directions(kind: str) -> dict[str, bool]:
    """Whether higher is better, by the name of each metric and measure."""
    metrics = registry.metrics(kind)
    directions = dict.fromkeys(metrics, True)
    for name, metric in metrics.items():
        try:
            measures = metric().measures
        except (InputError, TypeError):
            # A plug-in may not start without its options.
            continue
        directions |= {name: measures[0].higher_is_better, **{each.name: each.higher_is_better for each in measures}}
    return directions
