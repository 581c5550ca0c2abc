from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0027_causes_and_errors"),
    ]

    operations = [
        migrations.AlterField(
            model_name="score",
            name="origin",
            field=models.CharField(
                choices=[
                    ("computed", "Computed"),
                    ("outside", "Outside"),
                    ("people", "People"),
                    ("model", "Model-labelled"),
                ],
                default="computed",
                max_length=10,
            ),
        ),
    ]
