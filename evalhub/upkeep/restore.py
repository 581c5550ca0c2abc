"""Fills an empty installation from a backup: in the backup's schema first, and then through the migrations since."""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import JSONField, Model

from evalhub.benchmarks.raw_rows import insert_rows
from evalhub.importing.bulk import refresh_planner_statistics
from evalhub.judging.consents import withdraw_all
from evalhub.upkeep.backup import FILES, FORMAT, MANIFEST, Contents, table_entry
from evalhub.upkeep.schema import Migration, applied_migrations, lasting_models, models_after, refuse_newer
from evalhub.upkeep.upgrading import schema_lock, upgrade
from evalhub.upkeep.whole_files import written_whole
from scoring.errors import InputError

# In the home, it lists the files that a restore adds, until the rows that need them are stored.
_ADDED_FILES = "unfinished-restore.json"


def restore_backup(path: Path) -> Contents:
    with path.open("rb") as file:
        return restore_archive(file, path.name)


def restore_archive(file: IO[bytes], name: str) -> Contents:
    """All of it, or else nothing."""
    try:
        with ZipFile(file) as archive:
            migrations = _read_manifest(archive, name)
            # Reading checks an entry only at its end, when its damaged rows have been taken for values.
            if damaged := archive.testzip():
                raise BadZipFile(f"{damaged} does not match its checksum")
            with schema_lock():
                undo_unfinished_restore()
                _require_empty()
                try:
                    contents = _restore(archive, migrations)
                finally:
                    undo_unfinished_restore()
                upgrade()
                withdraw_all()
    except (BadZipFile, zlib.error, EOFError, KeyError, json.JSONDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"is not an EvalHub backup, or is damaged: {error}", file=name) from error
    except (DataError, IntegrityError) as error:
        raise InputError(f"holds a value that this database refuses: {error}", file=name) from error
    return contents


def undo_unfinished_restore() -> None:
    """Deletes the files of a restore that ended before it had stored its rows. Call it under `schema_lock`."""
    journal = settings.HOME_DIR / _ADDED_FILES
    if not journal.exists():
        return
    if _is_empty():
        names = json.loads(journal.read_bytes())
        for name in names:
            default_storage.delete(name)
        # The folders go too, the innermost first, unless they hold other files.
        for folder in sorted({each for name in names for each in Path(name).parents[:-1]}, reverse=True):
            with suppress(OSError):
                Path(settings.MEDIA_ROOT, folder).rmdir()
    journal.unlink()


def _read_manifest(archive: ZipFile, name: str) -> list[Migration]:
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise InputError(f"was written by a newer EvalHub ({manifest['version']}). Upgrade EvalHub.", file=name)
    migrations = [(app, migration) for app, migration in manifest["migrations"]]
    refuse_newer(migrations, name)
    return migrations


def _is_empty() -> bool:
    """A site that was only started counts as empty, although that made an account."""
    models = models_after(applied_migrations(DEFAULT_DB_ALIAS))
    rows = {model._meta.label_lower: model._base_manager.all() for model in models}
    if "accounts.user" in rows:
        rows["accounts.user"] = rows["accounts.user"].exclude(username="admin", last_login=None)
    return not any(label in rows and rows[label].exists() for label in ("benchmarks.task", "accounts.user"))


def _require_empty() -> None:
    refuse_newer(applied_migrations(DEFAULT_DB_ALIAS), "The database")
    if not _is_empty():
        raise InputError(
            "This installation already has tasks or accounts, and restoring would replace them. "
            "Point EVALHUB_HOME at a new folder, or DATABASE_URL at an empty database."
        )


def _restore(archive: ZipFile, migrations: Sequence[Migration]) -> Contents:
    _drop_tables()
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    nodes = [key for key in migrations if key in graph.nodes]
    # Naming an earlier migration of an app as a target would undo its later ones.
    implied = {parent.key for key in nodes for parent in graph.node_map[key].parents}
    executor.migrate([key for key in nodes if key not in implied])
    models = lasting_models(migrations)
    files = _restore_files(archive)
    # Foreign keys are checked at the commit, so the tables may come in any order.
    with transaction.atomic(), connection.cursor() as cursor:
        for model in models:
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
        rows = sum(_restore_table(archive, model) for model in models)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    (settings.HOME_DIR / _ADDED_FILES).unlink()
    return Contents(rows, files)


def _drop_tables() -> None:
    """The installation is empty, but its schema may be newer than the backup's."""
    recorder = MigrationRecorder(connection)
    models = models_after(recorder.applied_migrations())
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in models:
            if not model._meta.auto_created:
                editor.delete_model(model)
        recorder.flush()


def _restore_files(archive: ZipFile) -> int:
    # Of two entries with one name, `getinfo` gives the later.
    named = map(archive.getinfo, dict.fromkeys(archive.namelist()))
    entries = [entry for entry in named if entry.filename.startswith(FILES) and not entry.is_dir()]
    added = {}
    for entry in entries:
        name = entry.filename.removeprefix(FILES)
        if name.startswith("/") or ".." in name.split("/"):
            raise BadZipFile(f"{entry.filename!r} points out of the media folder")
        # A stored name is never used twice, so one that is there is the same file, or a part of it.
        if not default_storage.exists(name) or default_storage.size(name) != entry.file_size:
            added[name] = entry
    with written_whole(settings.HOME_DIR / _ADDED_FILES) as journal:
        journal.write(json.dumps(list(added)).encode())
    for name, entry in added.items():
        default_storage.delete(name)
        with archive.open(entry) as content:
            default_storage.save(name, File(content))
    return len(entries)


def _restore_table(archive: ZipFile, model: type[Model]) -> int:
    by_column: dict[Any, Any] = {field.column: field for field in model._meta.fields}
    # The proxy `connection` would be looked up anew for each value.
    database = connections[DEFAULT_DB_ALIAS]

    def stored(row: Sequence[Any]) -> Iterator[Any]:
        for field, value in zip(fields, row, strict=True):
            typed = value if value is None or isinstance(field, JSONField) else field.to_python(value)
            yield field.get_db_prep_save(typed, database)

    with archive.open(table_entry(model)) as entry:
        columns = json.loads(entry.readline())
        fields = [by_column[column] for column in columns]
        count = insert_rows(model._meta.db_table, columns, (list(stored(json.loads(line))) for line in entry))
    refresh_planner_statistics(model._meta.db_table, count)
    return count
