from typing import Any

from django import template

from evalhub.analysis.selection import Selection
from evalhub.benchmarks.models import Prediction
from evalhub.kinds.oie import filters, sentence_view
from evalhub.kinds.oie.strategies import chosen_strategy, strategies_of
from scoring import registry
from scoring.data import Example, Relation, render
from scoring.oie.alignment import unjudged
from scoring.oie.matching import STRATEGIES
from scoring.oie.spans import Locator
from scoring.oie.suggestions import CLASSES
from scoring.oie.tuples import relations_in

register = template.Library()
register.filter("class_name", filters.class_name)
register.filter("tuple_text", render)


def _first_wordings(example: Example) -> list[Relation]:
    """A fact with several wordings is shown by its first."""
    facts: dict[str | int, Relation] = {}
    for position, relation in enumerate(example.relations):
        facts.setdefault(relation.fact or position, relation)
    return list(facts.values())


@register.filter
def gold_lines(example: Example) -> str:
    return "\n".join(map(render, _first_wordings(example)))


@register.simple_tag
def tuples_to_rate(example: Example, prediction: Prediction) -> dict[str, Any]:
    """An output's tuples and the gold, one wording for each fact. Nothing says which of them match."""
    locator = Locator(example.sources[0], sentence_view.MAX_COMPARISONS)
    return {
        "system": unjudged(locator, relations_in(prediction.to_output())),
        "gold": unjudged(locator, _first_wordings(example)),
    }


@register.simple_tag
def tuple_choices(selection: Selection) -> dict[str, Any]:
    """What the filter bar offers."""
    strategy, metrics = chosen_strategy(selection), registry.metrics()
    return {
        "strategy": strategy,
        "strategies": {name: metrics[name] for name in strategies_of(selection.eval_set)},
        # The examples page may show only a few of them.
        "systems": selection.chosen_systems or list(selection.runs.newest),
        "can_filter": strategy in selection.eval_set.metrics and selection.results.runs,
        "outcomes": filters.OUTCOMES,
        "classes": CLASSES if strategy in STRATEGIES else (),
    }
