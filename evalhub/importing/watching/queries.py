from django.db.models import QuerySet

from evalhub.accounts.models import Visitor
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.benchmarks.models import WatchedFolder


def troubled_folders(user: Visitor) -> QuerySet[WatchedFolder]:
    """Those with files that could not be stored. One that has no set yet is for administrators alone."""
    folders = WatchedFolder.objects.exclude(problems=[])
    if not user.is_superuser:
        folders = folders.filter(sets__task__in=access.tasks_for(user, Right.MANAGE)).distinct()
    return folders
