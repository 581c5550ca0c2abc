from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0026_resent_version"),
    ]

    operations = [
        migrations.AddField(
            model_name="reason",
            name="errors",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="reason",
            name="is_cause",
            field=models.BooleanField(db_default=False),
        ),
    ]
