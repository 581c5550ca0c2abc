"""Parses and checks users' JSON. Without a `file`, an error holds only its cause, and the caller adds the place."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from scoring.errors import InputError
from scoring.formats import limits

# JSON can spell half of a surrogate pair, but no file or database can hold one.
UNSTORABLE = re.compile(r"[\ud800-\udfff]")
# Hooks that keep numbers as they are spelt, for files in which they are ids or texts.
AS_SPELT: dict[str, Any] = {"parse_int": str, "parse_float": str, "parse_constant": lambda _: None}
# Files that were joined with `cat` carry a byte order mark at each seam.
_VALUE_START = re.compile(r"[^\s\ufeff]")
_MAX_DEPTH = 20


def parse_json(text: str, file: str = "", line: int | None = None, **hooks: Any) -> Any:
    """`line` is where `text` stands, if it is one line of its file. `hooks` are those of `json.loads`."""
    refuse_crowded_json(text, file, line)
    try:
        return json.loads(text, **hooks)
    except (RecursionError, ValueError) as error:
        raise _refusal(error, file, line) from error


def parse_json_values(text: str, file: str, **hooks: Any) -> Iterator[tuple[int, Any]]:
    """Yield each of the values that follow one another, as in JSONL, after the number of the line that it starts on."""
    refuse_crowded_json(text, file)
    decoder = json.JSONDecoder(**hooks)
    line, counted, end = 1, 0, 0
    while start := _VALUE_START.search(text, end):
        line += text.count("\n", counted, start.start())
        counted = start.start()
        try:
            value, next_end = decoder.raw_decode(text, counted)
        except (RecursionError, ValueError) as error:
            # The parser notices a line that was cut short only in the next.
            raise _refusal(error, file, line if end else None) from error
        end = next_end
        yield line, value


def _refusal(error: Exception, file: str, line: int | None) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        return InputError(
            f"is not valid JSON ({error.msg}, column {error.colno}).", file=file, line=line or error.lineno
        )
    return InputError("is nested too deeply, or holds a number that is too long.", file=file, line=line)


def refuse_crowded_json(text: str, file: str, line: int | None = None) -> None:
    """Refuse JSON with too many lists and objects, since even an empty list grows twentyfold when it is parsed."""
    most = limits.MAX_JSON_CONTAINERS
    if len(text) > most and text.count("[") + text.count("{") > most:
        raise InputError(f"has more than {most:,} lists and objects, the limit.", file=file, line=line)


def storable(text: str) -> str:
    """For a model's reply, which may end in half of a character where it was cut off."""
    return UNSTORABLE.sub("\ufffd", text)


def check_storable(value: Any, what: str = "", depth: int = _MAX_DEPTH) -> None:
    """Refuse a value that a database cannot store as JSON. `what` names it in the error."""
    if isinstance(value, str) and UNSTORABLE.search(value):
        raise InputError(f"{what} holds half of a surrogate pair.".lstrip())
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{what} holds NaN or an infinite number.".lstrip())
    if isinstance(value, list | dict):
        if not depth:
            raise InputError(f"{what} is nested too deeply.".lstrip())
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            check_storable(item, what, depth - 1)
