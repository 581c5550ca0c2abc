"""SQLite copies a table for each change to it, so a column is renamed and pointed at raters in one step."""

from collections.abc import Callable

from django.conf import settings
from django.db import migrations, models

RATER = "annotations.rater"


def _repoint(
    model: str, old: str, on_delete: Callable[..., None], related_name: str, unique: models.UniqueConstraint
) -> list[migrations.operations.base.Operation]:
    """The database's constraint follows its column, so only Django's record of it needs the new name."""
    as_stored = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete, related_name=related_name, db_column=f"{old}_id")
    renaming = [
        migrations.RemoveConstraint(model, unique.name),
        migrations.RenameField(model, old, "rater"),
        migrations.AlterField(model, "rater", as_stored),
        migrations.AddConstraint(model, unique),
    ]
    return [
        migrations.SeparateDatabaseAndState(state_operations=renaming),
        migrations.AlterField(model, "rater", models.ForeignKey(RATER, on_delete, related_name=related_name)),
    ]


class Migration(migrations.Migration):
    dependencies = [("annotations", "0014_a_rater_for_each_account")]

    operations = [
        migrations.RemoveIndex("assignment", "annotations_session_6779a2_idx"),
        migrations.RemoveIndex("assignment", "pages_of_a_rater"),
        *_repoint(
            "assignment",
            "annotator",
            models.PROTECT,
            "assignments",
            models.UniqueConstraint(fields=("session", "item", "purpose", "rater"), name="each_item_once_a_person"),
        ),
        migrations.AddIndex(
            "assignment", models.Index(fields=["session", "rater", "state", "order"], name="queue_of_a_rater")
        ),
        migrations.AddIndex(
            "assignment",
            models.Index(
                fields=["session", "rater", "page"], condition=models.Q(page__isnull=False), name="pages_of_a_rater"
            ),
        ),
        *_repoint(
            "participant",
            "user",
            models.CASCADE,
            "participations",
            models.UniqueConstraint(fields=("session", "rater"), name="each_participant_once"),
        ),
        migrations.AlterField(
            "labelrevision", "author", models.ForeignKey(RATER, models.PROTECT, related_name="label_revisions")
        ),
        migrations.AlterField(
            "unclaimedwork",
            "holder",
            models.ForeignKey(RATER, models.SET_NULL, blank=True, null=True, related_name="+"),
        ),
    ]
