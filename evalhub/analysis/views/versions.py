from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis.selection import Selection
from evalhub.analysis.versions import History
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from evalhub.presentation.downloads import table_file


@require_safe
def versions(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    selection = Selection(request.user, access.get_set(request.user, task, eval_set), request.GET)
    history = History(selection)
    if response := polling.unchanged(request, history.results):
        return response
    if file_format := selection.get("format"):
        return table_file(f"{eval_set}-versions", file_format, history.table())
    context = {
        "eval_set": selection.eval_set,
        "selection": selection,
        "awaited": history.results,
        "progress": polling.progress_token(history.results),
        "history": history,
    }
    return render(request, "analysis/versions.html", context)
