import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0022_forget_narrow_intervals"),
    ]

    operations = [
        migrations.CreateModel(
            name="AlignedRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("basis", models.CharField(max_length=64)),
                ("stamp", models.UUIDField(default=uuid.uuid4)),
                ("errors", models.BinaryField()),
                ("words", models.BinaryField()),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="benchmarks.run"
                    ),
                ),
            ],
        ),
    ]
