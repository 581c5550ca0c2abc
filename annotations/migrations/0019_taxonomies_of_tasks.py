import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0018_model_ratings"),
        ("benchmarks", "0029_history_of_taxonomies"),
    ]

    operations = [
        migrations.AddField(
            model_name="errorclass",
            name="retired",
            field=models.BooleanField(
                default=False, help_text="No longer offered, like all below it. Its labels stay."
            ),
        ),
        migrations.AddField(
            model_name="taxonomy",
            name="original",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="copies",
                to="annotations.taxonomy",
            ),
        ),
        migrations.AddField(
            model_name="taxonomy",
            name="task",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="taxonomies",
                to="benchmarks.task",
            ),
        ),
        migrations.AlterField(
            model_name="annotationsession",
            name="taxonomy",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="sessions", to="annotations.taxonomy"
            ),
        ),
        migrations.AddConstraint(
            model_name="taxonomy",
            constraint=models.UniqueConstraint(fields=("task", "original"), name="one_copy_per_task"),
        ),
    ]
