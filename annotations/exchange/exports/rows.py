"""One label a line."""

import json
import math
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import chain

from annotations.exchange.exports.finished_work import FinishedWork
from annotations.labels.queries import ROW_KEYS, LabelRow, in_reading_order, label_rows
from annotations.sessions.rater_names import rater_names
from evalhub.presentation.exports import jsonl_lines
from evalhub.presentation.tables import csv_lines
from scoring.human.formats.label_lists import CLASS_SEPARATOR, FOR_IMPORT, ROOM_IN_A_CELL, with_ratings


def write_jsonl(work: FinishedWork) -> Iterator[str]:
    return jsonl_lines(_rows(work, math.inf))


def write_csv(work: FinishedWork) -> Iterator[str]:
    header = ROW_KEYS if work.labels_only else (*ROW_KEYS, FOR_IMPORT)
    rows = ([_cell(value) for value in row.values()] for row in _rows(work, ROOM_IN_A_CELL))
    return csv_lines(chain([header], rows))


def _rows(work: FinishedWork, room: float) -> Iterator[LabelRow]:
    names = rater_names(work.assignments.order_by().values_list("rater", flat=True).distinct())
    labels = label_rows(in_reading_order(work.labels), rater="assignment__rater")
    rows = (_named(row, names) for row in labels)
    if work.labels_only:
        return rows
    return with_ratings(rows, work.records(), work.assignments.count() / max(work.labels.count(), 1), room)


def _named(row: LabelRow, names: Mapping[int, str]) -> LabelRow:
    row["annotator"] = names.get(row.pop("rater"), row["annotator"])
    return row


def _cell(value: object) -> object:
    if isinstance(value, list):
        return CLASS_SEPARATOR.join(value)
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value
