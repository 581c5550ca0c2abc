from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0028_model_labelled_scores"),
    ]

    operations = [
        migrations.AlterField(
            model_name="change",
            name="subject",
            field=models.CharField(
                choices=[
                    ("gold", "Gold"),
                    ("scores", "Scores"),
                    ("members", "Members"),
                    ("access", "Access"),
                    ("taxonomy", "Taxonomy"),
                ],
                max_length=10,
            ),
        ),
    ]
