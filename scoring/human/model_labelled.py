"""How a model's ratings are told from people's, on pages and in files."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from scoring.human.ratings import Rating

# It is also the key in a rating's details that holds the model's name.
MODEL_LABELLED = "model-labelled"
# In a model's rating: why it decided so.
REASON = "reason"
# In a model's rating of a pair: for the order in which the pair is stored and then for the other, the place as shown
# to the model that it preferred, or null for a tie.
ORDERS = "orders"
# In a person's rating: the models whose suggestions they were shown. In an error of theirs: those that suggested it.
SUGGESTED_BY = "suggested_by"

_SUFFIX = f" ({MODEL_LABELLED})"


def marked_name(model: str) -> str:
    return model + _SUFFIX


def marked(rating: Rating, model: str) -> Rating:
    """The rater's name and the details both say it, so the mark outlasts a tool that drops or rewrites either."""
    return replace(rating, rater=marked_name(model), details={**rating.details, MODEL_LABELLED: model})


def model_of(rating: Rating) -> str:
    """Empty for a person's rating."""
    stated = rating.details.get(MODEL_LABELLED)
    if stated and isinstance(stated, str):
        return stated
    return rating.rater.removesuffix(_SUFFIX) if stated or rating.rater.endswith(_SUFFIX) else ""


def kept_with_rating(said: Mapping[str, Any]) -> dict[str, Any]:
    """The reason and the orders among `said`. A file may hold anything, so each is kept only in its own shape."""
    reason, orders = said.get(REASON), said.get(ORDERS)
    are_orders = isinstance(orders, list) and len(orders) == 2 and all(each in (0, 1, None) for each in orders)
    return ({REASON: reason} if reason and isinstance(reason, str) else {}) | ({ORDERS: orders} if are_orders else {})


def kept_suggesters(details: Mapping[str, Any]) -> dict[str, list[str]]:
    """Its `SUGGESTED_BY` alone, if that is a list of names."""
    names = details.get(SUGGESTED_BY)
    are_names = isinstance(names, list) and all(isinstance(each, str) for each in names)
    return {SUGGESTED_BY: names} if names and are_names else {}


def by_model(ratings: Iterable[Rating]) -> dict[str, list[Rating]]:
    """People's come first, under the empty name."""
    found: dict[str, list[Rating]] = {}
    for rating in ratings:
        found.setdefault(model_of(rating), []).append(rating)
    return dict(sorted(found.items()))


def system_apart(system: str, rating: Rating) -> str:
    """MQM's scorers average all raters of a system, so in their files a model rates a system of another name."""
    return f"{system} ({MODEL_LABELLED} by {model})" if (model := model_of(rating)) else system


def split_system(name: str) -> tuple[str, str]:
    """The system and the model that `system_apart` has joined. The model is empty for any other name."""
    system, mark, model = name.rpartition(f" ({MODEL_LABELLED} by ")
    return (system, model.removesuffix(")")) if mark and name.endswith(")") else (name, "")
