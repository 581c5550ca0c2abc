from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="consent",
            name="newest_run",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="consent",
            name="retries_failures",
            field=models.BooleanField(default=False),
        ),
    ]
