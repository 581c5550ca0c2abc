"""The rows of the tab-separated formats, and the header that someone may have put above them."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from scoring.data import Relation
from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.rows import read_tsv_records
from scoring.oie.formats.records import Record

_FIRST_LINES = 400
_BREAK = re.compile(r"\r\n?|\n")
_FIRST_HEADING = re.compile(r"(sent(ences?)?|text|conf(idence)?|score|doc(ument)?)?[ _-]?(id|number)?", re.IGNORECASE)
_HEADING_WORDS = 3
_SENTENCE_ENDS = tuple(".!?。")
# This leaves out the marks in prose, which a space follows, and in numbers, which a digit follows.
_SEPARATOR = re.compile(r"[,;|](?=[A-Za-z])")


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
        return number_in(text)

    def record(self, sentence: str, relation: Relation | None = None, sentence_id: str = "") -> Record:
        return Record(self.file, self.line, sentence, relation, sentence_id)


class Start(NamedTuple):
    """The first rows that have several cells."""

    header: list[str]
    rows: list[list[str]]

    def share(self, fits: Callable[[list[str]], bool]) -> float:
        return sum(map(fits, self.rows)) / len(self.rows) if self.rows else 0


def read_rows(file: InputFile, encoding: str) -> list[Row]:
    """Each row is trimmed as a whole, as the published scorers do it, so the padding of a spreadsheet goes too."""
    rows = []
    for line, cells in read_tsv_records(file, encoding):
        # Files joined with `cat` carry a byte order mark at each seam.
        cells[0] = cells[0].removeprefix("\ufeff")
        if filled := [place for place, cell in enumerate(cells) if cell.strip()]:
            own = cells[filled[0] : filled[-1] + 1]
            own[0] = own[0].lstrip()
            own[-1] = own[-1].rstrip()
            rows.append(Row(file.name, line, own))
    return rows


def first_lines(file: InputFile, encoding: str) -> list[str]:
    if file.suffix == ".zip":
        return []
    return file.remember(("lines", encoding), lambda: _BREAK.split(file.head(encoding), _FIRST_LINES)[:_FIRST_LINES])


def start_of(file: InputFile, encoding: str) -> Start:
    def read() -> Start:
        text = "\n".join(first_lines(file, encoding))
        found = read_rows(InputFile.from_bytes("start", text.encode()), "") if "\t" in text else []
        rows = [row.cells for row in found if len(row.cells) > 1]
        return Start(rows[0], rows[1:]) if _has_header(rows) else Start([], rows)

    return file.remember(("tuples", encoding), read)


def has_other_separators(file: InputFile, encoding: str) -> bool:
    """Whether most lines are cut into cells by commas, semicolons or bars."""
    lines = [line for line in first_lines(file, encoding) if line.strip()]
    return 2 * sum("\t" not in line and len(_SEPARATOR.findall(line)) > 1 for line in lines) >= len(lines) > 0


def _has_header(rows: Sequence[list[str]]) -> bool:
    if not rows:
        return False
    if any(map(is_number, rows[0])):
        # pandas numbers the columns that have no names.
        return rows[0] == [str(place) for place in range(len(rows[0]))]
    if _FIRST_HEADING.fullmatch(rows[0][0]):
        return True
    return len(rows) > 1 and _could_be_headings(rows[0]) and not _could_be_headings(rows[1])


def _could_be_headings(cells: list[str]) -> bool:
    """In any language they are short and no sentences, and share no word as a tuple does with its sentence."""
    are_short = all(len(cell.split()) <= _HEADING_WORDS and not is_number(cell) for cell in cells)
    has_part = any(cell.lower() in cells[0].lower() for cell in cells[1:] if cell)
    return len(cells) > 2 and are_short and not has_part and not cells[0].endswith(_SENTENCE_ENDS)


def number_in(text: str) -> float:
    """Systems written in Java print a decimal comma in many locales."""
    return float(text.replace(",", "."))


def is_number(text: str) -> bool:
    try:
        return math.isfinite(number_in(text))
    except ValueError:
        return False


def is_count(text: str) -> bool:
    return text.isascii() and text.strip().isdigit()
