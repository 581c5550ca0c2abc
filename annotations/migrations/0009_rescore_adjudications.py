"""The adjudications of a lead who is excluded as a rater count now, so stored scores without them are queued again.

The `Job` row is enough: a supervisor sends a message for each queued job that has none.
"""

import hashlib
import json

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

ACTION = "human_scores"


def queue_scores(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    by_excluded = apps.get_model("annotations", "Assignment").objects.filter(
        purpose="adjudication",
        state="submitted",
        session__participants__excluded=True,
        session__participants__user=models.F("annotator"),
    )
    sessions = apps.get_model("annotations", "AnnotationSession").objects.filter(pk__in=by_excluded.values("session"))
    unfinished = apps.get_model("benchmarks", "Job").objects.filter(state__in=["queued", "running"])
    for pk, name, eval_set, task in sessions.values_list("pk", "name", "eval_set", "eval_set__task"):
        job = {"action": ACTION, "title": f"Scores of {name}", "params": {"session": pk}}
        key = hashlib.sha256(json.dumps([ACTION, pk]).encode()).hexdigest()
        unfinished.get_or_create(key=key, defaults={**job, "task_id": task, "eval_set_id": eval_set})


class Migration(migrations.Migration):
    dependencies = [("annotations", "0008_participant_left_at"), ("benchmarks", "0011_clear_failed_jobs")]

    operations = [migrations.RunPython(queue_scores, migrations.RunPython.noop)]
