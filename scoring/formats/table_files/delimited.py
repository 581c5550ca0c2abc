"""Reads CSV and TSV with Python's `csv`."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from statistics import mode

from scoring.errors import InputError
from scoring.formats import limits
from scoring.formats.files import InputFile
from scoring.formats.table_files.grid import FIRST_ROWS, Record, as_table, find_header, names_in, reach
from scoring.formats.table_files.table import HeaderRating, Table

_SEPARATORS = ",\t;|"
# The header is looked for in so many characters.
_START = 2**16
_QUOTED_CELL = re.compile(r'"(?<![^\t\r\n]")((?:[^"]++|"")*+)"(?![^\t\r\n])')
_TOO_FEW = "Keep the separators of empty cells, and quote a text that has several lines."
_LINE = re.compile(r"[^\r\n]++\r?\n?|\r\n?|\n")

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_ROW_CHARACTERS))


def header(file: InputFile, encoding: str, rate: HeaderRating) -> list[str]:
    return _layout(file, encoding, rate)[1][1]


def has_known_name(file: InputFile, encoding: str, rate: HeaderRating) -> bool:
    """Whether any cell near the start has one, under any separator. That is far quicker than finding the header."""

    def cells() -> list[str]:
        return list(dict.fromkeys(name for _, row in first_rows(file, encoding) for name in names_in(row)))

    return bool(rate(file.remember(("cells", encoding), cells)))


def read(file: InputFile, encoding: str, rate: HeaderRating) -> Table:
    file.check_lines(encoding, limits.MAX_ROW_CHARACTERS)
    separator, (header_line, names) = _layout(file, encoding, rate)
    text = file.text(encoding)
    text = text[sum(map(len, islice(_lines(text), max(header_line - 1, 0)))) :]
    records = _records(text, header_line, separator, len(names), file)
    next(records, None)
    first = list(islice(records, FIRST_ROWS))
    names = ["", *names] if text.startswith('"') and _have_row_numbers(first, len(names)) else names
    records = chain(first, records)
    return as_table(names, _checked(records, len(names), separator, file), rate, file.name)


def read_tsv_records(file: InputFile, encoding: str) -> list[Record]:
    """The rows that are not empty, for a format whose header is optional or whose rows differ in length."""
    file.check_lines(encoding, limits.MAX_ROW_CHARACTERS)
    text = file.text(encoding)
    width = mode([line.count("\t") + 1 for line in _lines(text) if line.strip()] or [1])
    return [(line, cells) for line, cells in _records(text, 1, "\t", width, file) if reach(cells)]


def first_rows(file: InputFile, encoding: str) -> list[Record]:
    """The first rows, as each separator would split them."""
    return list(chain.from_iterable(_starts(file, encoding).values()))


def read_records(file: InputFile, encoding: str, is_row: Callable[[list[str]], bool]) -> list[Record]:
    """The rows that are not empty, split by the separator under which most of the first ones satisfy `is_row`."""
    file.check_lines(encoding, limits.MAX_ROW_CHARACTERS)
    fitting = {
        separator: [cells for _, cells in records if is_row(cells)]
        for separator, records in _starts(file, encoding).items()
    }
    separator = max(fitting, key=lambda each: len(fitting[each]))
    width = max(map(len, fitting[separator]), default=1)
    return [(line, cells) for line, cells in _records(file.text(encoding), 1, separator, width, file) if reach(cells)]


def _layout(file: InputFile, encoding: str, rate: HeaderRating) -> tuple[str, Record]:
    """The separator that gives the header its known names, or else gives all rows as many cells; and that header."""

    def fit(separator: str) -> tuple[int, bool, int]:
        line, names = headers[separator]
        widths = [len(cells) for at, cells in first[separator] if at >= line]
        # Under a wrong separator, a title or the whole header is one name.
        is_one_word = len(re.split(rf"[ {_SEPARATORS}]", "".join(names))) == 1
        known = rate(names) if len(names) > 1 or is_one_word else 0
        return known, len(widths) > 1 and min(widths) == max(widths) > 1, len(names)

    first = _starts(file, encoding)
    headers = {separator: find_header(records, rate) for separator, records in first.items()}
    separator = max(_SEPARATORS, key=lambda each: (fit(each), each == "\t" and file.suffix == ".tsv"))
    return separator, headers[separator]


def _starts(file: InputFile, encoding: str) -> dict[str, list[Record]]:
    """The first rows under each separator."""
    return file.remember(
        ("csv", encoding), lambda: {each: _first_records(file.head(encoding), each) for each in _SEPARATORS}
    )


def _first_records(head: str, separator: str) -> list[Record]:
    # Excel's line `sep=;` is no row.
    lines = _lines(re.sub(r'\A"?sep=.*?(?=[\r\n])', "", head[:_START]))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    records: list[Record] = []
    line = 1
    while len(records) < FIRST_ROWS and (cells := next(reader, None)) is not None:
        records += [(line, cells)] if reach(cells) else []
        line = reader.line_num + 1
    is_cut = len(head) > _START and not next(lines, "")
    return records[:-1] if is_cut and len(records) > 1 else records


def _have_row_numbers(records: list[Record], width: int) -> bool:
    """R's `write.table` quotes its header, and numbers the rows in a column that the header lacks."""
    rows = [cells for _, cells in records if cells]
    return all(len(cells) == width + 1 and cells[0].isdigit() for cells in rows) and any(cells[-1] for cells in rows)


