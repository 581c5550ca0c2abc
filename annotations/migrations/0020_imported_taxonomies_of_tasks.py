from typing import Any

from django.db import migrations


def give_to_their_tasks(apps: Any, schema_editor: Any) -> None:
    """One that was made for a file is named after its set. It stays shared if another task has come to use it."""
    taxonomies = apps.get_model("annotations", "Taxonomy").objects
    for taxonomy in taxonomies.filter(slug__regex=r"^imported-[0-9a-f]{8}$"):
        tasks = set(taxonomy.sessions.values_list("eval_set__task", flat=True))
        if len(tasks) == 1:
            taxonomies.filter(pk=taxonomy.pk).update(task=tasks.pop())


class Migration(migrations.Migration):
    dependencies = [("annotations", "0019_taxonomies_of_tasks")]
    operations = [migrations.RunPython(give_to_their_tasks, migrations.RunPython.noop)]
