"""Labels in a task's history. It names no system and no class, since its reader may be rating blind."""

from typing import Any

from django.db.models import F, QuerySet

from annotations.models import LabelRevision
from annotations.models.raters import full_name
from evalhub.benchmarks.history import Entry, Log
from evalhub.benchmarks.models import Task


def _revisions(task: Task) -> QuerySet[LabelRevision, Any]:
    sets = task.sets.filter(ready=True)
    revisions = LabelRevision.objects.filter(label__assignment__session__eval_set__in=sets).order_by("-pk")
    return revisions.values(
        "created_at",
        "action",
        by=full_name("author__"),
        key=F("label__key"),
        owner=full_name("label__assignment__rater__"),
        position=F("label__assignment__position"),
        set=F("label__assignment__session__eval_set__name"),
    )


def _entry(row: dict[str, Any]) -> Entry:
    whose = "" if row["owner"] == row["by"] else f" of {row['owner']}"
    text = f"{row['action'].capitalize()} the label {str(row['key'])[:8]}{whose}"
    return Entry(row["created_at"], row["by"], f"{text} on example {row['position'] + 1:,} of {row['set']}")


LOG = Log("labels", _revisions, _entry)
