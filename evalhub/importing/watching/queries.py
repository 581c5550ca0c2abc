from django.db.models import QuerySet

from evalhub.accounts.models import Visitor
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.benchmarks.models import WatchedFolder


def troubled_folders(user: Visitor) -> QuerySet[WatchedFolder]:
    """The folders with files that are not stored. Only administrators see one that has no set yet."""
    folders = WatchedFolder.objects.exclude(problems=[], waiting_gold=None).prefetch_related("waiting_gold__eval_set")
    if not user.is_superuser:
        folders = folders.filter(sets__task__in=access.tasks_for(user, Right.MANAGE)).distinct()
    return folders
