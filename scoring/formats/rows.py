"""Reads CSV, TSV, JSONL and JSON lists alike, as rows of named cells."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import Any

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile
from scoring.formats.json_text import UNSTORABLE, parse_json, refuse_crowded_json

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_SEPARATORS = ",\t;|"
# A title and notes may stand above the header.
_HEADER_WITHIN_ROWS = 20
_QUOTED = re.compile(r'"(?:[^"]|"")*"')

# How well a row would do as the header; 0 if not at all.
HeaderRating = Callable[[Sequence[str]], int]


@dataclass(frozen=True, slots=True)
class Row:
    cells: dict[str, Any]
    # This is `None` in a JSON list, since the parser does not report lines.
    line: int | None


def parse_as_spelt(text: str, file: InputFile, line: int | None = None) -> Any:
    """Parse JSON and keep its numbers as they are spelt, since they are ids or texts here."""
    return parse_json(text, file.name, line, parse_int=str, parse_float=str, parse_constant=lambda _: None)


def unfit_as_text(value: Any) -> str:
    """Why a cell cannot be stored as text; empty if it can."""
    if not isinstance(value, str):
        return "must be text."
    if len(value) > limits.MAX_LINE_CHARACTERS:
        return f"is longer than {limits.MAX_LINE_CHARACTERS:,} characters, the limit."
    return "holds a NUL or half of a surrogate pair." if UNSTORABLE.search(value) else ""


def as_text(value: Any, what: str, file: InputFile, line: int | None = None) -> str:
    if value is None:
        return ""
    if cause := unfit_as_text(value):
        raise InputError(f"{what} {cause}", file=file.name, line=line)
    return value.replace("\r\n", "\n").strip()


def read_json_rows(file: InputFile, encoding: str) -> list[Row]:
    file.check_lines(encoding)
    text = file.text(encoding)
    refuse_crowded_json(text, file.name)
    values: list[tuple[int | None, Any]]
    if text.lstrip().startswith("["):
        values = [(None, value) for value in parse_as_spelt(text, file)]
    else:
        lines = enumerate((line.removeprefix("\ufeff").rstrip() for line in io.StringIO(text, newline=None)), 1)
        values = [(number, parse_as_spelt(line, file, number)) for number, line in lines if line.strip()]
    for number, value in values:
        if not isinstance(value, dict):
            raise InputError("needs a JSON object for each example.", file=file.name, line=number)
    return [Row(value, number) for number, value in values if value]


def json_header(head: str) -> list[str]:
    """The keys of the first object in the start of a file."""
    with suppress(ValueError, RecursionError):
        first = json.JSONDecoder().raw_decode(head.lstrip().removeprefix("[").lstrip())[0]
        return list(first) if isinstance(first, dict) else []
    return []


def csv_header(head: str, rate: HeaderRating) -> tuple[list[str], str]:
    """The best header in the start of a file, or else its first row, and the separator that gives it."""
    candidates = []
    for separator in _SEPARATORS:
        with suppress(csv.Error):
            rows = islice(csv.reader(io.StringIO(head, newline=""), delimiter=separator), _HEADER_WITHIN_ROWS)
            for number, cells in enumerate(rows):
                names = [cell.strip() for cell in cells]
                candidates += [((rate(names), -number, len(names)), names, separator)] if any(names) else []
    return max(candidates)[1:] if candidates else ([], ",")


def read_csv_rows(file: InputFile, encoding: str, rate: HeaderRating, *, verbatim: bool = False) -> list[Row]:
    """With `verbatim`, a space after a separator belongs to the cell."""
    file.check_lines(encoding, limits.MAX_ROW_CHARACTERS)
    text = file.text(encoding)
    header, separator = csv_header(text[: 2**20], rate)
    if twice := [name for name, uses in Counter(header).items() if uses > 1 and name and rate([name])]:
        raise InputError(f"has two columns named {twice[0]!r}. Rename one.", file=file.name)
    width = max((place for place, name in enumerate(header, 1) if name), default=0)
    rows, below_header = [], False
    for number, cells in _records(text, separator, file, verbatim):
        if [cell.removeprefix("\ufeff").strip() for cell in cells] == header:
            below_header = True
        elif below_header and any(map(str.strip, cells)):
            if len(cells) < width or any(map(str.strip, cells[width:])):
                cause = f"has {len(cells)} cells, but the header has {width}. Quote a text that holds {separator!r}."
                raise InputError(cause, file=file.name, line=number)
            rows.append(Row(dict(zip(header[:width], cells, strict=False)), number))
    return rows


def _records(text: str, separator: str, file: InputFile, verbatim: bool) -> Iterator[tuple[int, list[str]]]:
    """Yield each record with the number of the line that it starts on."""
    bare = separator == "\t" and _has_bare_quotes(text)
    lines = io.StringIO(text, newline="")
    quote = None if bare else '"'
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, strict=True, skipinitialspace=not verbatim)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        cause = f'cannot be read as CSV ({error}). Inside a quoted text, write "" for a quotation mark.'
        raise InputError(cause, file=file.name, line=start) from error


def _has_bare_quotes(text: str) -> bool:
    """Spreadsheets quote the texts of a TSV. Scripts do not, and there a quotation mark is part of the text."""
    rows = [line.split("\t") for line in text.replace("\r", "\n").split("\n") if line.strip()]
    widest = max(map(len, rows), default=0)
    is_grid = all(len(cells) == widest for cells in dropwhile(lambda cells: len(cells) < widest, rows))
    return is_grid and any('"' in cell and not _QUOTED.fullmatch(cell) for cells in rows for cell in cells)
