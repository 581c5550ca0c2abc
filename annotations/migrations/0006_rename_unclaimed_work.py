import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """Only the model's name changes. Its table keeps its name, its indexes and its rows."""

    dependencies = [("annotations", "0005_ranking_taxonomy")]

    operations = [
        migrations.AlterModelTable(name="ticket", table="annotations_ticket"),
        migrations.RenameModel(old_name="Ticket", new_name="UnclaimedWork"),
        migrations.AlterField(
            model_name="unclaimedwork",
            name="session",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="unclaimed_work",
                to="annotations.annotationsession",
            ),
        ),
    ]
