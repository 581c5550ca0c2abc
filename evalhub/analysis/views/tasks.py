from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.analysis import home
from evalhub.analysis.overview import summarise_sets
from evalhub.analysis.wmt_export import can_export
from evalhub.benchmarks import access
from evalhub.importing.watching.queries import troubled_folders


@require_safe
def task_list(request: HttpRequest) -> HttpResponse:
    tasks = list(access.tasks_for(request.user))
    demos = home.demos_among(tasks)
    context = {
        "summaries": summarise_sets(request.user, [task for task in tasks if task not in demos]).items(),
        "demos": demos.items(),
        "may_bring_data": home.may_bring_data(request.user, tasks, demos),
        "site_address": request.build_absolute_uri("/").rstrip("/"),
        "troubled_folders": troubled_folders(request.user),
    }
    return render(request, "analysis/tasks/list.html", context)


@require_safe
def task_page(request: HttpRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task)
    sets = summarise_sets(request.user, [found])[found]
    context = {"task": found, "sets": sets, "can_export": can_export(found, request.user)}
    return render(request, "analysis/tasks/task.html", context)
