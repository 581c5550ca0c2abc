from typing import Any

from django.db import migrations


def note_settings(apps: Any, schema_editor: Any) -> None:
    """Stored settings count as imported, so that a later edit by a manager outlasts the same files."""
    sets = apps.get_model("benchmarks", "EvalSet").objects.using(schema_editor.connection.alias)
    for own in list(sets.values("pk", "source_lang", "lang", "tokenize", "options")):
        stated = {name: [own[name]] for name in ("source_lang", "lang", "tokenize") if own[name]}
        for metric, options in own["options"].items():
            stated |= {f"{metric}.{name}": [value] for name, value in options.items()}
        sets.filter(pk=own["pk"]).update(imported_settings=stated)


class Migration(migrations.Migration):
    dependencies = [("benchmarks", "0014_imports_take_nothing_away")]

    operations = [migrations.RunPython(note_settings, migrations.RunPython.noop)]
