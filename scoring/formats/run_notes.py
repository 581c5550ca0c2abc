"""What the notes of a run may be, such as its step and its commit."""

import json
import math
import unicodedata
from collections.abc import Mapping

from scoring.errors import InputError
from scoring.formats.names import checked_name

Note = str | int | float

MAX_NOTES = 50
MAX_NOTE_CHARACTERS = 1000
_LARGEST = 1e100


def checked_notes(notes: object) -> dict[str, Note]:
    """A note that is null or NaN, as a loss may be, is left out."""
    if not isinstance(notes, Mapping):
        raise InputError('The notes must be an object of names and values, as in {"step": 400}.')
    if len(notes) > MAX_NOTES:
        raise InputError(f"A run may have {MAX_NOTES} notes, not {len(notes):,}.")
    checked: dict[str, Note] = {}
    for given, value in notes.items():
        if (name := checked_name(given, "note")) in checked:
            raise InputError(f"The note {name!r} is given twice.")
        if value is None or (isinstance(value, float) and math.isnan(value)):
            continue
        if fault := _fault(value):
            raise InputError(f"The note {name!r} {fault}")
        checked[name] = value
    return checked


def are_same_notes(one: Mapping[str, Note], other: Mapping[str, Note]) -> bool:
    """PostgreSQL gives 1e23 back as a whole number, which Python would not find equal to it."""
    return json.loads(json.dumps(one), parse_int=float) == json.loads(json.dumps(other), parse_int=float)


def is_number(note: Note | None) -> bool:
    return isinstance(note, int | float) and not isinstance(note, bool)


def _fault(value: object) -> str:
    if isinstance(value, int | float):
        return f"is infinite or beyond {_LARGEST:.0e}, the limit." if abs(value) > _LARGEST else ""
    if not isinstance(value, str):
        return "must be a text, a number, true or false. Give a list or an object as separate notes."
    if len(value) > MAX_NOTE_CHARACTERS:
        return f"is longer than {MAX_NOTE_CHARACTERS:,} characters, the limit."
    if any(unicodedata.category(each) in ("Cc", "Cs") and each not in "\t\r\n" for each in value):
        return "holds a control character or is not valid Unicode."
    return ""
