"""The entry points of the installed packages."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any


def entries(group: str) -> list[EntryPoint]:
    return sorted(_all().select(group=group))


@cache
def _all() -> Any:
    """Each search opens a file of every package, so the groups share one."""
    return entry_points()
