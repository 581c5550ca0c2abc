"""Moves the SQLite database in the home folder to the database that DATABASE_URL names."""

import tempfile

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection, connections

from evalhub.home import MOVED_MARK
from evalhub.upkeep.backup import Contents, write_archive
from evalhub.upkeep.restore import restore_archive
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
    with tempfile.TemporaryFile(dir=settings.HOME_DIR) as file:
        write_archive(file, using="sqlite", storage=FileSystemStorage() if media_move_too else None)
        contents = restore_archive(file, source["NAME"].name)
    (settings.HOME_DIR / MOVED_MARK).touch(mode=0o600)
    return contents
