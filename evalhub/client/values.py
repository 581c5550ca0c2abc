"""Turns what training code holds into JSON. NumPy, pandas and torch are known by their methods, not imported."""

import json
import math
import os
from collections.abc import Iterable, Mapping, Set
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import Any

from evalhub.client.errors import ClientError

# pandas' missing values.
_MISSING = ("NAType", "NaTType")


def per_example(values: Iterable[Any], what: str) -> list[Any]:
    """Refuses what can be iterated over, but would give letters, keys or no order."""
    is_table = hasattr(values, "columns") or hasattr(values, "column_names")
    if is_table or isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise ClientError(f"The {what} must be one value per example, such as a list, not a {type(values).__name__}.")
    return [plain(value) for value in (values.tolist() if hasattr(values, "tolist") else values)]


def plain(value: Any) -> Any:
    """A missing value or NaN becomes `None`."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else float(value)
    if type(value).__name__ in _MISSING:
        return None
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if hasattr(value, "as_py"):
        return plain(value.as_py())
    if isinstance(value, Real | Decimal):
        return plain(float(value))
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    raise ClientError(f"A value of the type {type(value).__name__} cannot be sent. Make it a text or a number.")


def as_json(content: Mapping[str, Any]) -> bytes:
    """Half of a surrogate pair is escaped, so that the server can say which value holds it."""
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
