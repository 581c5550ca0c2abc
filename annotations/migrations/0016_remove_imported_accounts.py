"""The accounts of imported raters hold no work now.

A role that one was given ends, and its task's history says so. One that anything else still names, such as a system
that it owns or an entry in the admin's log, stays as an account that cannot sign in.
"""

from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Exists, OuterRef


def remove_accounts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    user, rater = apps.get_model(settings.AUTH_USER_MODEL), apps.get_model("annotations", "Rater")
    membership, change = apps.get_model("benchmarks", "Membership"), apps.get_model("benchmarks", "Change")
    accounts = user.objects.filter(pk__in=rater.objects.filter(kind="imported").values("pk"))
    for relation in user._meta.get_fields(include_hidden=True):
        if (relation.one_to_many or relation.one_to_one) and relation.related_model is not membership:
            naming = relation.related_model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
            accounts = accounts.exclude(Exists(naming))
    change.objects.bulk_create(
        change(task_id=task, subject="members", text=f"Deleted the account {name}, with its role of {role}")
        for task, name, role in membership.objects.filter(user__in=accounts).values_list(
            "task", "user__username", "role"
        )
    )
    accounts.delete()


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0015_work_belongs_to_raters"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("benchmarks", "0026_resent_version"),
    ]

    operations = [migrations.RunPython(remove_accounts)]
