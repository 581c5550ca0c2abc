"""Keeps a judge's replies in a file, for the commands and the Python that have no database."""

import errno
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from scoring.baselines import Cache
from scoring.errors import InputError
from scoring.execution.chunks import chunked

FILE_NAME = "judge-replies.sqlite3"
_WAIT_SECONDS = 60


class DiskCache(Cache):
    """Each write is a transaction of its own, so processes can share the file and a kill loses nothing written."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def get_many(self, keys: Sequence[str]) -> Mapping[str, str]:
        found = {}
        with self._connected() as database:
            for some in chunked(keys):
                by_digest = {_digest(key): key for key in some}
                query = f"SELECT digest, reply FROM replies WHERE digest IN ({','.join('?' * len(by_digest))})"
                found.update({by_digest[digest]: reply for digest, reply in database.execute(query, list(by_digest))})
        return found

    def set_many(self, answers: Mapping[str, str]) -> None:
        rows = [(_digest(key), reply) for key, reply in answers.items()]
        with self._connected() as database:
            database.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?)", rows)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                # Replies quote the texts. SQLite gives this mode to its journal too.
                self.path.touch(mode=0o600, exist_ok=False)
            # SQLite would open a file that it cannot write, which would show only once a reply was paid for.
            if not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            with closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS replies (digest BLOB PRIMARY KEY, reply TEXT NOT NULL)")
                yield database
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(
                f"cannot keep the judge's replies ({cause}). Delete it, or set EVALHUB_HOME to another folder.",
                file=str(self.path),
            ) from error


def _digest(key: str) -> bytes:
    return sha256(key.encode(errors="surrogatepass")).digest()
