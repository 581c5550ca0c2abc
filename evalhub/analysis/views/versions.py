from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis.selection import Selection
from evalhub.analysis.versions import History, every_version
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from evalhub.presentation.downloads import table_file

_PAGE_SIZE = 100


@require_safe
def versions(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    selection = Selection(request.user, access.get_set(request.user, task, eval_set), request.GET)
    results = every_version(selection)
    # Outside scores arrive without ever having been pending.
    scored = str(results.last_scored)
    if response := polling.unchanged(request, results, scored):
        return response
    history = History(selection, results)
    if file_format := selection.get("format"):
        return table_file(f"{eval_set}-versions", file_format, history.table())
    context = {
        "eval_set": selection.eval_set,
        "selection": selection,
        "awaited": results,
        "progress": polling.progress_token(results, scored),
        "history": history,
        "page": Paginator(history.rows, _PAGE_SIZE).get_page(selection.get("page")),
    }
    return render(request, "analysis/versions.html", context)
