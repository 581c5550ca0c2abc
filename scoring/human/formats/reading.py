"""Tells the files of ratings from other files, and from each other."""

from contextlib import suppress

from scoring.formats.files import InputFile
from scoring.human.formats import fields
from scoring.human.formats.jsonl import read_ratings
from scoring.human.formats.label_lists import lists_labels, read_label_list
from scoring.human.formats.mqm_reader import is_mqm_line, read_mqm
from scoring.human.formats.records import RatedSet

_HEAD_LINES = 10


def holds_ratings(file: InputFile, encoding: str = "") -> bool:
    if lists_labels(file, encoding):
        return True
    head = _head(file, encoding)
    with suppress(ValueError, IndexError):
        return {"rater", "target"} <= fields.parse_object(head[0]).keys()
    return any(map(is_mqm_line, head))


def read_rated_set(file: InputFile, *, reference: str = "", encoding: str = "") -> RatedSet:
    if lists_labels(file, encoding):
        return read_label_list(file, reference=reference, encoding=encoding)
    is_json = file.suffix == ".jsonl" or "".join(_head(file, encoding)).startswith("{")
    return (read_ratings if is_json else read_mqm)(file, reference=reference, encoding=encoding)


def _head(file: InputFile, encoding: str) -> list[str]:
    return [line for line in file.head(encoding).replace("\r", "\n").split("\n") if line.strip()][:_HEAD_LINES]
