"""The sentence view's labels, gold editor and exports. The server draws; static/js/oie sends changes."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.urls import reverse

from annotations.labels.filters import labels_on_earlier_versions
from annotations.labels.queries import label_rows
from annotations.taxonomies.queries import taxonomy_trees_of
from evalhub.accounts.roles import Right
from evalhub.analysis.examples import ExampleRow
from evalhub.analysis.extensions import Panel
from evalhub.analysis.selection import Selection
from evalhub.kinds.oie.files.exports import FORMATS, GOLD_FORMATS
from evalhub.kinds.oie.labels import line_id, part_name, tuple_labels
from evalhub.kinds.oie.strategies import chosen_strategy


def _load(selection: Selection, rows: Sequence[ExampleRow]) -> dict[str, Any]:
    if Right.LABEL not in selection.rights:
        return {"formats": FORMATS, "gold_formats": GOLD_FORMATS}
    eval_set, user = selection.eval_set, selection.user.get_username()
    runs, positions = selection.results.runs, [row.position for row in rows]
    taxonomies = [tree.to_json() for tree in taxonomy_trees_of(eval_set).values()]
    classes = {(each["slug"], one["slug"]): one for each in taxonomies for one in each["classes"]}
    labels = tuple_labels(selection, runs.values()).filter(prediction__position__in=positions).order_by("pk")
    by_line, on_relations, changeable = defaultdict(list), defaultdict(list), []
    for row in label_rows(labels, prediction="prediction_id", standing="assignment__session__standing"):
        row |= {"line": line_id(row), "part": part_name(row["part_index"]), "own": row["annotator"] == user}
        if may_change := row["standing"] and (row["own"] or Right.MANAGE in selection.rights):
            changeable.append(row)
        drawn = {**row, "may_change": may_change, "chips": [classes[row["taxonomy"], slug] for slug in row["classes"]]}
        by_line[row["line"]].append(drawn)
        if row["relation_key"]:
            on_relations[row["prediction"]].append(drawn)
    state = {
        "url": reverse("api-set", args=[eval_set.task.slug, eval_set.slug]),
        "manager": Right.MANAGE in selection.rights,
        "strategy": chosen_strategy(selection),
        "taxonomy": taxonomies[0],
        "runs": {name: {"system": run.system.name, "run_version": run.version} for name, run in runs.items()},
        "labels": changeable,
    }
    gold = eval_set.relations.filter(current=True, position__in=positions)
    return {
        "formats": FORMATS,
        "gold_formats": GOLD_FORMATS,
        "versions": {str(key): version for key, version in gold.values_list("key", "version")},
        "state": state,
        "by_line": dict(by_line),
        "on_relations": dict(on_relations),
        "earlier": labels_on_earlier_versions(selection),
    }


_SLOTS = {slot: f"kinds/oie/panel/{slot}.html" for slot in ("controls", "exports", "gold", "item", "column")}
PANEL = Panel(_load, "kinds/oie/panel/page.html", slots=_SLOTS)
