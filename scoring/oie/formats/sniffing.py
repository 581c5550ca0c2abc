"""Tells Open IE files from those of other kinds, by their start, where the user named no kind."""

from contextlib import suppress

from scoring.errors import InputError
from scoring.formats.files import InputFile, Tree
from scoring.oie.formats import jsonl, recognition
from scoring.oie.formats.gold import is_header
from scoring.oie.formats.records import Lines, Row
from scoring.oie.tokens import words

_SAMPLE = 200


def is_gold(file: InputFile, encoding: str) -> bool:
    """Whether it is surely gold. This is strict, so that a table of texts and summaries is not taken for tuples."""
    if file.suffix == ".zip":
        with suppress(InputError):
            return any(member.suffix == ".ann" for member in Tree.from_zipped(file).files.values())
        return False
    start = _start(file, encoding)
    rows = list(start.rows())
    if file.suffix == ".ann" or not rows:
        return file.suffix == ".ann"
    if recognition.is_jsonl(rows[0].cells[0]):
        return jsonl.is_own_line(start.lines[rows[0].line - 1])
    if rows[0].cells[0].startswith("sent_id:"):
        return any(" --> " in line for line in start.lines)
    if is_header(rows[0]) and rows[0].cells[1].strip().casefold() in ("predicate", "relation"):
        rows = rows[1:]
    # Any other table begins with its header.
    return bool(rows) and _is_tuple(rows[0]) and 2 * sum(map(_is_tuple, rows)) > len(rows)


def has_tuples(file: InputFile, encoding: str) -> bool:
    """Whether it might be gold, or a system's file."""
    start = _start(file, encoding)
    rows = list(start.rows())
    if rows and jsonl.is_own_line(start.lines[rows[0].line - 1]):
        return True
    with suppress(InputError):
        if set(recognition.system_candidates(start)) & {"openie4", "clausie", "reverb", "predpatt", "tabbed"}:
            return True
    return 4 * sum(map(_is_tuple, rows)) >= len(rows) > 0


def _start(file: InputFile, encoding: str) -> Lines:
    return Lines(file.name, file.head(encoding).split("\n", _SAMPLE)[:_SAMPLE])


def _is_tuple(row: Row) -> bool:
    """A sentence, and then shorter cells that are mostly made of its words."""
    sentence, *parts = row.cells
    if len(parts) < 2 or max(map(len, parts)) >= len(sentence):
        return False
    known, used = set(words(sentence)), words(" ".join(parts))
    return len(known) > 1 and 2 * sum(word in known for word in used) > len(used)
