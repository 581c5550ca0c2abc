from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis.across import AcrossSets
from evalhub.benchmarks import access


@require_safe
def task_scores(request: HttpRequest, task: str) -> HttpResponse:
    across = AcrossSets(request.user, access.get_task(request.user, task), request.GET)
    if request.headers.get("X-Progress") == str(across.pending):
        return HttpResponse(status=204)
    if file_format := request.GET.get("format"):
        return across.file(file_format)
    return render(request, "analysis/tasks/scores.html", {"task": across.task, "across": across})
