"""Keeps an import from filling the disk for good."""

import errno
import os
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.db import connection

from evalhub.benchmarks.models import Example, Prediction

_RESERVE_BYTES = 4 * 2**20
_PLENTY_BYTES = 16 * 2**30
_BYTES_PER_ROW = 100
_PAGES_AT_ONCE = 1000
_PAUSE_SECONDS = 0.1


def require_room(rows: Sequence[Sequence[Any]]) -> None:
    """SQLite needs room even to delete, so an import must stop while there is still enough to undo it."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    # Measuring the rows takes time, and no chunk comes near this.
    if _room() > _PLENTY_BYTES:
        return
    size = _BYTES_PER_ROW * len(rows) + sum(len(each.encode()) for row in rows for each in row if isinstance(each, str))
    # Rows go into the write-ahead log, then into the database, and their deletion into the log again.
    needed = 3 * size + _RESERVE_BYTES
    if _room() < needed:
        _empty_log()
        if _room() < needed:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def give_back() -> None:
    """Return to the file system the space of rows that were just deleted."""
    if connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"VACUUM (SKIP_LOCKED) {Example._meta.db_table}, {Prediction._meta.db_table}")
            return
        cursor.execute("PRAGMA freelist_count")
        for _ in range(0, cursor.fetchone()[0], _PAGES_AT_ONCE):
            # Only as a script does the statement run to its end.
            cursor.executescript(f"PRAGMA incremental_vacuum({_PAGES_AT_ONCE})")
            time.sleep(_PAUSE_SECONDS)  # Other writers get their turn.
    _empty_log()


def _room() -> int:
    """What is free once the write-ahead log has been copied into the database."""
    log = Path(f"{connection.settings_dict['NAME']}-wal")
    return shutil.disk_usage(log.parent).free - (log.stat().st_size if log.exists() else 0)


def _empty_log() -> None:
    """Writers are held up while this waits for readers, so it waits only briefly."""
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout")
        (usual,) = cursor.fetchone()
        cursor.execute("PRAGMA busy_timeout = 1000")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
