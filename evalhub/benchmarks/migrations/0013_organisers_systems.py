"""Systems that were made by a manager lose their owner, and those that a manager withdrew are marked.

Neither fact was stored, so both are read from the task's history. No system becomes visible to anyone new.
"""

from datetime import datetime
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def switched(system: Any) -> list[tuple[str, bool]]:
    """Who published or withdrew it, oldest first."""
    texts = {
        f"Published the system {system.name}": True,
        f"Withdrew the system {system.name}": False,
        f"Set “Published” to on for the system {system.name}": True,
        f"Set “Published” to off for the system {system.name}": False,
    }
    return [(each.author, texts[each.text]) for each in system.task.changes.filter(text__in=texts).order_by("pk")]


def held(task: Any, user: Any, role: str, moment: datetime) -> bool:
    given, taken = f"Gave {user.username} the role {role}", f"Took the role {role} from {user.username}"
    later = task.changes.filter(text__in=[given, taken], created_at__gt=moment).order_by("pk").first()
    return later.text == taken if later else task.memberships.filter(user=user, role=role).exists()


def made_by_organiser(system: Any) -> bool:
    task, user, first = system.task, system.owner, system.runs.order_by("pk").first()
    switches = switched(system)
    began_private = switches[0][1] if switches else not system.published
    # A manager's system begins as published. A first run by someone else means that the admin named this owner.
    if began_private or first is None or first.created_by_id != user.pk:
        return False
    if user.is_superuser or held(task, user, "manager", first.created_at):
        return True
    if held(task, user, "submitter", first.created_at):
        return False
    # With neither role, they were an administrator, unless the task took systems from anyone.
    was_open = task.open_submissions or task.changes.filter(text__startswith="Set “Open to submissions”").exists()
    has_managed = task.changes.filter(subject="gold", author=user.username) or task.jobs.filter(created_by=user)
    return not was_open or bool(has_managed)


def sort_systems(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    systems: Any = apps.get_model("benchmarks", "System").objects.using(schema_editor.connection.alias)
    for system in systems.filter(owner__isnull=False).select_related("task", "owner"):
        for author, published in switched(system)[-1:]:
            system.withdrawn = not system.published and not published and author != system.owner.username
        if made_by_organiser(system):
            system.owner = None
        system.save(update_fields=["owner", "withdrawn"])


class Migration(migrations.Migration):
    dependencies = [("benchmarks", "0012_publishing_per_set")]

    operations = [migrations.RunPython(sort_systems, migrations.RunPython.noop)]
