"""Looks at a root again and again, and stores files once they have come to rest.

It polls, since training runs write to network file systems, which tell no other machine of a change.
"""

import logging
import math
import os
import threading
import time
from collections.abc import Callable, Hashable
from pathlib import Path, PurePosixPath

from django.db import DatabaseError, connection

from evalhub.benchmarks.models import WatchedFolder
from evalhub.home import is_disk_full
from evalhub.importing.watching.folders import Files, Folder, find_folders, fingerprint
from evalhub.importing.watching.storing import StillWritten, Update, Watch
from scoring.errors import InputError

logger = logging.getLogger(__name__)

POLL_SECONDS = 1
# How long files must stay as they are.
QUIET_SECONDS = 2
# A longer wait for when more is likely to come: a last line has no end, or a new folder is being filled.
PATIENT_SECONDS = 10
# Looking takes at most this share of the time, however many files there are.
_BUSY_SHARE = 0.1
# Each try on a full disk fills it again for a moment.
FULL_DISK_SECONDS = 60
# How long stopping waits for an import to take back what it has written. What is left then is cleared as debris.
_STOP_SECONDS = 10


class _Stopped(BaseException):
    """Ends the watcher's thread in the middle of an import."""


class Watcher:
    """As a context, it watches from a thread. `tell` gets a line for whatever was stored or refused."""

    def __init__(self, watch: Watch, tell: Callable[[str], None], clock: Callable[[], float] = time.monotonic) -> None:
        self._watch = watch
        self._tell = tell
        self._clock = clock
        self._since: dict[PurePosixPath, dict[str, tuple[Files, float]]] = {}
        self._tried: dict[PurePosixPath, Hashable] = {}
        self._retry_at: dict[PurePosixPath, float] = {}
        self._pause: float = POLL_SECONDS
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._keep_looking, name="watcher", daemon=True)

    def __enter__(self) -> "Watcher":
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        self._thread.join(_STOP_SECONDS)

    def _stop_if_asked(self, progress: float) -> None:
        if self._stopping.is_set():
            raise _Stopped

    def _keep_looking(self) -> None:
        last_failure = ""
        while not self._stopping.is_set():
            try:
                self.look()
                last_failure = ""
            except _Stopped:
                break
            except (InputError, DatabaseError, OSError) as error:
                connection.close()
                if str(error) != last_failure:
                    self._tell(f"Cannot watch for now, and will keep trying: {error}")
                last_failure = str(error)
            self._stopping.wait(self._pause)
        connection.close()

    def look(self) -> bool:
        """Store what has changed and come to rest. Says whether every file had."""
        started = time.monotonic()
        folders = find_folders(self._watch.root)
        self._pause = max(POLL_SECONDS, (time.monotonic() - started) / _BUSY_SHARE)
        paths = {folder.path for folder in folders}
        if paths != self._since.keys() or not paths:
            self._forget_all_but(paths)
        # All are timed before any is stored, which may take long.
        ages = [self._ages(folder) for folder in folders]
        settled = [self._visit(folder, own) for folder, own in zip(folders, ages, strict=True)]
        return all(settled)

    def _forget_all_but(self, paths: set[PurePosixPath]) -> None:
        """The sets of a folder that has gone stay on the site."""
        names = {_printable(path) for path in paths}
        for record in WatchedFolder.objects.filter(root=_printable(self._watch.root)):
            if record.path not in names:
                record.delete()
        self._since = {path: self._since.get(path, {}) for path in paths}
        self._tried = {}

    def _ages(self, folder: Folder) -> dict[str, float]:
        """For how long each system's files, and under "" the inputs, have been seen as they are now."""
        now, before = self._clock(), self._since[folder.path]
        since = self._since[folder.path] = {
            name: before[name] if name in before and before[name][0] == files else (files, now)
            for name, files in {"": folder.inputs, **folder.outputs}.items()
        }
        return {name: now - first_seen for name, (_, first_seen) in since.items()}

    def _at_rest(self, files: Files, age: float) -> bool:
        if not QUIET_SECONDS <= age < PATIENT_SECONDS:
            return age >= PATIENT_SECONDS
        return not any(_ends_within_a_line(self._watch.root / path) for path in files)

    def _visit(self, folder: Folder, ages: dict[str, float]) -> bool:
        if not self._at_rest(folder.inputs, ages[""]):
            return False
        ready = [name for name, files in folder.outputs.items() if self._at_rest(files, ages[name])]
        complete = len(ready) == len(folder.outputs)
        if not complete and folder.path not in self._tried and ages[""] < PATIENT_SECONDS:
            return False
        state = fingerprint(folder.inputs, {name: fingerprint(folder.outputs[name]) for name in ready})
        if self._tried.get(folder.path) != state or self._clock() >= self._retry_at.get(folder.path, math.inf):
            self._retry_at.pop(folder.path, None)
            try:
                self._store(folder, ready)
            except StillWritten:
                return False
            self._tried[folder.path] = state
        return complete

    def _store(self, folder: Folder, ready: list[str]) -> None:
        record, _ = WatchedFolder.objects.get_or_create(root=_printable(self._watch.root), path=_printable(folder.path))
        update, told = Update(self._watch, folder, ready, record), record.unstored
        try:
            for imported in update.store(self._stop_if_asked):
                for warning in imported.warnings:
                    self._tell(f"Warning: {warning}")
                self._tell(f"{imported.task}/{imported.summary}")
        except InputError as error:
            update.problems.append(str(error))
        except (StillWritten, DatabaseError):
            raise
        except Exception as error:
            if is_disk_full(error):
                self._retry_at[folder.path] = self._clock() + FULL_DISK_SECONDS
                update.problems.append("The disk is full. A running watcher tries again every minute.")
            else:
                logger.exception("Storing %s crashed.", record)
                update.problems.append(f"Unexpected {type(error).__name__}. The watcher's log has the details.")
        record.problems = [_printable(problem) for problem in update.problems]
        record.save()
        for problem in record.unstored:
            if problem not in told or folder.path not in self._tried:
                self._tell(f"Not stored, in {record.path}: {problem}")


def _ends_within_a_line(path: Path) -> bool:
    """A writer's buffer ends anywhere, so such a file may have all its lines and yet lack the end of the last."""
    if path.suffix.lower() in (".json", ".zip", ".eval"):  # These cannot be read at all until they are whole.
        return False
    try:
        with path.open("rb") as file:
            file.seek(-1, os.SEEK_END)
            return file.read(1) != b"\n"
    except OSError:
        return path.exists()


def _printable(text: object) -> str:
    """A file's name may hold bytes that are no text, which no database takes."""
    return str(text).encode(errors="backslashreplace").decode()
