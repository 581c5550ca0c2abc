import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def drop_old_permissions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Django adds permissions under the new name. The admin has no page for this model, so none was ever of use."""
    permissions = apps.get_model("auth", "Permission").objects.using(schema_editor.connection.alias)
    permissions.filter(content_type__app_label="annotations", codename__endswith="_ticket").delete()


class Migration(migrations.Migration):
    """Only the model's name changes. Its table keeps its name, its indexes and its rows."""

    dependencies = [("annotations", "0005_ranking_taxonomy")]

    operations = [
        migrations.AlterModelTable(name="ticket", table="annotations_ticket"),
        migrations.RenameModel(old_name="Ticket", new_name="UnclaimedWork"),
        migrations.AlterField(
            model_name="unclaimedwork",
            name="session",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="unclaimed_work",
                to="annotations.annotationsession",
            ),
        ),
        migrations.RunPython(drop_old_permissions, migrations.RunPython.noop),
    ]
