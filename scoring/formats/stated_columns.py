"""Reads and writes what a user says about a table's columns, as in `--columns ref=German,pred="Ours, tuned"`."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from scoring.errors import InputError

# The words that stand for each role, here and at the start of a column's name.
WORDS = {
    "source": ("source", "src", "input", "image", "audio", "video"),
    "reference": ("reference", "ref", "target", "tgt"),
    "prediction": ("prediction", "pred", "hypothesis", "hypotheses", "hyp", "output", "mt"),
    "tag": ("tag",),
    "id": ("id",),
    "system": ("system", "model"),
    "document": ("document", "doc"),
    "score": ("score",),
}
ROLE_OF_WORD = {word: role for role, words in WORDS.items() for word in words}
# The role of a column that is not to be read.
SKIP = "skip"
_SHEET = "sheet"
_PAIR = re.compile(r'(?P<word>[^=,]*)(?:=\s*(?:"(?P<quoted>(?:[^"]|"")*)"\s*|(?P<bare>[^,]*)))?(?:,|\Z)')


@dataclass(frozen=True, slots=True)
class Stated:
    # Roles with the names or paths of their columns. A name has two roles if it stands in two tables.
    pairs: tuple[tuple[str, str], ...] = ()
    sheet: str = ""

    @classmethod
    def parse(cls, text: str) -> "Stated":
        pairs, sheet = [], ""
        for match in (match for match in _PAIR.finditer(text) if match[0].strip(", ")):
            word = match["word"].strip().casefold()
            name = (match["quoted"].replace('""', '"') if match["quoted"] else match["bare"] or "").strip()
            role = (
                word if word in (SKIP, _SHEET) else ROLE_OF_WORD.get(word) or ROLE_OF_WORD.get(word.removesuffix("s"))
            )
            if not role or not name:
                raise InputError(
                    f"Give columns as ROLE=NAME, not {match[0].strip(', ')!r}. The roles are {', '.join(WORDS)} and "
                    f"{SKIP}. Put a name that holds a comma in double quotation marks."
                )
            if role == _SHEET:
                sheet = name
            else:
                pairs.append((role, name))
        return cls(tuple(pairs), sheet)

    def __str__(self) -> str:
        return spell_columns([*self.pairs, (_SHEET, self.sheet)] if self.sheet else self.pairs)


def spell_columns(pairs: Iterable[tuple[str, str]]) -> str:
    """The text that gives these roles to these columns."""
    return ",".join(f"{role}={_quoted(name)}" for role, name in pairs)


def columns_option(pairs: Iterable[tuple[str, str]]) -> str:
    """The option as a message advises it, ready for a shell. Pages could not read a shell's escaped apostrophe."""
    text = spell_columns(pairs)
    return "--columns " + (text if "'" in text else shlex.quote(text))


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""')) if re.search(r'[,"]', name) else name
