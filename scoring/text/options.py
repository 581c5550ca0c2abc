"""Checks on a metric's options, which may come from JSON that someone typed."""

from collections.abc import Collection
from typing import NoReturn

from scoring.errors import InputError
from scoring.metric import Metric


def check_flags(metric: Metric, *options: str) -> None:
    for option in options:
        if not isinstance(getattr(metric, option), bool):
            _refuse(metric, option, "true or false")


def check_texts(metric: Metric, *options: str) -> None:
    """Check that each option is a string, or `None` if it was not given."""
    for option in options:
        if not isinstance(getattr(metric, option), str | None):
            _refuse(metric, option, "text")


def check_choice(metric: Metric, option: str, choices: Collection[str]) -> None:
    value = getattr(metric, option)
    if not isinstance(value, str) or value not in choices:
        _refuse(metric, option, f"one of {', '.join(choices)}")


def check_number(metric: Metric, option: str, lowest: int, highest: int, *, whole: bool = False) -> None:
    value = getattr(metric, option)
    if (
        isinstance(value, bool)
        or not isinstance(value, int if whole else int | float)
        or not lowest <= value <= highest
    ):
        _refuse(metric, option, f"a {'whole ' if whole else ''}number from {lowest} to {highest}")


def _refuse(metric: Metric, option: str, expected: str) -> NoReturn:
    raise InputError(f"{metric.name}'s option {option} must be {expected}, not {getattr(metric, option)!r}.")
