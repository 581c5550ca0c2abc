from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def mark_human_scores(apps: Any, schema_editor: Any) -> None:
    apps.get_model("benchmarks", "Score").objects.filter(metric="human").update(origin="people")


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0020_reference_runs"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="score",
            name="created_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="score",
            name="digest",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="score",
            name="is_whole",
            field=models.BooleanField(default=False, verbose_name="given only for the whole set"),
        ),
        migrations.AddField(
            model_name="score",
            name="note",
            field=models.TextField(blank=True, verbose_name="where it came from"),
        ),
        migrations.AddField(
            model_name="score",
            name="origin",
            field=models.CharField(
                choices=[("computed", "Computed"), ("outside", "Outside"), ("people", "People")],
                default="computed",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="score",
            name="references_digest",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="change",
            name="subject",
            field=models.CharField(
                choices=[("gold", "Gold"), ("scores", "Scores"), ("members", "Members"), ("access", "Access")],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="score",
            name="name",
            field=models.CharField(max_length=220),
        ),
        migrations.CreateModel(
            name="ReplacedScore",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("options", models.JSONField()),
                ("note", models.TextField(blank=True)),
                ("references_digest", models.CharField(blank=True, max_length=64)),
                ("matrix", models.BinaryField()),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replaced_scores",
                        to="benchmarks.change",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="replaced_scores", to="benchmarks.run"
                    ),
                ),
            ],
        ),
        # SQLite reads through a blob to reach the columns after it. Altering the blob's column puts it last again.
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.AlterField("score", "matrix", models.BinaryField(null=True))]
        ),
        migrations.AlterField("score", "matrix", models.BinaryField()),
        migrations.RunPython(mark_human_scores, migrations.RunPython.noop),
    ]
