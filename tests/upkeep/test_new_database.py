import json

import pytest

from tests.fixtures.server import Installation

pytestmark = pytest.mark.database(exhaustive=True)

# Names of constraints, the order of columns, times and the numbers of Django's own rows may differ.
DESCRIBE = """
import json
from django.contrib.auth.models import Permission
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

look, found = connection.introspection, {}
with connection.cursor() as cursor:
    for table in look.table_names():
        columns = look.get_table_description(cursor, table)
        rules = look.get_constraints(cursor, table).values()
        names = sorted(column.name for column in columns if not column.name.endswith("_at"))
        cursor.execute(f"SELECT {', '.join(map(connection.ops.quote_name, names))} FROM {table}")
        rows = cursor.fetchall()
        is_numbered_freely = table in ("django_migrations", "django_content_type", "auth_permission")
        found[table] = {
            "columns": sorted(str((each.name, each.type_code, each.null_ok, each.default)) for each in columns),
            "constraints": sorted(json.dumps(rule, sort_keys=True) for rule in rules),
            "rows": len(rows) if is_numbered_freely else sorted(map(str, rows)),
        }
    if connection.vendor == "sqlite":
        found["shrinks"] = cursor.execute("PRAGMA auto_vacuum").fetchone()
found["migrations"] = sorted(MigrationRecorder(connection).applied_migrations())
found["permissions"] = sorted(permission.natural_key() for permission in Permission.objects.all())
print(json.dumps(found))
"""
MIGRATE = "from django.core.management import call_command; call_command('migrate', verbosity=0, skip_checks=True)"

INTERRUPT = """
from unittest import mock
from evalhub.upkeep import new_database, upgrading

with mock.patch.object(new_database, "emit_post_migrate_signal", side_effect=KeyboardInterrupt):
    try:
        upgrading.upgrade()
    except KeyboardInterrupt:
        print(new_database.is_empty())
"""


def test_a_new_database_is_what_the_migrations_make(new_installation, tmp_path):
    """If a new migration adds rows to an empty database, list it in `new_database`."""
    at_once = Installation(tmp_path / "at-once").shell(DESCRIBE)
    assert json.loads(at_once) == json.loads(new_installation.shell(MIGRATE + DESCRIBE))


def test_an_interrupted_first_command_leaves_no_table(new_installation):
    assert new_installation.shell(INTERRUPT).split() == ["True"]
