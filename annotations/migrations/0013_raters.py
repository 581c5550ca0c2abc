from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0012_whole_documents"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Rater",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("person", "Person"), ("imported", "Imported"), ("model", "Model")], max_length=10
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "user",
                    models.OneToOneField(
                        settings.AUTH_USER_MODEL, models.CASCADE, blank=True, null=True, related_name="rater"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(kind="person", user__isnull=False, name="")
                        | models.Q(kind__in=["imported", "model"], user__isnull=True),
                        name="only_people_have_accounts",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(user=None), fields=("name", "kind"), name="one_rater_per_name"
                    ),
                ],
            },
        ),
    ]
