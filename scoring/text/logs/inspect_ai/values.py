"""The values that scorers give, as columns of numbers."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from scoring.outside.numbers import TRUTHS
from scoring.text.logs.inspect_ai.samples import Epoch

_LETTERS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}


@dataclass(frozen=True)
class Column:
    """A scorer's value for each epoch, or what its values have under `key` where they are objects."""

    name: str
    scorer: str
    key: str
    values: list[float | None]
    reasons: list[str]
    # The values that stand for no number, such as the names of classes.
    others: list[Any]


def columns_of(epochs: Sequence[Epoch]) -> list[Column]:
    """A key names its column, as in Inspect's report. The scorer is added where two would have one name."""
    found = list(dict.fromkeys(pair for epoch in epochs for pair in _scorers_and_keys(epoch)))
    uses = Counter((key or scorer).casefold() for scorer, key in found)
    columns = []
    for scorer, key in found:
        name = f"{scorer}:{key}" if key and uses[key.casefold()] > 1 else key or scorer
        given = [part_of(epoch.values.get(scorer), key) for epoch in epochs]
        others = [each for each in given if as_number(each) is None and not _is_unscored(each)]
        reasons = [epoch.reasons.get(scorer, "") for epoch in epochs]
        columns.append(Column(name, scorer, key, list(map(as_number, given)), reasons, others))
    return columns


def part_of(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return value.get(key)
    return None if key else value


def as_number(value: Any) -> float | None:
    if isinstance(value, str):
        value = _LETTERS.get(value, TRUTHS.get(value.lower(), value))
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(number := float(value)):
            return number
    return None


def mean_of(values: Sequence[float | None]) -> float:
    """NaN without any number, and so equal to nothing."""
    numbers = [value for value in values if value is not None]
    return sum(numbers) / len(numbers) if numbers else math.nan


def _scorers_and_keys(epoch: Epoch) -> Iterator[tuple[str, str]]:
    for scorer, value in epoch.values.items():
        if not _is_unscored(value):
            yield from ((scorer, key) for key in (value if isinstance(value, dict) else [""]))


def _is_unscored(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))
