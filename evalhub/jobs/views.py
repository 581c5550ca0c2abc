from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Case, Count, Value, When
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from evalhub.accounts.http import SignedInRequest
from evalhub.benchmarks import access
from evalhub.benchmarks.models import Job
from evalhub.jobs import health, queue

_PAGE_SIZE = 50
_STANDINGS = {
    "queued": "is already waiting for a worker",
    "running": "is already running",
    "done": "is done",
    "failed": "has already ended without a result",
    "dismissed": "was already dismissed",
}


@login_required
@require_safe
def job_list(request: SignedInRequest) -> HttpResponse:
    jobs = access.jobs_for(request.user)
    listed = jobs.annotate(listed_as=Case(When(dismissed=True, then=Value("dismissed")), default="state"))
    counts = dict(listed.values_list("listed_as").annotate(Count("pk")))
    state = request.GET.get("state", "")
    state = state if state in _STANDINGS else ""
    listed = listed.filter(listed_as=state) if state else listed.filter(dismissed=False)
    listed = listed.select_related("task", "eval_set").defer("eval_set__report").order_by("-created_at", "-pk")
    context = {
        "page": Paginator(listed, _PAGE_SIZE).get_page(request.GET.get("page")),
        "state": state,
        "states": [(value, counts.get(value, 0)) for value in _STANDINGS],
        "busy": Job.State.QUEUED in counts or Job.State.RUNNING in counts,
        "unserved": health.unserved_queues(jobs),
        "workers": health.all_workers() if request.user.is_superuser else [],
        "unrepeatable": queue.unrepeatable_actions(),
        "back": request.get_full_path(),
    }
    return render(request, "jobs/list.html", context)


@login_required
@require_safe
def job_page(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(access.jobs_for(request.user), pk=job_id)
    return render(request, "jobs/job.html", {"job": job, "unrepeatable": queue.unrepeatable_actions()})


@login_required
@require_POST
def retry_job(request: SignedInRequest, job_id: int) -> HttpResponse:
    return _act(request, job_id, lambda job: queue.retry(job=job), "Queued {} again.")


@login_required
@require_POST
def dismiss_job(request: SignedInRequest, job_id: int) -> HttpResponse:
    return _act(request, job_id, lambda job: queue.dismiss(job=job), "Dismissed {}.")


@login_required
@require_POST
def cancel_job(request: SignedInRequest, job_id: int) -> HttpResponse:
    return _act(request, job_id, lambda job: queue.cancel(job=job, by=request.user.username), "Cancelled {}.")


def _act(request: SignedInRequest, job_id: int, act: Callable[[Job], bool], success: str) -> HttpResponse:
    """The field `with` lists further jobs. The page that sent them may be older than their present state."""
    own = access.jobs_for(request.user)
    if Job.objects.filter(pk=job_id).exclude(pk__in=own).exists():
        raise Http404
    others = [int(each) for each in request.POST.get("with", "").split() if each.isdecimal() and len(each) < 19]
    changed = [job for job in own.filter(pk__in=[job_id, *others]) if act(job)]
    job = own.filter(pk=job_id).first()
    if changed:
        messages.success(request, success.format(f"{len(changed):,} jobs" if changed[1:] else f"“{changed[0]}”"))
    elif job:
        messages.info(request, f"Nothing was changed, because “{job}” {_STANDINGS[job.standing]}.")
    else:
        messages.info(request, "Nothing was changed, because that job was dismissed or replaced by newer work.")
    wanted = request.POST.get("next", "")
    return redirect(
        wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else job or "jobs"
    )
