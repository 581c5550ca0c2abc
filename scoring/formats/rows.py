"""The one reader of tables. It gives CSV, TSV, JSON, JSONL, Parquet and workbooks alike, as rows of named cells."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile, NotText
from scoring.formats.json_text import AS_SPELT, UNSTORABLE, parse_json
from scoring.formats.table_files import delimited, json_tables, parquet, workbook
from scoring.formats.table_files.delimited import read_tsv_records
from scoring.formats.table_files.grid import Record
from scoring.formats.table_files.table import HeaderRating, Row, Table, Unreadable

__all__ = [
    "JSON_SUFFIXES",
    "SUFFIXES",
    "TABLE_SUFFIXES",
    "HeaderRating",
    "Row",
    "Table",
    "as_indented_text",
    "as_text",
    "first_records",
    "parse_as_spelt",
    "read_records",
    "read_table",
    "read_tsv_records",
    "rows_with_nan",
    "table_header",
    "table_type",
    "unfit_as_text",
]

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
# The older workbooks are listed so that their refusal says what to do.
SUFFIXES = {
    "csv": (".csv", ".tsv"),
    "jsonl": JSON_SUFFIXES,
    "parquet": (".parquet", ".pq"),
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
}
TABLE_SUFFIXES = tuple(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
_READERS = {"csv": delimited, "jsonl": json_tables, "parquet": parquet, "xlsx": workbook}


def table_type(file: InputFile, encoding: str = "") -> str:
    """The key of `SUFFIXES` that the file's name says, or an empty text. JSON objects are `jsonl` under any name."""
    named = next((name for name, suffixes in SUFFIXES.items() if file.suffix in suffixes), "")
    with suppress(NotText):
        if named in ("", "csv") and not file.is_folder and json_tables.starts_as_json(file.head(encoding)):
            return "jsonl"
    return named


def table_header(file: InputFile, encoding: str, rate: HeaderRating) -> list[str]:
    """The names of the columns, told cheaply from the file's start.

    A file of no known type is taken as a CSV or TSV if it has a name that `rate` knows. A damaged file has no names,
    since its faults are for `read_table` to report. Only `NotText` is raised.
    """
    try:
        file_type = table_type(file, encoding)
        if not file_type and not delimited.has_known_name(file, encoding, rate):
            return []
        return list(_READERS[file_type or "csv"].header(file, encoding, rate))
    except NotText:
        raise
    except InputError:
        return []


def read_table(file: InputFile, encoding: str, rate: HeaderRating, *, read_as: str = "", sheet: str = "") -> Table:
    """`read_as` is a key of `SUFFIXES`, for a type that the user has stated. No cell is trimmed or converted."""
    file_type = read_as or table_type(file, encoding) or "csv"
    if file_type == "xlsx":
        return workbook.read(file, encoding, rate, sheet)
    table: Table = _READERS[file_type].read(file, encoding, rate)
    return table


def first_records(file: InputFile, encoding: str) -> list[Record]:
    """The first rows of a CSV or a workbook, for a format that needs no header. Only `NotText` is raised."""
    try:
        file_type = table_type(file, encoding) or "csv"
        return list(_READERS[file_type].first_rows(file, encoding)) if file_type in ("csv", "xlsx") else []
    except NotText:
        raise
    except InputError:
        return []


def read_records(file: InputFile, encoding: str, is_row: Callable[[list[str]], bool]) -> list[Record]:
    """All rows of such a file, titles and headers included. `is_row` tells its separator or its sheets."""
    reader = workbook if table_type(file, encoding) == "xlsx" else delimited
    return list(reader.read_records(file, encoding, is_row))


def rows_with_nan(file: InputFile, encoding: str, rate: HeaderRating, file_type: str) -> list[Row]:
    """The rows of JSON or Parquet with NaN and infinity as texts. In `read_table` they are `None`, as for no text."""
    table: Table = _READERS[file_type].read(file, encoding, rate, spells_nan=True)
    return table.rows


def parse_as_spelt(text: str, file: InputFile, line: int | None = None) -> Any:
    return parse_json(text, file.name, line, **AS_SPELT)


def unfit_as_text(value: Any) -> str:
    """Why a cell cannot be stored as text; empty if it can."""
    if not isinstance(value, str):
        return value.cause if isinstance(value, Unreadable) else "must be text."
    if len(value) > limits.MAX_LINE_CHARACTERS:
        return f"is longer than {limits.MAX_LINE_CHARACTERS:,} characters, the limit."
    return "holds half of a surrogate pair." if not value.isascii() and UNSTORABLE.search(value) else ""


def as_text(value: Any, what: str, file: InputFile, line: int | None = None) -> str:
    """The cell without the space around it, as a name or an id needs it."""
    return as_indented_text(value, what, file, line).lstrip()


def as_indented_text(value: Any, what: str, file: InputFile, line: int | None = None) -> str:
    """The cell without the space at its end. One space before a text is padding, and more is indentation."""
    if value is None:
        return ""
    if cause := unfit_as_text(value):
        raise InputError(f"{what} {cause}", file=file.name, line=line)
    text = value.replace("\r\n", "\n").rstrip()
    return text if text[1:2].isspace() else text.removeprefix(" ")
