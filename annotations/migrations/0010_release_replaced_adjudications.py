"""An item has one submitted adjudication from now on. Those that a later one replaced are kept as released."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Exists, OuterRef, Q


def release_replaced(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    settled = apps.get_model("annotations", "Assignment").objects.filter(purpose="adjudication", state="submitted")
    at = OuterRef("submitted_at")
    is_later = Q(submitted_at__gt=at) | Q(submitted_at=at, pk__gt=OuterRef("pk"))
    later = settled.filter(is_later, session=OuterRef("session"), item=OuterRef("item"))
    settled.filter(Exists(later)).update(state="released")


class Migration(migrations.Migration):
    dependencies = [("annotations", "0009_rescore_adjudications")]

    operations = [migrations.RunPython(release_replaced, migrations.RunPython.noop)]
