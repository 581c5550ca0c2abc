"""Reads tables of MQM ratings: one row for each error, with the span between <v> and </v>."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import Any

from scoring.errors import InputError
from scoring.formats.files import InputFile
from scoring.formats.rows import as_indented_text, read_table, read_tsv_records, table_header, table_type
from scoring.human.formats import fields
from scoring.human.formats.assembly import assemble
from scoring.human.formats.rated_rows import Row
from scoring.human.formats.records import RatedSet
from scoring.human.formats.set_description import SetDescription
from scoring.human.model_labelled import MODEL_LABELLED, marked_name, split_system
from scoring.human.ratings import SOURCE, TARGET, ErrorSpan
from scoring.human.weights import SEVERITIES, fold

COLUMNS = ("system", "doc", "docSegId", "globalSegId", "rater", "source", "target", "category", "severity", "metadata")
TAGS = re.compile("</?v>")
CHECK = "HOTW-test"
NO_ERROR = "No-error"
# The key in the metadata under which EvalHub writes what has no column.
OWN = "evalhub"

_HEADINGS = {name.lower(): index for index, name in enumerate(COLUMNS)} | {"docid": 2, "segid": 3, "comment": 9}
_DOC, _SEGMENT, _OVERALL, _RATER, _SEVERITY, _LAST = 1, 2, 3, 4, 8, 9
_VERDICTS = (*SEVERITIES, fold(NO_ERROR), fold(CHECK))
_FIRST_LINES, _MOST_CELLS = 10, 100

Lines = list[tuple[int, list[str]]]
# For each remark on the file, the lines that it applies to.
Remarks = dict[str, list[int]]


def is_mqm(file: InputFile, encoding: str) -> bool:
    return _is_tab_separated(file, encoding) or _SEVERITY in (_header(table_header(file, encoding, _rate_header)) or {})


def read_mqm(file: InputFile, *, reference: str = "", encoding: str = "") -> RatedSet:
    """Without a system named as `reference` the set has no references. Severities come in lower case."""
    remarks: Remarks = defaultdict(list)
    spellings: dict[str, str] = {}
    rows = []
    for number, cells in _data_rows(file, _lines(file, encoding), remarks):
        # A row without a rater carries only metadata.
        if cells[_RATER].strip():
            try:
                rows.append(_row(number, cells, spellings, remarks))
            except ValueError as error:
                raise InputError(str(error), file=file.name, line=number) from error
        elif cells[7].strip() and fold(cells[7]) != fold(NO_ERROR):
            remarks["ignored a category that has no rater"].append(number)
    warnings = [
        f"{file.name}, line {numbers[0]}{f' and {len(numbers) - 1} more' if numbers[1:] else ''}: {remark}."
        for remark, numbers in remarks.items()
    ]
    return assemble(file, rows, reference, warnings)


def _is_tab_separated(file: InputFile, encoding: str) -> bool:
    """Whether one of its first lines is a header or a row, with tabs as in the published files."""
    if table_type(file, encoding) not in ("", "csv") or "\t" not in file.head(encoding):
        return False
    lines = islice(filter(str.strip, StringIO(file.head(encoding), newline=None)), _FIRST_LINES)
    rows = ([cell.strip('"\n') for cell in line.split("\t", _MOST_CELLS)] for line in lines)
    return any(_header(cells) or _is_rating(cells) for cells in rows)


def _is_rating(cells: Sequence[str]) -> bool:
    return len(cells) > _SEVERITY and cells[_SEGMENT].strip()[:1].isdigit() and fold(cells[_SEVERITY]) in _VERDICTS


def _lines(file: InputFile, encoding: str) -> Lines:
    """As published, the header is optional and so is the last cell. Any other table needs its header."""
    if _is_tab_separated(file, encoding) or not is_mqm(file, encoding):
        return read_tsv_records(file, encoding)
    table = read_table(file, encoding, _rate_header)
    names = [name for name in table.header if _column(name) is not None]
    lines = [(1, names)]
    for place, row in enumerate(table.rows, 1):
        line = row.line or place
        lines.append((line, [_as_cell(row.cells.get(name), name, file, line) for name in names]))
    return lines


def _as_cell(value: Any, name: str, file: InputFile, line: int) -> str:
    if _column(name) == _LAST and isinstance(value, dict | str):
        return value if isinstance(value, str) else json.dumps(value, default=str)
    return as_indented_text(value, f"the {name}", file, line)


def _column(name: str) -> int | None:
    return _HEADINGS.get(re.sub(r"[\s_#\ufeff]", "", name.lower())) if len(name) < 30 else None


def _rate_header(names: Sequence[str]) -> int:
    return sum(_column(name) is not None for name in names)


def _header(cells: Sequence[str]) -> dict[int, int] | None:
    """Where each of COLUMNS stands, if this is a header. A table of outputs may have the other names too."""
    places = {column: place for place, cell in enumerate(cells) if (column := _column(cell)) is not None}
    return places if len(places) >= 6 and {_RATER, _SEVERITY} & places.keys() else None


def _places(header: dict[int, int], file: InputFile, line: int) -> dict[int, int]:
    """One number is enough to tell a segment, and then no document is needed."""
    if _DOC not in header and {_SEGMENT, _OVERALL} <= header.keys():
        header[_DOC], header[_SEGMENT] = header[_SEGMENT], header[_OVERALL]
    if _OVERALL in header:
        header.setdefault(_SEGMENT, header[_OVERALL])
    if absent := [COLUMNS[column] for column in (0, 2, 4, 5, 6, 7, 8) if column not in header]:
        raise InputError(f"the header lacks {', '.join(absent)}, which MQM ratings need.", file=file.name, line=line)
    # Rows may have the tenth column although the header names only nine.
    return header if _LAST in header or _LAST in header.values() else {**header, _LAST: _LAST}


def _data_rows(file: InputFile, lines: Lines, remarks: Remarks) -> Iterator[tuple[int, list[str]]]:
    """Each row as the ten COLUMNS."""
    places = dict(enumerate(range(len(COLUMNS))))
    width = len(COLUMNS)
    first_header = next((number for number, cells in lines[:_FIRST_LINES] if _header(cells)), 0)
    for number, cells in lines:
        if header := _header(cells):
            places = _places(header, file, number)
            width = max(len(COLUMNS), *(place for place, cell in enumerate(cells, 1) if cell[:1] not in ("", "#")))
        elif (number < first_header or cells[0].startswith("#")) and sum(map(bool, cells)) < 5:
            remarks["ignored as a title or comment"].append(number)
        elif len(cells) <= max(places[column] for column in places if column < _LAST) or any(cells[width:]):
            cause = f"has {len(cells)} tab-separated columns, but MQM TSV has 9 or 10: {', '.join(COLUMNS)}."
            raise InputError(cause, file=file.name, line=number)
        else:
            found = {column: cells[place] for column, place in places.items() if place < len(cells)}
            yield number, [found.get(column, "") for column in range(len(COLUMNS))]


def _is_shifted(category: str, severity: str, last: str) -> bool:
    """A tab in a text pushes the category into the severity's column, and the severity into the comment's."""
    is_in_place = fold(category) == fold(NO_ERROR) if fold(severity) == fold(NO_ERROR) else fold(severity) in _VERDICTS
    return len(last) < 30 and fold(last) in _VERDICTS and not is_in_place


def _row(number: int, cells: list[str], spellings: dict[str, str], remarks: Remarks) -> Row:
    system, document, segment, overall, rater, _, _, category, severity, last = (cell.strip() for cell in cells)
    if _is_shifted(category, severity, last):
        raise ValueError("has a cell too many before its severity. Put a text that holds a tab in quotation marks.")
    (source, in_source), (target, in_target) = _untagged(cells[5]), _untagged(cells[6])
    # A data frame writes whole numbers as 1.0 when their column has a gap.
    segment, overall = (unicodedata.normalize("NFKC", each).removesuffix(".0") for each in (segment, overall))
    comment, own = _metadata(last)
    system, model = split_system(system)
    row = Row(number, system, document, segment, rater, source, target, overall, score=fields.get_score(own))
    row.details, row.about = fields.get(own, "rating", dict), SetDescription.within(own)
    if model:
        row.details = {MODEL_LABELLED: model, **row.details}
        row.rater = rater if MODEL_LABELLED in rater else marked_name(model)
    row.group, row.tags = fields.get(own, "group", str), fields.get_list(own, "tags", str)
    if fold(severity) == fold(CHECK):
        if fold(category) not in ("found", "missed"):
            raise ValueError(f"an attention check's category is Found or Missed, not {category!r}.")
        row.checks, row.check_only = (fold(category) == "found",), True
    elif fold(NO_ERROR) not in (fold(category), fold(severity)):
        if not (category or severity or own):
            raise ValueError(f"has neither category nor severity. A rating without errors has {NO_ERROR} in both.")
        marks = in_target or in_source
        if len(in_target) + len(in_source) > 1:
            remarks["several spans in one row became one, in the target if that has any"].append(number)
        classes = fields.get_list(own, "classes", str) or ((category,) if category else ())
        span = ErrorSpan(
            classes=tuple(spellings.setdefault(fold(path), path) for path in classes),
            severity=severity.lower(),
            side=SOURCE if in_source and not in_target else TARGET,
            start=marks[0][0] if marks else None,
            end=marks[-1][1] if marks else None,
            missing=not marks and fields.get(own, "missing", bool),
            comment=comment,
            details=fields.get(own, "details", dict),
        )
        row.spans = (span,)
    return row


def _metadata(cell: str) -> tuple[str, dict[str, Any]]:
    """The comment, and EvalHub's own fields. Older files have free text here."""
    metadata = None
    if cell.startswith("{"):
        with suppress(ValueError):
            metadata = fields.parse_object(cell)
    if metadata is None:
        return cell, {}
    return fields.get(metadata, "note", str), fields.get(metadata, OWN, dict)


def _untagged(cell: str) -> tuple[str, list[tuple[int, int]]]:
    """The text without tags and trailing white space, and the stretches of it that were marked."""
    text = TAGS.sub("", cell).rstrip()
    marks, removed, start = [], 0, None
    for tag in TAGS.finditer(cell):
        position = min(tag.start() - removed, len(text))
        removed += len(tag[0])
        if tag[0] == "<v>":
            start = position if start is None else start
        elif start is not None:
            marks.append((start, position))
            start = None
    if start is not None:
        marks.append((start, len(text)))
    return text, [(start, end) for start, end in marks if start < end]
