import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0023_aligned_runs"),
    ]

    operations = [
        migrations.AddField(
            model_name="replacedscore",
            name="reasons",
            field=models.JSONField(default=list),
        ),
        migrations.CreateModel(
            name="Reason",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("folded", models.TextField()),
                (
                    "score",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reasons",
                        to="benchmarks.score",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("score", "position"), name="one_reason_per_position")],
            },
        ),
    ]
