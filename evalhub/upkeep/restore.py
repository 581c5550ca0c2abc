"""Fills an empty installation from a backup: in the backup's schema first, and then through the migrations since."""

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import JSONField, Model

from evalhub.importing.bulk import insert_rows, refresh_planner_statistics
from evalhub.upkeep.backup import FILES, FORMAT, MANIFEST, Contents, table_entry
from evalhub.upkeep.schema import Migration, applied_migrations, lasting_models, models_after, refuse_newer
from evalhub.upkeep.upgrading import schema_lock, upgrade
from scoring.errors import InputError


def restore_backup(path: Path) -> Contents:
    """All of it, or else nothing."""
    try:
        with ZipFile(path) as archive:
            migrations = _read_manifest(archive, path.name)
            # Reading checks an entry only at its end, when its damaged rows have been taken for values.
            if damaged := archive.testzip():
                raise BadZipFile(f"{damaged} does not match its checksum")
            with schema_lock():
                _require_empty()
                contents = _restore(archive, migrations)
                upgrade()
    except (BadZipFile, zlib.error, EOFError, KeyError, json.JSONDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"is not an EvalHub backup, or is damaged: {error}", file=path.name) from error
    except (DataError, IntegrityError) as error:
        raise InputError(f"holds a value that this database refuses: {error}", file=path.name) from error
    return contents


def _read_manifest(archive: ZipFile, name: str) -> list[Migration]:
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > FORMAT:
        raise InputError(f"was written by a newer EvalHub ({manifest['version']}). Upgrade EvalHub.", file=name)
    migrations = [(app, migration) for app, migration in manifest["migrations"]]
    refuse_newer(migrations, name)
    return migrations


def _require_empty() -> None:
    """A site that was only started counts as empty, although that made an account."""
    applied = applied_migrations(DEFAULT_DB_ALIAS)
    refuse_newer(applied, "The database")
    rows = {model._meta.label_lower: model._base_manager.all() for model in models_after(applied)}
    if "accounts.user" in rows:
        rows["accounts.user"] = rows["accounts.user"].exclude(username="admin", last_login=None)
    if any(label in rows and rows[label].exists() for label in ("benchmarks.task", "accounts.user")):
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
    with ExitStack() as undo:
        files = _restore_files(archive, undo)
        # Foreign keys are checked at the commit, so the tables may come in any order.
        with transaction.atomic(), connection.cursor() as cursor:
            for model in models:
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")
            rows = sum(_restore_table(archive, model) for model in models)
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
        undo.pop_all()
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


def _restore_files(archive: ZipFile, undo: ExitStack) -> int:
    # Of two entries with one name, `getinfo` gives the later.
    named = map(archive.getinfo, dict.fromkeys(archive.namelist()))
    entries = [entry for entry in named if entry.filename.startswith(FILES) and not entry.is_dir()]
    for entry in entries:
        name = entry.filename.removeprefix(FILES)
        if name.startswith("/") or ".." in name.split("/"):
            raise BadZipFile(f"{entry.filename!r} points out of the media folder")
        if default_storage.exists(name):
            # A stored name is never used twice, so this is the same file, or what a killed restore wrote of it.
            if default_storage.size(name) == entry.file_size:
                continue
            default_storage.delete(name)
        undo.callback(default_storage.delete, name)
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
