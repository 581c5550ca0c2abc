"""Tells which system a file or a column of scores is for, and what the score is called."""

import re
from collections.abc import Collection

from scoring.errors import InputError
from scoring.formats.names import name_key, spelt_as

# The name of a score that its file or column does not name.
UNNAMED = "Score"
_BREAK = re.compile(r"[ _.:-]+")
_SYSTEMS_NAMED = 30


def split_system(name: str, systems: Collection[str]) -> tuple[str, str] | None:
    """The system that `name` starts or ends with, and the rest: `COMET_ours` and `ours.COMET` are ours and COMET.

    Of `GPT-4` and `GPT-4-mini`, the longer counts. With one system at each end there is no answer.
    """
    known = {name_key(system): system for system in systems}
    if name_key(name) in known:
        return known[name_key(name)], ""
    cuts = [(name[: match.start()], name[match.end() :]) for match in _BREAK.finditer(name)]
    starts = [(known[name_key(left)], right) for left, right in cuts if name_key(left) in known]
    ends = [(known[name_key(right)], left) for left, right in cuts if name_key(right) in known]
    found = starts[-1:] + ends[:1]
    return found[0] if len(found) == 1 else None


def known_system(name: str, systems: Collection[str], file: str, line: int | None = None) -> str:
    if (spelling := spelt_as(name, systems)) in systems:
        return spelling
    cause = f"has scores for the system {name[:80]!r}, which the set lacks. {list_systems(systems)}"
    raise InputError(cause, file=file, line=line)


def list_systems(systems: Collection[str]) -> str:
    names = sorted(systems, key=name_key)
    listed = ", ".join(names[:_SYSTEMS_NAMED]) + (" and more" if len(names) > _SYSTEMS_NAMED else "")
    return f"Its systems are: {listed or 'none'}."
