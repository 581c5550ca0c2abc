from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis.selection import Selection
from evalhub.analysis.views import polling
from evalhub.analysis.word_errors.confusions import DEFAULT_LIMIT, LIMITS, Confusions
from evalhub.benchmarks import access
from evalhub.presentation.downloads import table_file
from evalhub.scores.aligned_runs import aligning_metric


@require_safe
def confusions(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    selection = Selection(request.user, access.get_set(request.user, task, eval_set), request.GET)
    context = {"eval_set": selection.eval_set, "selection": selection}
    file_format = selection.get("format")
    if not file_format and not aligning_metric(selection.eval_set):
        return render(request, "analysis/word_errors/none.html", context)
    page = Confusions(selection)
    if response := polling.unchanged(request, selection.results, page.stored.progress):
        return response
    if file_format:
        page.stored.require_all()
        return table_file(f"{selection.eval_set.slug}-confusions", file_format, page.table())
    context |= {
        "confusions": page,
        "progress": polling.progress_token(selection.results, page.stored.progress),
        "limits": [(limit, limit == DEFAULT_LIMIT) for limit in sorted({*LIMITS, page.limit})],
    }
    return render(request, "analysis/word_errors/confusions.html", context)
