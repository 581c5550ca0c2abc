"""A queue message names the function that runs it, and that function has moved from `evalhub.benchmarks.jobs`.

Nothing is lost: the `Job` row is the truth, and a supervisor sends a new message for each queued job that has none.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

# Not its model: a dependency on django_q would bring that app's tables into every backup.
QUEUE_TABLE = "django_q_ormq"


def drop_messages(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if QUEUE_TABLE in schema_editor.connection.introspection.table_names():
        schema_editor.execute(f"DELETE FROM {QUEUE_TABLE}")


class Migration(migrations.Migration):
    dependencies = [("benchmarks", "0009_shard_manager")]

    operations = [migrations.RunPython(drop_messages, drop_messages)]
