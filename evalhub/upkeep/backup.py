"""Writes an installation into one zip, which either database can restore, in this version or any later one.

`backup.json` names the migrations that had run. Each `tables/NAME.jsonl` has a line of column names and then a line
per row, with times in ISO 8601 and bytes in base64. `files/` is the media storage.
"""

import base64
import json
import logging
import shutil
import warnings
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Any
from uuid import UUID
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from django.core.files.storage import Storage
from django.db import connections, transaction
from django.db.models import BinaryField, Model
from django.utils import timezone

from evalhub.upkeep.schema import applied_migrations, lasting_models, refuse_newer
from evalhub.upkeep.whole_files import written_whole
from scoring.errors import InputError
from scoring.version import __version__

logger = logging.getLogger(__name__)

FORMAT = 1
MANIFEST = "backup.json"
FILES = "files/"


@dataclass(frozen=True)
class Contents:
    rows: int
    files: int

    def __str__(self) -> str:
        return f"{self.rows:,} rows and {self.files:,} files"


def table_entry(model: type[Model]) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


def is_backup(path: Path) -> bool:
    with suppress(BadZipFile), ZipFile(path) as archive:
        return MANIFEST in archive.namelist()
    return False


def write_backup(path: Path, *, using: str, storage: Storage | None) -> Contents:
    """The database as it was at one moment, while others go on writing. `path` appears whole or not at all."""
    with written_whole(path) as file:
        return write_archive(file, using=using, storage=storage)


def write_archive(file: IO[bytes], *, using: str, storage: Storage | None) -> Contents:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        return _fill(archive, using, storage)


def _fill(archive: ZipFile, using: str, storage: Storage | None) -> Contents:
    files: dict[str, int] = {}
    # Media are added before and after the snapshot, to catch both the newest files and those deleted meanwhile.
    _add_files(archive, storage, files)
    with _snapshot(using):
        migrations = applied_migrations(using)
        if not migrations:
            raise InputError("There is nothing to back up: the database is empty. Check EVALHUB_HOME and DATABASE_URL.")
        refuse_newer(migrations, "The database")
        _add_files(archive, storage, files)
        models = lasting_models(migrations)
        rows = sum(_add_table(archive, model, using) for model in models)
        if storage is not None and (missing := _count_missing_media(models, using, files)):
            logger.warning(
                "This backup is incomplete: %s of the sets' media files were not found. "
                "Give the command the same EVALHUB_HOME and EVALHUB_MEDIA_BUCKET as the site.",
                f"{missing:,}",
            )
    manifest = {"format": FORMAT, "version": __version__, "created": timezone.now(), "migrations": migrations}
    archive.writestr(MANIFEST, _line(manifest))
    return Contents(rows, len(files))


@contextmanager
def _snapshot(using: str) -> Iterator[None]:
    connection: Any = connections[using]
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        # Our other transactions take the one write lock at once.
        connection.transaction_mode = "DEFERRED"
    try:
        with transaction.atomic(using), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    finally:
        connection.close()


def _add_table(archive: ZipFile, model: type[Model], using: str) -> int:
    fields = [field for field in model._meta.fields if field.concrete]
    has_blobs = any(isinstance(field, BinaryField) for field in fields)
    rows = model._base_manager.using(using).order_by("pk").values_list(*(field.attname for field in fields))
    count = 0
    with archive.open(table_entry(model), "w", force_zip64=True) as entry:
        entry.write(_line([field.column for field in fields]))
        for row in rows.iterator(chunk_size=10 if has_blobs else 2000):
            entry.write(_line(row))
            count += 1
    return count


def _add_files(archive: ZipFile, storage: Storage | None, sizes: dict[str, int]) -> None:
    """A file that was still being written when it was added is added again. The later entry counts."""
    if storage is None:
        return
    for name in _stored_names(storage, ""):
        with suppress(FileNotFoundError):
            if name not in sizes or sizes[name] != storage.size(name):
                sizes[name] = _add_file(archive, storage, name)


def _add_file(archive: ZipFile, storage: Storage, name: str) -> int:
    # A plain ZipInfo stores without compressing, which media already are.
    info = ZipInfo(FILES + name)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")
        with storage.open(name) as file, archive.open(info, "w", force_zip64=True) as entry:
            shutil.copyfileobj(file, entry)
    return info.file_size


def _count_missing_media(models: Sequence[type[Model]], using: str, files: Container[str]) -> int:
    """With PostgreSQL, a wrong home folder still finds every row, but none of the files."""
    paths = {
        medium["path"]
        for model in models
        if model._meta.label_lower == "benchmarks.example" and hasattr(model, "media")
        for media in model._base_manager.using(using).filter(eval_set__ready=True).values_list("media").iterator()
        for medium in media[0]
    }
    return sum(path not in files for path in paths if path)


def _stored_names(storage: Storage, prefix: str) -> Iterator[str]:
    try:
        folders, files = storage.listdir(prefix)
    except FileNotFoundError:
        return
    yield from (prefix + name for name in files)
    for folder in folders:
        yield from _stored_names(storage, f"{prefix}{folder}/")


def _as_text(value: datetime | UUID | bytes | memoryview) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_as_text)


def _line(value: object) -> bytes:
    return f"{_ENCODER.encode(value)}\n".encode()
