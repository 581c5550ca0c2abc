from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis.selection import Selection
from evalhub.analysis.views import polling
from evalhub.benchmarks import access
from evalhub.kinds.oie.dashboard.dashboards import Dashboard, TaskDashboard
from evalhub.kinds.oie.dashboard.error_report import CLASS_SOURCES
from evalhub.kinds.oie.dashboard.scores import MEASURES


@require_safe
def set_dashboard(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    selection = Selection(request.user, access.get_set(request.user, task, eval_set), request.GET)
    if response := polling.unchanged(request, selection.results):
        return response
    dashboard = Dashboard(selection)
    if file_format := selection.get("format"):
        return dashboard.file(file_format)
    context = {
        "eval_set": selection.eval_set,
        "selection": selection,
        "progress": polling.progress_token(selection.results),
        "dashboard": dashboard,
        "measure_choices": MEASURES,
        "sources": [name for name, source in CLASS_SOURCES.items() if source.right in selection.rights],
    }
    return render(request, "kinds/oie/dashboard.html", context)


@require_safe
def task_dashboard(request: HttpRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    dashboard = TaskDashboard(request.user, found, request.GET.get("measure", ""))
    if request.headers.get("X-Progress") == str(dashboard.pending):
        return HttpResponse(status=204)
    if file_format := request.GET.get("format"):
        return dashboard.file(file_format)
    context = {"task": found, "dashboard": dashboard, "measure_choices": MEASURES}
    return render(request, "kinds/oie/task_dashboard.html", context)
