import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0029_history_of_taxonomies"),
    ]

    operations = [
        migrations.CreateModel(
            name="PreparedView",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("basis", models.CharField(max_length=64)),
                ("packed", models.BinaryField()),
                (
                    "eval_set",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="prepared_views",
                        to="benchmarks.evalset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("eval_set", "basis"), name="one_prepared_view_per_basis")
                ],
            },
        ),
    ]
