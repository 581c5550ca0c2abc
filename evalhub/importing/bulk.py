"""Writes many rows in short transactions, so that others can save in between."""

import json
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, product
from typing import Any

from django.db import connection, models, transaction

from evalhub.benchmarks.raw_rows import insert_rows
from evalhub.importing.disk_space import require_room
from scoring.formats.files import InputFile

CHUNK_ROWS = 2000
_FEW_ROWS = 100
# SQLite has one write lock, and a waiting writer looks for it up to 0.1 s apart.
_PAUSE_SECONDS = 0.1
_MOST_PAUSES = 5
_LOCKED_SECONDS_PER_PAUSE = 0.1
# Until somebody else has written. The first to try usually gets in while the next chunk is prepared.
_LOCKED_SECONDS_PER_PAUSE_ALONE = 1.0


def rows_worth(file: InputFile) -> int:
    """About how many rows are written in the time that copying a file takes."""
    return 10 + file.size // 4096


def refresh_planner_statistics(table: str, added: int) -> None:
    """PostgreSQL would do this only a minute later, and until then plan its joins as if the table were tiny."""
    if connection.vendor != "postgresql" or added < _FEW_ROWS:
        return
    quoted = connection.ops.quote_name(table)
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_class WHERE oid = %s::regclass AND reltuples < %s", [quoted, 2 * added])
        if cursor.fetchone():
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {quoted}")


class BulkWriter:
    """Commits rows in chunks, leaving gaps for other writers. `report` hears how many rows it has written."""

    def __init__(self, report: Callable[[int], None] = lambda rows: None) -> None:
        self._report = report
        self._written = 0
        self._locked_seconds = 0.0
        self._first_version: int | None = None

    def insert(self, model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        by_name = {field.name: field for field in model._meta.fields}
        columns = [str(by_name[name].column) for name in names]
        json_places = [at for at, name in enumerate(names) if isinstance(by_name[name], models.JSONField)]
        as_json = connection.ops.adapt_json_value
        remaining, before = map(list, rows), self._written
        while chunk := list(islice(remaining, CHUNK_ROWS)):
            for row, at in product(chunk, json_places):
                if row[at] is not None:
                    row[at] = as_json(row[at], _Encoder)
            require_room(chunk)
            started = time.monotonic()
            with transaction.atomic():
                insert_rows(model._meta.db_table, columns, chunk)
            self._make_room(time.monotonic() - started, leaves_gaps=True)
            self.count(len(chunk))
        refresh_planner_statistics(model._meta.db_table, self._written - before)

    def count(self, rows: int) -> None:
        self._written += rows
        self._report(self._written)

    def delete(self, model: type[models.Model], owner_field: str, owner_id: int, size: int) -> None:
        """Delete a set's examples or a run's predictions. Django's way would load each row to look for labels."""
        quote = connection.ops.quote_name
        condition = f"{quote(owner_field + '_id')} = %s AND {quote('position')} < %s"
        for end in range(CHUNK_ROWS, size + CHUNK_ROWS, CHUNK_ROWS):
            started = time.monotonic()
            with connection.cursor() as cursor:
                cursor.execute(f"DELETE FROM {quote(model._meta.db_table)} WHERE {condition}", [owner_id, end])
            self._make_room(time.monotonic() - started)

    def _make_room(self, locked_seconds: float, *, leaves_gaps: bool = False) -> None:
        if connection.vendor != "sqlite" or connection.in_atomic_block:
            return
        self._locked_seconds += locked_seconds
        allowed = _LOCKED_SECONDS_PER_PAUSE_ALONE if leaves_gaps and self._is_alone() else _LOCKED_SECONDS_PER_PAUSE
        if self._locked_seconds > allowed:
            _wait_for_other_writers()
            self._locked_seconds = 0.0

    def _is_alone(self) -> bool:
        """Whether nobody else has written since the first chunk."""
        version = _data_version()
        if self._first_version is None:
            self._first_version = version
        return version == self._first_version


def _wait_for_other_writers() -> None:
    """People who are saving come first: a pause in which somebody wrote is followed by another."""
    version = _data_version()
    for _ in range(_MOST_PAUSES):
        time.sleep(_PAUSE_SECONDS)
        if version == (version := _data_version()):
            return


def _data_version() -> int:
    """Changes whenever another connection commits."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA data_version")
        return int(cursor.fetchone()[0])


class _Encoder(json.JSONEncoder):
    def __init__(self, **defaults: Any) -> None:
        super().__init__(ensure_ascii=False, allow_nan=False)
