"""Patterns that need the `regex` package, in modules that every command imports and few use."""

from functools import cache
from typing import Any


@cache
def compiled(pattern: str) -> Any:
    import regex

    return regex.compile(pattern)
