"""A failed job can be dismissed, and goes when its work is queued again. Those that were left behind are deleted."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def delete_replaced_failures(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    jobs = apps.get_model("benchmarks", "Job").objects.using(schema_editor.connection.alias)
    later = (
        models.Q(state__in=["queued", "running"])
        | models.Q(finished_at__gt=models.OuterRef("finished_at"))
        | models.Q(finished_at=models.OuterRef("finished_at"), pk__gt=models.OuterRef("pk"))
    )
    jobs.filter(models.Exists(jobs.filter(later, key=models.OuterRef("key"))), state="failed").delete()


class Migration(migrations.Migration):
    dependencies = [("benchmarks", "0010_drop_queue_messages")]

    operations = [
        migrations.AddField(model_name="job", name="dismissed", field=models.BooleanField(default=False)),
        migrations.RunPython(delete_replaced_failures, migrations.RunPython.noop),
    ]
