"""Typed fields of JSON that someone else wrote. A wrong one raises ValueError, which the reader gives a line."""

from collections.abc import Mapping
from typing import Any, TypeVar

from scoring.formats.json_text import check_storable, parse_json

T = TypeVar("T")

_KINDS = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "an object"}
_MAX_SCORE = 1e9


def parse_object(text: str) -> dict[str, Any]:
    value = parse_json(text, parse_constant=lambda _: None)
    if not isinstance(value, dict):
        raise ValueError("is not a JSON object.")
    return value


def get(value: Mapping[str, Any], name: str, kind: type[T]) -> T:
    """An absent field gives the type's empty value."""
    return kind() if value.get(name) is None else _checked(value[name], f'"{name}"', kind)


def get_list(value: Mapping[str, Any], name: str, kind: type[T]) -> tuple[T, ...]:
    return tuple(_checked(each, f'each of "{name}"', kind) for each in get(value, name, list))


def get_score(value: Mapping[str, Any]) -> float | None:
    score = value.get("score")
    if score is not None and (type(score) not in (int, float) or abs(score) > _MAX_SCORE):
        raise ValueError(f'"score" must be a number, at most {_MAX_SCORE:,.0f} from 0.')
    return score


def _checked(value: Any, what: str, kind: type[T]) -> T:
    if type(value) is not kind:
        raise ValueError(f"{what} must be {_KINDS[kind]}.")
    if kind is not list:
        check_storable(value, what)
    return value
