from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0025_run_notes"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="resent_version",
            field=models.PositiveIntegerField(editable=False, null=True),
        ),
    ]
