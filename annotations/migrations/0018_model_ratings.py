from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0017_models_that_suggest"),
    ]

    operations = [
        migrations.AlterField(
            model_name="assignment",
            name="purpose",
            field=models.CharField(
                choices=[
                    ("rating", "Rating"),
                    ("adjudication", "Adjudication"),
                    ("check", "Attention check"),
                    ("model", "Model-labelled rating"),
                ],
                default="rating",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="errorlabel",
            name="origin",
            field=models.CharField(
                choices=[
                    ("person", "Person"),
                    ("suggestion", "Confirmed suggestion"),
                    ("import", "Import"),
                    ("model", "Model-labelled"),
                ],
                default="person",
                max_length=10,
            ),
        ),
    ]
