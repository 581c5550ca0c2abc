"""Writes a private file that appears whole or not at all, however the process ends."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_UNFINISHED = ".evalhub-{}.part"


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    _remove_abandoned(path.parent)
    unfinished = path.with_name(_UNFINISHED.format(secrets.token_hex(8)))
    try:
        with open(_create(unfinished), "wb") as file:
            with suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_EX)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if not unfinished.exists():
                # Python follows the link in /proc only when it is given a descriptor too.
                os.link(f"/proc/self/fd/{file.fileno()}", unfinished, src_dir_fd=file.fileno())
            unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _create(unfinished: Path) -> int:
    """A file without a name vanishes with its process. macOS and network disks have none, so it gets one there."""
    try:
        return os.open(unfinished.parent, os.O_TMPFILE | os.O_WRONLY, 0o600)
    except (AttributeError, OSError):
        return os.open(unfinished, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600)


def _remove_abandoned(folder: Path) -> None:
    """A writer holds its lock until it ends, so a file that can be locked was left by one that was killed."""
    for path in folder.glob(_UNFINISHED.format("*")):
        with suppress(OSError), path.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink()
