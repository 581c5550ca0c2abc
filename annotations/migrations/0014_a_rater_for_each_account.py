"""Each account gets a rater with the same id.

So no row of work changes, the ids in an adjudication's `private` stay right, and so do the draws that they seed.
"""

from django.apps.registry import Apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_PREFIX = "imported:"


def make_raters(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    rater = apps.get_model("annotations", "Rater")
    rater.objects.bulk_create(
        (
            rater(pk=pk, kind="imported", name=name.removeprefix(_PREFIX))
            if name.startswith(_PREFIX)
            else rater(pk=pk, kind="person", user_id=pk)
            for pk, name in apps.get_model(settings.AUTH_USER_MODEL).objects.values_list("pk", "username")
        ),
        batch_size=2000,
    )
    for statement in schema_editor.connection.ops.sequence_reset_sql(no_style(), [rater]):
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0013_raters")]

    operations = [migrations.RunPython(make_raters)]
