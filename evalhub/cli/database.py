"""Starts Django for the commands that need the database."""

import atexit
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

from scoring.errors import InputError


def open_database() -> None:
    """Set Django up, and create or migrate the database."""
    with django_started():
        from evalhub.upkeep.restore import undo_unfinished_restore
        from evalhub.upkeep.upgrading import schema_lock, upgrade

        with schema_lock():
            undo_unfinished_restore()
            upgrade()


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For making many objects that live as long as the process, which the garbage collector need never look through."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()


@contextmanager
def django_started(*, alone: bool = False) -> Iterator[None]:
    """Leaves the database as it is, and turns its failures into messages. `alone` keeps other commands out."""
    import django
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.db import OperationalError, connection, connections

    from evalhub.home import MOVED_MARK, occupy

    os.environ["DJANGO_SETTINGS_MODULE"] = "evalhub.settings"
    try:
        with lasting_objects():
            django.setup()
        # Only closing moves SQLite's log into the database file, and Python never closes a frozen connection.
        atexit.register(connections.close_all)
        occupy(settings.HOME_DIR, alone=alone)
        if connection.vendor == "sqlite" and (mark := settings.HOME_DIR / MOVED_MARK).exists():
            raise InputError(
                f"This installation has moved to PostgreSQL: set DATABASE_URL. To go back to SQLite as it was "
                f"before the move, delete {mark}."
            )
        yield
    except ImproperlyConfigured as error:
        raise InputError(str(error)) from error
    except OperationalError as error:
        raise InputError(f"The database cannot be opened: {error}") from error
    except OSError as error:
        raise InputError(
            f"cannot hold EvalHub's data ({error.strerror}). Set EVALHUB_HOME.", file=error.filename
        ) from error
