from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0024_reasons"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="notes",
            field=models.JSONField(default=dict, editable=False),
        ),
    ]
