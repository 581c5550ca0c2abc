"""Gives an empty database today's tables at once. Replaying every migration would take ten times as long.

The migrations remain the truth: `tests/upkeep/test_new_database.py` checks that both ways give the same.
"""

from importlib import import_module

from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from scoring.plugins.kind_packages import outside_kind_packages

# It cannot run inside a transaction.
_BEFORE_TABLES = "evalhub.benchmarks.migrations.0016_let_sqlite_shrink"
# The migrations that add rows to an empty database. All others with code only change rows that are there.
_FIRST_ROWS = ("annotations.migrations.0002_builtin_taxonomies", "annotations.migrations.0005_ranking_taxonomy")


def is_empty() -> bool:
    return not connection.introspection.table_names()


def create_tables(loader: MigrationLoader) -> None:
    """All or, if it is killed, none. A kind from outside is left to its own migrations, which may do anything."""
    outside = outside_kind_packages()
    own = [
        app
        for app in apps.get_app_configs()
        if app.label in loader.migrated_apps and not any(f"{each}.".startswith(f"{app.name}.") for each in outside)
    ]
    labels = {app.label for app in own}
    steps = (step for leaf in loader.graph.leaf_nodes() for step in loader.graph.forwards_plan(leaf))
    done = [each for step in steps for each in (*loader.graph.nodes[step].replaces, step) if step[0] in labels]
    _run_code_of(_BEFORE_TABLES, connection.schema_editor())
    with connection.schema_editor() as editor:
        for model in (model for app in own for model in app.get_models()):
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        record = MigrationRecorder.Migration
        editor.create_model(record)
        record.objects.bulk_create(record(app=app, name=name) for app, name in dict.fromkeys(done))
        # PostgreSQL cannot alter a table that has new rows, so the constraints come first.
        while editor.deferred_sql:
            editor.execute(editor.deferred_sql.pop(0), None)
        for name in _FIRST_ROWS:
            _run_code_of(name, editor)
        # This adds the content types and the permissions.
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias, apps=apps)


def _run_code_of(migration: str, editor: object) -> None:
    for operation in import_module(migration).Migration.operations:
        operation.code(apps, editor)
