from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis.selection import Selection
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from evalhub.kinds.interactive.adaptation import Adaptation
from evalhub.kinds.interactive.filters import LABELS
from scoring.interactive.report import PERIODS
from scoring.natural_order import in_natural_order


@require_safe
def adaptation(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    selection = Selection(
        request.user, access.get_set(request.user, task, eval_set), request.GET, Adaptation.ALL_SYSTEMS
    )
    if response := polling.unchanged(request, selection.results):
        return response
    report = Adaptation(selection)
    if file_format := selection.get("format"):
        return report.file(file_format)
    pickers = [
        (name, label, selection.get(name), in_natural_order({*values, *selection.getlist(name)}))
        for name, label in LABELS.items()
        if not name.endswith("_date") and (len(values := report.index.values(name)) > 1 or selection.get(name))
    ]
    context = {
        "eval_set": selection.eval_set,
        "selection": selection,
        "progress": polling.progress_token(selection.results),
        "report": report,
        "pickers": pickers,
        "periods": PERIODS,
        "own_controls": list(LABELS),
    }
    return render(request, "kinds/interactive/adaptation.html", context)
