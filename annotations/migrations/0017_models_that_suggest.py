from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0016_remove_imported_accounts"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotationsession",
            name="suggested_by",
            field=models.JSONField(blank=True, default=list, editable=False),
        ),
    ]
