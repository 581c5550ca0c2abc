from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0023_aligned_runs"),
        ("benchmarks", "0023_reasons"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="notes",
            field=models.JSONField(default=dict, editable=False),
        ),
    ]
