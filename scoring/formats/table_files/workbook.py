"""Reads a sheet of an Excel workbook with openpyxl, which is imported late because that takes a while."""

import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from functools import cache
from io import BytesIO
from itertools import islice
from typing import Any, cast

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile
from scoring.formats.table_files.grid import FIRST_ROWS, Record, as_table, find_header, names_in, reach
from scoring.formats.table_files.table import HeaderRating, Table, Unreadable
from scoring.formats.zips import list_members

_NO_WORKBOOK = "is not an .xlsx workbook, is damaged, or has a password. Save it again as .xlsx or CSV."
# A number format such as `000`, `0.00`, `#,##0` or `0%`.
_NUMBER_FORMAT = re.compile(r"(?P<thousands>#,##)?(?P<digits>0+)(?:\.(?P<decimals>0+))?(?P<percent>%?)")
# A workbook spells a control character like `_x000D_`.
_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")
_UNCALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+[0-9]+:[A-Z]+[0-9]+)"')


def header(file: InputFile, encoding: str, rate: HeaderRating) -> list[str]:
    return max((names for _, names in _headers(file, rate).values()), key=rate, default=[])


def read(file: InputFile, encoding: str, rate: HeaderRating, sheet: str = "") -> Table:
    headers = _headers(file, rate)
    if not headers:
        return Table([], [])
    title = _chosen({title: rate(names) for title, (_, names) in headers.items()}, sheet, file)
    header_line, names = headers[title]
    with _opened(file) as (book, results):
        records = [record for record in _records(book[title], results) if record[0] > header_line]
        merged = _merged_ranges(book[title])
    width = max([len(names), *(len(cells) for _, cells in records)])
    if width * len(records) > limits.MAX_SHEET_CELLS:
        raise InputError(f"has more than {limits.MAX_SHEET_CELLS:,} cells, the limit.", file=file.name)
    rows = {line: cells + [""] * (width - len(cells)) for line, cells in records}
    header = names + [""] * (width - len(names))
    if groups := _groups(header_line, rows, merged):
        below = names_in(rows.pop(header_line + 1)) + [""] * width
        header = [f"{header[groups.get(at, at)]} {below[at]}".strip() for at in range(width)]
    _unmerge(rows, merged, reach(header))
    return as_table(header, rows.items(), rate, file.name)


def first_rows(file: InputFile, encoding: str) -> list[Record]:
    return [(line, list(map(str, cells))) for first in _starts(file).values() for line, cells in first]


def read_records(file: InputFile, encoding: str, is_row: Callable[[list[str]], bool]) -> list[Record]:
    """The rows of each sheet that has one near its start which satisfies `is_row`."""
    titles = [title for title, first in _starts(file).items() if any(is_row(names_in(cells)) for _, cells in first)]
    with _opened(file) as (book, results):
        return [(line, list(map(str, cells))) for title in titles for line, cells in _records(book[title], results)]


def _groups(line: int, rows: dict[int, list[Any]], merged: list[tuple[int, ...]]) -> dict[int, int]:
    """In a header of two rows, a merged name stands above several others. Gives its column for each of theirs."""
    return {
        at: left - 1
        for left, top, right, bottom in merged
        if top == bottom == line and sum(map(bool, rows.get(line + 1, [])[left - 1 : right])) > 1
        for at in range(left - 1, min(right, len(rows[line + 1])))
    }


def _merged_ranges(sheet: Any) -> list[tuple[int, ...]]:
    """Left, top, right and bottom, from 1. openpyxl tells them only of a sheet that it has loaded whole."""
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as source:
        return [cast(tuple[int, ...], range_boundaries(cells.decode())) for cells in _MERGED.findall(source.read())]


def _unmerge(rows: dict[int, list[Any]], merged: list[tuple[int, ...]], width: int) -> None:
    """A merged cell has its text in every place that it covers. One across the whole table is a heading."""
    lines = list(rows)
    for left, top, right, bottom in merged:
        if top in rows and left <= len(rows[top]):
            text = rows[top][left - 1]
            for line in lines[bisect_left(lines, top) : bisect_right(lines, bottom)]:
                if left == 1 and right >= width > 1:
                    rows.pop(line, None)
                elif line in rows:
                    rows[line][left - 1 : right] = [text] * len(rows[line][left - 1 : right])


def _headers(file: InputFile, rate: HeaderRating) -> dict[str, Record]:
    return {title: find_header(first, rate) for title, first in _starts(file).items() if first}


