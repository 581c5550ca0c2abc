"""Registers a user's scorer as a metric, through `scoring.register_scorer`."""

import inspect
import re
from collections.abc import Callable
from typing import Any, TypeVar

from scoring.metric import Need
from scoring.plugins import tables
from scoring.plugins.adapter import OwnMetric
from scoring.plugins.scorer import VizSeqScorer

S = TypeVar("S", bound=Callable[..., Any])


def register_scorer(
    scorer_id: str,
    scorer_name: str | None = None,
    *,
    higher_is_better: bool = True,
    decimals: int = 3,
    needs_references: bool = True,
    neural: bool = False,
    weighs_all_examples: bool = False,
) -> Callable[[S], S]:
    """Make a metric of a `VizSeqScorer` subclass, or of a function that returns (corpus score, sentence scores)."""
    if not isinstance(scorer_id, str):
        raise TypeError('Give the metric a name: @register_scorer("my_metric").')
    # Other characters are replaced, since names appear in comma-separated lists, addresses and sort keys.
    name = re.sub(r"[^\w@.+-]+", "_", scorer_id.strip().lower())
    if not re.fullmatch(r"[^\W_].{0,49}", name):
        raise ValueError(f"A metric's name starts with a letter or digit and has at most 50 characters: {scorer_id!r}.")

    needs = {Need.REFERENCES: needs_references, Need.MODEL: neural}

    def register(scorer: S) -> S:
        if not (issubclass(scorer, VizSeqScorer) if isinstance(scorer, type) else callable(scorer)):
            raise ValueError(f"The scorer {scorer_id!r} must be a subclass of VizSeqScorer or a function.")
        declared = {
            "name": name,
            "label": scorer_name or scorer_id,
            "summary": inspect.cleandoc(scorer.__doc__ or "").partition("\n")[0],
            "scorer": scorer,
            "higher_is_better": higher_is_better,
            "decimals": decimals,
            "needs": tuple(need for need, is_needed in needs.items() if is_needed),
            "neural": neural,
            "weighs_all_examples": weighs_all_examples,
        }
        tables.register_metric(type(name, (OwnMetric,), declared))
        return scorer

    return register
