"""Labels on the examples page. The page gets them as JSON, and static/js/labels draws them."""

from collections.abc import Sequence
from typing import Any

from django.urls import reverse

from annotations.labels.filters import labels_of, labels_on_earlier_versions, labels_on_other_systems
from annotations.labels.queries import label_rows
from annotations.taxonomies.queries import taxonomy_trees_of
from evalhub.accounts.roles import Right
from evalhub.analysis.examples import ExampleRow
from evalhub.analysis.extensions import Panel
from evalhub.analysis.selection import Selection


def labelling_data(selection: Selection, rows: Sequence[ExampleRow]) -> dict[str, Any]:
    """Its `state` is what the script reads. It is empty for a visitor who may not label."""
    if Right.LABEL not in selection.rights:
        return {}
    eval_set, runs = selection.eval_set, selection.results.runs.values()
    labels = labels_of(selection).filter(prediction__position__in=[row.position for row in rows]).order_by("pk")
    state = {
        "url": reverse("api-labels", args=[eval_set.task.slug, eval_set.slug]),
        "user": selection.user.get_username(),
        "manager": Right.MANAGE in selection.rights,
        "taxonomies": [tree.to_json() for tree in taxonomy_trees_of(eval_set).values()],
        "runs": {run.pk: {"system": run.system.name, "run_version": run.version} for run in runs},
        "labels": list(label_rows(labels, prediction="prediction_id", standing="assignment__session__standing")),
    }
    elsewhere = labels_on_other_systems(selection, [row.position for row in rows])
    return {"state": state, "earlier": labels_on_earlier_versions(selection), "elsewhere": elsewhere}


PANEL = Panel(labelling_data, "annotations/labels/panel.html", "annotations/labels/output_labels.html")
