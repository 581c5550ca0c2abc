"""Moves the SQLite database in the home folder to the database that DATABASE_URL names."""

import tempfile
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection, connections

from evalhub.home import MOVED_MARK
from evalhub.upkeep.backup import Contents, write_backup
from evalhub.upkeep.restore import restore_backup
from scoring.errors import InputError


def move_to_postgres() -> Contents:
    """The SQLite file stays, but is no longer opened: whatever went into it after the move would be lost."""
    source = settings.SQLITE_DATABASE
    if connection.vendor != "postgresql":
        raise InputError("Set DATABASE_URL to an empty PostgreSQL database, as in postgres://user:password@host/name.")
    if not source["NAME"].exists():
        raise InputError("does not exist. Set EVALHUB_HOME to the installation's folder.", file=str(source["NAME"]))
    connections.settings["sqlite"] = connections.configure_settings({"default": dict(source)})["default"]
    media_move_too = not isinstance(default_storage, FileSystemStorage)
    with tempfile.TemporaryDirectory(dir=settings.HOME_DIR) as folder:
        backup = Path(folder, source["NAME"].name)
        write_backup(backup, using="sqlite", storage=FileSystemStorage() if media_move_too else None)
        contents = restore_backup(backup)
    (settings.HOME_DIR / MOVED_MARK).touch(mode=0o600)
    return contents
