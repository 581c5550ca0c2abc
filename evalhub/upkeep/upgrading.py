"""Brings a database up to this version's schema, after a copy if it is SQLite, and never down."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock

from evalhub.home import create_private
from evalhub.upkeep import new_database
from evalhub.upkeep.schema import applied_migrations, is_lasting, refuse_newer

logger = logging.getLogger(__name__)

# Any number will do, as long as every version uses the same.
_MIGRATION_LOCK = 0x4576616C


@contextmanager
def schema_lock() -> Iterator[None]:
    """Held by one process at a time, among all machines."""
    if connection.vendor != "postgresql":
        with FileLock(settings.HOME_DIR / "migrate.lock", mode=0o600):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    try:
        yield
    finally:
        # The lock ends with its connection, whatever state that is in.
        connection.close()


def upgrade() -> None:
    """Call it under `schema_lock`."""
    if new_database.is_empty():
        new_database.create_tables(MigrationLoader(None))
    refuse_newer(applied_migrations(DEFAULT_DB_ALIAS), "The database")
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def before_migrating(*, using: str, plan: Sequence[tuple[Migration, bool]], **signal: object) -> None:
    applied = applied_migrations(using)
    refuse_newer(applied, "The database")
    touches_work = any(is_lasting((step.app_label, step.name)) for step, _ in plan)
    if touches_work and applied and connections[using].vendor == "sqlite":
        _copy_sqlite(using)


def _copy_sqlite(using: str) -> None:
    copy = settings.HOME_DIR / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3"
    copy.parent.mkdir(mode=0o700, exist_ok=True)
    # An upgrade that was killed while it copied starts again here.
    for abandoned in copy.parent.glob("before-upgrade-*.part*"):
        abandoned.unlink()
    unfinished = copy.with_suffix(".part")
    create_private(unfinished)
    try:
        with connections[using].cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [str(unfinished)])
        unfinished.rename(copy)
    finally:
        unfinished.unlink(missing_ok=True)
    logger.warning("Upgrading the database. A copy of it as it was is in %s.", copy)
