"""Tells what a table's columns hold, by their names or by what the user says (`--columns`)."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scoring.errors import InputError

# The words that a column's name may start with, by role.
_WORDS = {
    "source": ("source", "src", "input", "image", "audio", "video"),
    "reference": ("reference", "ref", "target", "tgt"),
    "prediction": ("prediction", "pred", "hypothesis", "hypotheses", "hyp", "output", "mt"),
    "tag": ("tag",),
    "id": ("id",),
    "system": ("system", "model"),
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words}
_NAME = re.compile(rf"(?P<word>{'|'.join(_ROLES)})s?(?:(?:[ _.:-]+|(?=\d))(?P<rest>.+))?", re.IGNORECASE)
# A column whose name goes on with one of these words describes the text and does not hold it, as in `src_lang`.
_ABOUT = re.compile(
    r"(.*[ _.-])?(id|lang|language|len|length|count|tokens|duration|time|score|(log)?prob(ability)?|confidence)s?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Column:
    key: str
    role: str
    # The name of its stream or system. It is empty if the header gives only the role.
    name: str


def stated_roles(columns: str) -> dict[str, str]:
    """The role of each column that the user has named, by its name in lower case."""
    stated = {}
    for pair in filter(str.strip, columns.split(",")):
        word, _, key = (part.strip().casefold() for part in pair.partition("="))
        if word not in _ROLES or not key:
            raise InputError(f"Give columns as ROLE=NAME, not {pair.strip()!r}. The roles are {', '.join(_WORDS)}.")
        stated[key] = _ROLES[word]
    return stated


def find_columns(header: Iterable[str], stated: dict[str, str]) -> list[Column]:
    """Guess the role of each column. A role that the user gave to one column is not guessed for another."""
    found = []
    for key in header:
        match = _NAME.fullmatch(key.strip())
        role, rest = (_ROLES.get(match["word"].lower()), match["rest"] or "") if match else (None, "")
        is_about = rest and (role in ("id", "system") or _ABOUT.fullmatch(rest))
        if own := stated.get(key.strip().casefold()):
            found.append(Column(key, own, rest if own == role else key.strip()))
        elif role and role not in stated.values() and not is_about:
            found.append(Column(key, role, "" if rest.lower() == "text" else rest))
    return found


def rate_header(stated: dict[str, str], header: Sequence[str]) -> int:
    return len(find_columns(header, stated))