def _starts(file: InputFile) -> dict[str, list[Record]]:
    """The first rows of each visible sheet."""

    def first_records() -> dict[str, list[Record]]:
        with _opened(file) as (book, results):
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: list(islice(_records(sheet, results), FIRST_ROWS)) for sheet in shown}

    return file.remember("xlsx", first_records)


def _chosen(ratings: dict[str, int], stated: str, file: InputFile) -> str:
    """The stated sheet, or else the only one with known columns."""
    if stated:
        fitting = [title for title in ratings if title.strip().casefold() == stated.casefold()]
    else:
        fitting = [title for title, rating in ratings.items() if rating >= min(2, max(ratings.values()))]
    if len(fitting) != 1:
        titles = fitting or list(ratings)
        cause = f"has the sheets {', '.join(map(repr, titles))}. Say which to read (--columns sheet=NAME)."
        raise InputError(cause, file=file.name)
    return fitting[0]


@contextmanager
def _opened(file: InputFile) -> Iterator[tuple[Any, Callable[[], Any]]]:
    """openpyxl gives either a workbook's formulas or their results, so it is opened again if results are needed."""
    from openpyxl import load_workbook

    def load(data_only: bool = True) -> Any:
        return load_workbook(BytesIO(content), read_only=True, keep_links=False, data_only=data_only)

    content = file.content()
    if _unpacked_size(content, file) > limits.MAX_TEXT_FILE_BYTES:
        cause = f"is larger than {limits.MAX_TEXT_FILE_BYTES // 2**20} MB when unpacked, the limit."
        raise InputError(cause, file=file.name)
    try:
        # It warns of styles and extensions that it would lose in saving.
        with warnings.catch_warnings(action="ignore"):
            yield load(data_only=False), cache(load)
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise InputError(_NO_WORKBOOK, file=file.name) from error


def _unpacked_size(content: bytes, file: InputFile) -> int:
    try:
        return sum(member.info.file_size for member in list_members(file.name, BytesIO(content)))
    except InputError as error:
        raise InputError(_NO_WORKBOOK, file=file.name) from error


def _rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    # Some programs state a wrong size for a sheet.
    sheet.reset_dimensions()
    return enumerate(islice(sheet.iter_rows(), limits.MAX_LINES), 1)


def _records(sheet: Any, results: Callable[[], Any]) -> Iterator[Record]:
    result_rows = cache(lambda: _rows(results()[sheet.title]))
    is_calculated = cache(lambda: _is_calculated(sheet.parent))
    for line, row in _rows(sheet):
        if any(cell.data_type == "f" for cell in row):
            saved = next(cells for number, cells in result_rows() if number == line)
            cells = [
                _result(own, is_calculated()) if cell.data_type == "f" else _text(cell)
                for cell, own in zip(row, saved, strict=True)
            ]
        else:
            cells = list(map(_text, row))
        if width := reach(cells):
            yield line, cells[:width]


def _is_calculated(book: Any) -> bool:
    """A script cannot calculate, so it asks the next program to. openpyxl reports that wish of every workbook."""
    parts = (name for name in book._archive.namelist() if name.endswith("/workbook.xml"))
    return not any(_UNCALCULATED.search(book._archive.read(name)) for name in parts)


def _result(cell: Any, is_calculated: bool) -> str | Unreadable:
    # A script that writes a formula, or a text that starts with "=", saves nothing or 0 as its result.
    if cell.data_type == "n" and (cell.value is None or (cell.value == 0 and not is_calculated)):
        return Unreadable("is a formula without a saved result. Store the cell as text, or paste its value.")
    return _text(cell)


def _text(cell: Any) -> str | Unreadable:
    value = cell.value
    if cell.data_type == "e":
        return Unreadable(f"holds the error {value}. Store the cell as text.")
    if isinstance(value, str):
        return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, cell.number_format)
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return "" if value is None else str(value)


def _number(value: float, number_format: str) -> str:
    """The number as the sheet shows it, such as 007 or 50%, unless that hides some of its digits."""
    if match := _NUMBER_FORMAT.fullmatch(number_format):
        decimals = len(match["decimals"] or "")
        if round(value, decimals + 2 * len(match["percent"])) == value:
            width = len(match["digits"]) + bool(decimals) + decimals
            return format(value, f"0{width}{',' if match['thousands'] else ''}.{decimals}{match['percent'] or 'f'}")
    return str(value) if isinstance(value, int) else format(value, ".15g")
