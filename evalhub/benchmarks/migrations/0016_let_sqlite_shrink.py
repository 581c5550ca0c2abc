from contextlib import suppress
from typing import Any

from django.db import OperationalError, migrations


def let_shrink(apps: Any, schema_editor: Any) -> None:
    """Without room to rewrite the file, the database works as before: it reuses its free pages, but keeps them."""
    if schema_editor.connection.vendor == "sqlite":
        with schema_editor.connection.cursor() as cursor, suppress(OperationalError):
            cursor.execute("PRAGMA auto_vacuum = INCREMENTAL")
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("benchmarks", "0015_note_imported_settings")]

    operations = [migrations.RunPython(let_shrink, migrations.RunPython.noop)]
