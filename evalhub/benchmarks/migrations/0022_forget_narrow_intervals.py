"""Stored intervals were not widened, and some were by group. Where one is missing, it is computed from the matrix."""

from typing import Any

from django.db import migrations


def forget_intervals(apps: Any, schema_editor: Any) -> None:
    apps.get_model("benchmarks", "Score").objects.update(low=None, high=None)


class Migration(migrations.Migration):
    dependencies = [("benchmarks", "0021_outside_scores")]

    operations = [migrations.RunPython(forget_intervals, migrations.RunPython.noop)]