def _lines(text: str) -> Iterator[str]:
    """Each line with its end. `StringIO` would copy the text at four bytes a character."""
    return (match[0] for match in _LINE.finditer(text))


def _records(text: str, first_line: int, separator: str, width: int, file: InputFile) -> Iterator[Record]:
    if separator != "\t" or _is_quoted(text, width):
        return _quoted_records(text, first_line, separator, file)
    # R's `write.table` and Spark write \" for a mark inside a quoted text.
    if '\\"' in text and _is_quoted(doubled := text.replace('\\"', '""'), width):
        return _quoted_records(doubled, first_line, separator, file)
    return _bare_records(text, first_line, width)


def _is_quoted(text: str, width: int) -> bool:
    """Whether a TSV's quotation marks are those of a CSV writer. A script writes none, so there they are text.

    They are a writer's if all of them enclose cells, and it had a reason for them.
    """
    outside = _QUOTED_CELL.sub("", text)
    if '"' in outside or outside == text:
        return False
    quoted = _QUOTED_CELL.findall(text)
    is_grid = width > 1 and all(line.count("\t") == width - 1 for line in _lines(text) if line.strip())
    # A break between two marks is no reason if the lines are whole rows, as when a quotation spans several examples.
    needed = re.compile(r'"|\n\t|\A\Z' if is_grid else r'["\t\r\n]|\A\Z')
    # Excel also quotes every text with a comma, and ends its lines with CR. Without that, a few such texts are chance.
    by_excel = "," not in outside and all("," in cell for cell in quoted) and ("\r" in outside or len(quoted) > 3)
    quotes_all = text.lstrip("\t").startswith('"')
    return quotes_all or by_excel or any(map(needed.search, quoted))


def _bare_records(text: str, first_line: int, width: int) -> Iterator[Record]:
    for number, line in enumerate(_lines(text), first_line):
        cells = line.rstrip("\r\n").split("\t")
        if len(cells) > width:
            # Google's MQM files quote only the few texts that hold a tab.
            with suppress(csv.Error):
                unquoted = next(csv.reader([line], delimiter="\t", strict=True))
                cells = unquoted if len(unquoted) == width else cells
        yield number, cells if cells != [""] else []


def _quoted_records(text: str, first_line: int, separator: str, file: InputFile) -> Iterator[Record]:
    # A space after a separator belongs to the cell, unless the header and the first row both have one.
    start = islice(filter(reach, csv.reader(_lines(text[:_START]), delimiter=separator)), 2)
    is_spaced = all(cells[1:] and cells[1].startswith(" ") for cells in start)
    reader = csv.reader(_lines(text), delimiter=separator, strict=True, skipinitialspace=is_spaced)
    line = first_line
    try:
        for cells in reader:
            yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        cause = f'cannot be read as CSV ({error}). Inside a quoted text, write "" for a quotation mark.'
        raise InputError(cause, file=file.name, line=line) from error


def _checked(records: Iterator[Record], width: int, separator: str, file: InputFile) -> Iterator[Record]:
    for line, cells in records:
        filled = reach(cells)
        # In a table of one column, `""` is an empty text and not an empty row.
        if not filled and not (width == 1 and cells == [""]):
            continue
        # A Markdown table has a rule below its header.
        if separator == "|" and filled and not "".join(cells).strip(" :-"):
            continue
        if len(cells) < width or filled > width:
            advice = f"Quote a text that holds {separator!r}." if filled > width else _TOO_FEW
            cause = f"has {len(cells)} cells, but the header has {width}. {advice}"
            raise InputError(cause, file=file.name, line=line)
        yield line, cells
