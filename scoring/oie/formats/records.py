"""What every reader yields, and the steps that readers of tab-separated files share."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from scoring.data import Example, Part, Relation
from scoring.errors import InputError
from scoring.oie.formats.labels import Label

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


class Record(NamedTuple):
    """A tuple as its file has it. Without a `relation`, it is only a sentence."""

    file: str
    line: int
    sentence: str
    relation: Relation | None = None
    # BenchIE's number for the sentence.
    sentence_id: str = ""
    labels: Sequence[Label] = ()
    # True for a gold relation that the system missed, which the file holds only to carry its labels.
    missed: bool = False
    # Tags, group, document and facts of the sentence, in formats that have them.
    about: Example | None = None


class Unreadable(NamedTuple):
    """A line that is skipped, where a format's published files are known to have such lines."""

    file: str
    line: int
    text: str


class Row(NamedTuple):
    """A line that is not blank, cut at its tabs."""

    file: str
    line: int
    cells: list[str]

    def error(self, cause: str) -> InputError:
        return InputError(cause, file=self.file, line=self.line)

    def require(self, least: int, columns: str, most: float = math.inf) -> list[str]:
        if not least <= len(self.cells) <= most:
            count = f"{len(self.cells)} tab-separated columns" if len(self.cells) > 1 else "no tab"
            raise self.error(f"has {count}, but should have: {columns}.")
        return self.cells

    def confidence(self, column: int) -> float:
        text = self.cells[column]
        if not is_number(text):
            place = column % len(self.cells) + 1
            raise self.error(f"column {place} should be a confidence such as 0.9, but is {text[:40]!r}.")
        return _number(text)

    def record(self, sentence: str, relation: Relation | None = None, sentence_id: str = "") -> Record:
        return Record(self.file, self.line, sentence, relation, sentence_id)


@dataclass(frozen=True, slots=True)
class Lines:
    """A text file, decoded once for recognising and for reading."""

    name: str
    lines: list[str]

    def rows(self) -> Iterator[Row]:
        for number, line in enumerate(self.lines, 1):
            if text := line.removeprefix("\ufeff").strip():
                yield Row(self.name, number, text.split("\t"))

    def refuse_quoted_cells(self) -> None:
        """These formats have no quoting, so the quotes would be read as words."""
        first = next(self.rows(), None)
        if first and len(first.cells) > 2 and all(map(_QUOTED.fullmatch, first.cells)):
            raise first.error("has every cell in quotes, but quotes are text here. Save the file without quoting.")


def has_spreadsheet_quoting(text: str) -> bool:
    return '""' in text[1:-1] and _QUOTED.fullmatch(text) is not None


def _number(text: str) -> float:
    """Systems written in Java print a decimal comma in many locales."""
    return float(text.replace(",", "."))


def is_number(text: str) -> bool:
    try:
        return math.isfinite(_number(text))
    except ValueError:
        return False


def is_count(text: str) -> bool:
    return text.isascii() and text.isdigit()


def two_readings(full: Sequence[str], benchmark: list[str] | None, **extra: Any) -> Relation:
    """Make a tuple from two readings of `[predicate, *arguments]`: ours, and that of the published scorers.

    Theirs is `None` if they skip the tuple.
    """
    texts = [text.strip() for text in full]
    if benchmark != texts:
        extra["benchmark"] = benchmark
    return Relation(Part(texts[0]), tuple(map(Part, texts[1:])), extra=extra)
