from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0019_keep_old_defaults"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="reference",
            field=models.CharField(blank=True, editable=False, max_length=200),
        ),
    ]
