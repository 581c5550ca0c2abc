from typing import Any

from django.core.paginator import Paginator
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, history
from evalhub.benchmarks.models import ReplacedGold, ReplacedScore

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
    changes = [row.pk for row in page] if subject == history.Subject.GOLD else []
    restorable = ReplacedGold.objects.filter(change__in=changes, eval_set__archived=False)
    replaced: dict[int, Any] = {each["change"]: each for each in restorable.values("pk", "change", "eval_set__slug")}
    if subject == history.Subject.SCORES:
        kept = ReplacedScore.objects.filter(change__in=[row.pk for row in page], run__eval_set__archived=False)
        replaced = {each["change"]: each for each in kept.values("change", slug=F("run__eval_set__slug")).distinct()}
    entries = [(log.entry(row), replaced.get(row.pk) if replaced else None) for row in page]
    return render(request, "analysis/tasks/history.html", {**context, "entries": entries, "restorable": bool(replaced)})
