"""Tells whether any import is at work. A lock ends with its process, however that dies, and never while it is slow."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from django.conf import settings
from django.db import Error, connection

# Any number will do, as long as every version uses the same.
_ADVISORY_LOCK = 0x496D706F


def at_work() -> AbstractContextManager[bool]:
    """Hold it while writing anything that would be debris if the process died. Any number of imports may."""
    return _lock(alone=False)


def if_idle() -> AbstractContextManager[bool]:
    """It gives whether no import is at work. If none is, none starts until the context ends."""
    return _lock(alone=True)


def _lock(*, alone: bool) -> AbstractContextManager[bool]:
    # Machines that share PostgreSQL share no home.
    return _advisory_lock(alone) if connection.vendor == "postgresql" else _file_lock(alone)


@contextmanager
def _file_lock(alone: bool) -> Iterator[bool]:
    descriptor = os.open(settings.HOME_DIR / "importing.lock", os.O_CREAT | os.O_RDWR, 0o600)
    try:
        held = False
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
            held = True
        yield held
    finally:
        os.close(descriptor)


@contextmanager
def _advisory_lock(alone: bool) -> Iterator[bool]:
    take = "pg_try_advisory_lock(%s)" if alone else "true FROM pg_advisory_lock_shared(%s)"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {take}", [_ADVISORY_LOCK])
        (held,) = cursor.fetchone()
    try:
        yield held
    finally:
        if held:
            # A connection that has broken has lost its locks.
            with suppress(Error), connection.cursor() as cursor:
                cursor.execute(f"SELECT pg_advisory_unlock{'' if alone else '_shared'}(%s)", [_ADVISORY_LOCK])
