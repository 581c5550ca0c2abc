"""Parses and checks users' JSON. Without a `file`, an error holds only its cause, and the caller adds the place."""

import json
import math
import re
from typing import Any

from scoring.errors import InputError
from scoring.formats import limits

# JSON can spell these, but a database cannot hold them.
UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")
_MAX_DEPTH = 20


def parse_json(text: str, file: str = "", line: int | None = None, **hooks: Any) -> Any:
    """`line` is where `text` stands, if it is one line of its file. `hooks` are those of `json.loads`."""
    refuse_crowded_json(text, file, line)
    try:
        return json.loads(text, **hooks)
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON ({error.msg}, column {error.colno})."
        raise InputError(cause, file=file, line=line or error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise InputError("is nested too deeply, or holds a number that is too long.", file=file, line=line) from error


def refuse_crowded_json(text: str, file: str, line: int | None = None) -> None:
    """Refuse JSON with too many lists and objects, since even an empty list grows twentyfold when it is parsed."""
    most = limits.MAX_JSON_CONTAINERS
    if len(text) > most and text.count("[") + text.count("{") > most:
        raise InputError(f"has more than {most:,} lists and objects, the limit.", file=file, line=line)


def check_storable(value: Any, what: str = "", depth: int = _MAX_DEPTH) -> None:
    """Refuse a value that a database cannot store as JSON. `what` names it in the error."""
    if isinstance(value, str) and UNSTORABLE.search(value):
        raise InputError(f"{what} holds a NUL character or half of a surrogate pair.".lstrip())
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{what} holds NaN or an infinite number.".lstrip())
    if isinstance(value, list | dict):
        if not depth:
            raise InputError(f"{what} is nested too deeply.".lstrip())
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            check_storable(item, what, depth - 1)
