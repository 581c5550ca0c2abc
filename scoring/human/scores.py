"""Turns ratings into one value per item, and those into scores of systems."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from statistics import fmean, stdev

from scoring.human.ratings import Item, Rating, by_item

# What a rating is worth, such as `Weights.penalty` or `given_score`; `None` leaves the rating out.
Value = Callable[[Rating], float | None]


def given_score(rating: Rating) -> float | None:
    return rating.score


def item_scores(ratings: Iterable[Rating], value: Value) -> dict[str, dict[int, float]]:
    """The mean over each item's raters, by system and position of the example."""
    systems: dict[str, dict[int, float]] = defaultdict(dict)
    for item, group in by_item(ratings).items():
        if values := [number for number in map(value, group) if number is not None]:
            systems[item.system][item.example] = round(fmean(values), 9)
    return dict(systems)


def system_scores(ratings: Iterable[Rating], value: Value) -> dict[str, float]:
    return {system: fmean(items.values()) for system, items in item_scores(ratings, value).items()}


def z_scored(ratings: Iterable[Rating], value: Value = given_score) -> list[Rating]:
    """The ratings with each rater's z-scores as `score`, which is `None` for a rater whose values never vary."""
    counted = list(chain.from_iterable(by_item(ratings).values()))
    raters: dict[str, dict[Item, float]] = defaultdict(dict)
    for rating in counted:
        if (number := value(rating)) is not None:
            raters[rating.rater][rating.item] = number
    scores: dict[tuple[str, Item], float] = {}
    for rater, values in raters.items():
        if len(set(values.values())) > 1:
            mean, deviation = fmean(values.values()), stdev(values.values())
            scores.update({(rater, item): (number - mean) / deviation for item, number in values.items()})
    return [replace(rating, score=scores.get((rating.rater, rating.item))) for rating in counted]
