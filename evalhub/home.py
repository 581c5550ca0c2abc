"""The folder that holds an installation's state."""

import errno
import fcntl
import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from scoring.errors import InputError
from scoring.home import home_path

MOVED_MARK = "moved-to-postgres"
SQLITE_FILE = "evalhub.sqlite3"
UNFINISHED_FOLDER = "unfinished"
_OWN_FILES = ("secret_key", "secret_key.lock", "in_use.lock", "migrate.lock", MOVED_MARK)
_OWN_FOLDERS = ("media", "backups", "comet", UNFINISHED_FOLDER)
_OTHER_USERS = stat.S_IRWXG | stat.S_IRWXO


def prepare_home() -> Path:
    """Makes the folder if need be, and closes what EvalHub stores to other users. No other file in it is touched."""
    home = home_path()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A mounted volume may belong to another user. What we store in it is closed all the same.
    with suppress(OSError):
        if not _has_other_uses(home):
            _close(home, home.stat())
    for path in [*home.glob(f"{SQLITE_FILE}*"), *(home / name for name in (*_OWN_FILES, *_OWN_FOLDERS))]:
        _close_tree(path)
    return home


def _has_other_uses(home: Path) -> bool:
    """Closing a folder like /tmp, or one that holds somebody's projects, would lock others out of those."""
    folders = {path.name for path in home.iterdir() if path.is_dir() and not path.name.startswith(".")}
    return bool(home.stat().st_mode & stat.S_ISVTX or folders - {*_OWN_FOLDERS, "lost+found"})


def _close_tree(path: Path) -> None:
    """A folder is closed after its contents, and is not entered again. So only the first start visits each file."""
    with suppress(OSError):
        status = path.lstat()
        if stat.S_ISDIR(status.st_mode) and status.st_mode & _OTHER_USERS:
            for inner in path.iterdir():
                _close_tree(inner)
            _close(path, status)
        # A link of either sort would take the change to a file outside.
        elif stat.S_ISREG(status.st_mode) and status.st_nlink == 1:
            _close(path, status)


def _close(path: Path, status: os.stat_result) -> None:
    if status.st_mode & _OTHER_USERS:
        path.chmod(stat.S_IMODE(status.st_mode) & ~_OTHER_USERS)


def create_private(path: Path) -> None:
    """Makes an empty file, unless there is one. SQLite keeps its mode, and gives it to the files that it adds."""
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)


def stored_secret_key(home: Path) -> str:
    """The installation's key, made on first use. Two processes that start together get the same one."""
    path = home / "secret_key"
    with FileLock(home / "secret_key.lock", mode=0o600):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()


def occupy(home: Path, *, alone: bool) -> None:
    """Until this process ends. Any number may share a home, unless one wants it `alone`."""
    descriptor = os.open(home / "in_use.lock", os.O_CREAT | os.O_RDWR, 0o600)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        cause = "is in use. Stop the site and its workers first." if alone else "is being restored or moved. Wait."
        raise InputError(cause, file=str(home)) from None


def is_disk_full(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
