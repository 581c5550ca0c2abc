"""The order in which names are listed for people: `run-2` comes before `run-10`, and letter case does not count."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Protocol, TypeVar

_NUMBER = re.compile(r"([0-9]+)")

NaturalKey = tuple[list[tuple[int, str]], str]


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def natural_key(name: str) -> NaturalKey:
    """A key for sorting. Nothing that is stored or drawn from a seed may follow it, so that it is free to improve."""
    parts = _NUMBER.split(unicodedata.normalize("NFD", name.casefold()))
    # Numbers are compared by their length and digits, since `int` refuses very long ones.
    return [(len(part.lstrip("0")), part.lstrip("0")) if at % 2 else (0, part) for at, part in enumerate(parts)], name


def in_natural_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=natural_key)


def sorted_by_name(things: Iterable[N]) -> list[N]:
    return sorted(things, key=lambda each: natural_key(each.name))
