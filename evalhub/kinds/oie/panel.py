"""The sentence view's labels, gold editor and exports. Its scripts are in static/kinds/oie."""

from collections.abc import Sequence
from typing import Any

from django.urls import reverse

from annotations.labels.panel import labelling_data
from evalhub.analysis.examples import ExampleRow
from evalhub.analysis.extensions import Panel
from evalhub.analysis.selection import Selection
from evalhub.kinds.oie.files.exports import FORMATS, GOLD_FORMATS
from evalhub.kinds.oie.strategies import chosen_strategy


def _load(selection: Selection, rows: Sequence[ExampleRow]) -> dict[str, Any]:
    eval_set = selection.eval_set
    data = {"formats": FORMATS, "gold_formats": GOLD_FORMATS, **labelling_data(selection, rows)}
    if "state" in data:
        set_url = reverse("api-set", args=[eval_set.task.slug, eval_set.slug])
        data["state"] |= {"set_url": set_url, "strategy": chosen_strategy(selection)}
        gold = eval_set.relations.filter(current=True, position__in=[row.position for row in rows])
        data["versions"] = {str(key): version for key, version in gold.values_list("key", "version")}
    return data


_SLOTS = {slot: f"kinds/oie/panel/{slot}.html" for slot in ("controls", "exports", "gold", "item", "column")}
PANEL = Panel(_load, "kinds/oie/panel/page.html", slots=_SLOTS)
