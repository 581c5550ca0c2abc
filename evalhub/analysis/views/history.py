from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, history

_PAGE_SIZE = 50


@require_safe
def task_history(request: HttpRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task, Right.MANAGE)
    subject = request.GET.get("subject") or history.Subject.GOLD
    logs = history.logs()
    if subject not in logs:
        raise Http404("There is no such history.")
    log = logs[subject]
    page = Paginator(log.rows(found), _PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"task": found, "subject": subject, "subjects": list(logs), "page": page}
    return render(request, "analysis/tasks/history.html", {**context, "entries": [log.entry(row) for row in page]})
