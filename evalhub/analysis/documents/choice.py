"""The score and the systems that documents are shown with, from `metric`, `a`, `b`, `systems` and `sort`."""

from dataclasses import dataclass

import numpy as np
from django.http import QueryDict

from evalhub.accounts.models import Visitor
from evalhub.analysis.documents.scores import document_measures
from evalhub.analysis.results import NO_MEASURE, Results
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.run_names import Runs
from scoring.errors import InputError
from scoring.formats.names import spelt_as
from scoring.metric import Measure

BY_SCORE = "score:"


@dataclass(frozen=True)
class Choice:
    # Its results may hold more systems than are shown.
    selection: Selection
    measure: Measure
    # The two of the gap come first.
    systems: list[str]
    sorted_system: str

    @property
    def pair(self) -> list[str]:
        """The two systems of the gap. Empty if there are not two."""
        return self.systems[:2] if len(self.systems) > 1 else []

    @property
    def has_scores(self) -> bool:
        return self.measure is not NO_MEASURE


def choose(user: Visitor, eval_set: EvalSet, params: QueryDict, *, at_most: int | None = None) -> Choice:
    """`a` and `b` are filled up with the best of the others. `at_most` limits the systems if none are chosen."""
    runs = Runs.of(eval_set, user)
    a, b = (_system(runs, params.get(side, "")) for side in "ab")
    sort = params.get("sort", "").removeprefix("-")
    sorted_system = _system(runs, sort.removeprefix(BY_SCORE)) if sort.startswith(BY_SCORE) else ""
    candidates = runs.choose(params.getlist("systems"))
    named = [name for name in (a, b) if name]
    selection = Selection(user, eval_set, params, [*named, *candidates, *filter(None, [sorted_system])])
    measure = _measure(selection.results, selection.get("metric"), named)

    others = [name for name in _best_first(selection.results, measure) if name in candidates and name not in named]
    a = a or (others.pop(0) if others else "")
    systems = list(dict.fromkeys(name for name in (a, b, *others) if name))
    if candidates is runs.newest:
        systems = systems[:at_most]
    if sorted_system and sorted_system not in systems:
        systems.append(sorted_system)
    return Choice(selection, measure, systems, sorted_system)


def _system(runs: Runs, name: str) -> str:
    """As the set spells it."""
    if not name.strip():
        return ""
    runs.get(name)
    return spelt_as(name.strip(), runs.names)


def _measure(results: Results, asked: str, named: list[str]) -> Measure:
    """By default the first that the named systems have, since a reference has only scores from people or elsewhere."""
    offered = document_measures(results)
    if not asked:
        shared = (each for each in offered.values() if all(results.score(name, each) for name in named))
        return next(shared, None) or next(iter(offered.values()), NO_MEASURE)
    measure = results.measure(asked)
    if measure.name not in offered and measure is not NO_MEASURE:
        raise InputError(f"{measure.label} does not score documents. Choose from: {', '.join(offered) or 'none'}.")
    return measure


def _best_first(results: Results, measure: Measure) -> list[str]:
    """On the whole set, so that the systems stay while the slice changes. Partial runs come after the others."""

    def compute() -> list[str]:
        partial = results.coverage.partial(np.ones(results.eval_set.size, dtype=bool))
        values = {name: measure.score(own) for name, own in results.statistics(measure).items() if measure.adds_up(own)}
        sign = -1 if measure.higher_is_better else 1
        order = {name: (name in partial, sign * value) for name, value in values.items() if value is not None}
        return sorted(results.runs, key=lambda name: order.get(name, (True, np.inf)))

    return cached(("best first", results.stamp, measure.name), compute)
