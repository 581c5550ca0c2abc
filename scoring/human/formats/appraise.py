"""Reads Appraise's export of ESA ratings. It has no texts, and usually no header."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.json_text import check_storable, parse_json
from scoring.formats.names import checked_name
from scoring.formats.rows import (
    TABLE_SUFFIXES,
    first_records,
    read_records,
    read_table,
    table_header,
    table_type,
)
from scoring.human.ratings import LATEST_TIME

UNDECIDED = "undecided"
ESA_SEVERITIES = ("minor", "major", UNDECIDED)

# The columns in their usual order, each with the names that a header may give it.
_COLUMNS = {
    "rater": "rater user username userid annotator annotatorid login",
    "system": "system systemid target targetid",
    "line": "line lineid itemid segmentid segid",
    "type": "itemtype type segmenttype",
    "source language": "srclang sourcelang sourcelanguage",
    "target language": "trglang tgtlang targetlang targetlanguage",
    "score": "score overall",
    "document": "doc docid document documentid",
    "flag": "flag whole unk isdocscore iscompletedocument",
    "spans": "spans errorspans errors mqm",
    "start time": "start starttime timestart",
    "end time": "end endtime timeend",
}
_HEADINGS = {name: place for place, names in enumerate(_COLUMNS.values()) for name in names.split()}
_TYPE = 3
_TELLING = {3, 4, 5, 6}
_TYPES = ("TGT", "BAD", "REF", "CHK")
_LANGUAGE = r"[a-zA-Z][\w-]+"
# Five cells that follow one another: the item's number and type, the two languages, and the score.
_CELLS = re.compile(r'"?[,;\t] ?"?'.join(["", r"[\d.]+", f"(?:{'|'.join(_TYPES)})", _LANGUAGE, _LANGUAGE, r"\d"]))
_FIRST_LINES = 10
_SUFFIX = re.compile(r"#(dup|incomplete|bad)(?:licate)?\d*(?=#|$)")
_CHECKS = "attention checks"
_BY_SUFFIX = {"bad": _CHECKS, "dup": "repeated documents (#dup)", "incomplete": "incomplete documents (#incomplete)"}


@dataclass(frozen=True, slots=True)
class Mark:
    """A span as Appraise counts it: in UTF-16 units, with `last` inside. `None` is the marker after the text."""

    first: int | None
    last: int | None
    severity: str
    comment: str = ""


@dataclass(frozen=True, slots=True)
class EsaRow:
    file: str
    line: int
    rater: str
    system: str
    position: int
    pair: tuple[str, str]
    score: float
    document: str
    marks: tuple[Mark, ...]
    # In seconds since 1970.
    ended: float

    def refusal(self, cause: str) -> InputError:
        return InputError(cause, file=self.file, line=self.line)


def is_appraise_export(file: InputFile, encoding: str) -> bool:
    if file.suffix in TABLE_SUFFIXES and _rate_header(table_header(file, encoding, _rate_header)) == len(_TELLING):
        return True
    if table_type(file, encoding) == "jsonl":
        return False
    if table_type(file, encoding) == "xlsx":
        return any(_is_row(cells) for _, cells in first_records(file, encoding))
    return any(map(_CELLS.search, file.head(encoding).lstrip().split("\n", _FIRST_LINES)[:_FIRST_LINES]))


def read_appraise(file: InputFile, encoding: str) -> Iterator[EsaRow | str]:
    """For each row its rating, or else what it is in place of one, as in "tutorials"."""
    for line, cells in _rows(file, encoding):
        try:
            yield _no_rating(cells) or _rating(cells, file.name, line)
        except (ValueError, InputError) as error:
            raise InputError(str(error), file=file.name, line=line) from error


def _places(names: Sequence[str]) -> dict[int, int]:
    """Where each known column stands."""
    keys = (re.sub(r"[\s_\ufeff]", "", name.lower()) for name in names)
    return {_HEADINGS[key]: place for place, key in enumerate(keys) if key in _HEADINGS}


def _rate_header(names: Sequence[str]) -> int:
    return len(_TELLING & _places(names).keys())


def _is_row(cells: Sequence[str]) -> bool:
    return len(cells) > _TYPE and bool(_CELLS.search("\t".join(cells)))


def _is_row_or_header(cells: Sequence[str]) -> bool:
    return _is_row(cells) or _rate_header(cells) == len(_TELLING)


def _rows(file: InputFile, encoding: str) -> Iterator[tuple[int, list[str]]]:
    """Each row as the twelve columns. Unless a header names them all, they have their usual order."""
    if table_type(file, encoding) not in ("", "csv", "xlsx"):
        table = read_table(file, encoding, _rate_header)
        records = [(0, table.header)]
        for number, row in enumerate(table.rows, 1):
            records.append((row.line or number, [_as_cell(row.cells.get(name)) for name in table.header]))
    else:
        records = read_records(file, encoding, _is_row_or_header)
    header: list[str] = []
    places: Sequence[int] = ()
    for line, untrimmed in records:
        # Files that were joined with `cat` repeat their byte order mark and their header.
        cells = [cell.removeprefix("\ufeff").strip() for cell in untrimmed]
        types = [place for place, cell in enumerate(cells) if cell.upper() in _TYPES]
        if not types and len(named := _places(cells)) == len(_COLUMNS):
            places, header = [named[column] for column in range(len(_COLUMNS))], cells
        elif not types and (not places or cells == header):
            header = cells
        else:
            # A data frame writes its index before the columns.
            first = next((place - _TYPE for place in types if place >= _TYPE), 0)
            places = places or range(first, first + len(_COLUMNS))
            if len(cells) <= max(places):
                cause = (
                    f"has {len(cells)} cells, but an export of ESA has these {len(_COLUMNS)}: {', '.join(_COLUMNS)}."
                )
                raise InputError(cause, file=file.name, line=line)
            yield line, [cells[place] for place in places]


def _as_cell(value: Any) -> str:
    return json.dumps(value, default=str) if isinstance(value, list) else "" if value is None else str(value)


def _no_rating(cells: Sequence[str]) -> str:
    _, system, _, item_type, _, _, _, document, flag, *_ = cells
    if item_type.upper() not in _TYPES:
        raise ValueError(f"the fourth column of Appraise's export is TGT or BAD, not {item_type[:40]!r}.")
    if item_type.upper() != "TGT":
        return _CHECKS
    if "tutorial" in system.lower():
        return "tutorials"
    if suffix := _SUFFIX.search(document):
        return _BY_SUFFIX[suffix[1]]
    return "scores of whole documents" if flag.lower() == "true" else ""


def _rating(cells: Sequence[str], file: str, line: int) -> EsaRow:
    rater, system, position, _, source_lang, lang, score, document, _, spans, _, ended = cells
    if not (place := _number(position, "line number", math.inf)).is_integer():
        raise ValueError(f"the line number {position!r} is not a whole number.")
    return EsaRow(
        file,
        line,
        checked_name(rater, "rater"),
        checked_name(system, "system"),
        int(place),
        (source_lang.lower(), lang.lower()),
        _number(score, "score", 100),
        document,
        _marks(spans),
        _number(ended, "end time", LATEST_TIME),
    )


def _number(cell: str, what: str, most: float) -> float:
    try:
        # A spreadsheet may have saved it with a decimal comma.
        number = float(cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number <= most:
        bounds = "up" if most == math.inf else f"to {most:,}"
        raise ValueError(f"the {what} {cell[:40]!r} is not a number from 0 {bounds}.")
    return number


def _marks(cell: str) -> tuple[Mark, ...]:
    if cell in ("", "[]"):
        return ()
    try:
        spans = parse_json(cell)
    except InputError:
        spans = None
    if not isinstance(spans, list) or not all(isinstance(span, dict) for span in spans):
        raise ValueError(f"the spans {cell[:60]!r} are not a JSON list of objects.")
    return tuple(map(_mark, spans))


def _mark(span: dict[str, Any]) -> Mark:
    severity = str(span.get("severity") or UNDECIDED).lower()
    if severity not in ESA_SEVERITIES:
        raise ValueError(f"a span has the severity {severity[:40]!r}, which is not minor, major or {UNDECIDED}.")
    category = span.get("error_type") or ""
    comment = "/".join(map(str, category)) if isinstance(category, list) else str(category)
    check_storable(comment, "the type of an error")
    return Mark(_offset(span, "start_i"), _offset(span, "end_i"), severity, comment)


def _offset(span: dict[str, Any], key: str) -> int | None:
    value = span.get(key)
    if value == "missing":
        return None
    if type(value) is not int or value < 0:
        raise ValueError(f'a span\'s "{key}" must be a whole number from 0 up, or "missing".')
    return value
