from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from evalhub.accounts.http import SignedInRequest
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet, Job
from evalhub.jobs import health, queue

_PAGE_SIZE = 50


@login_required
@require_safe
def job_list(request: SignedInRequest) -> HttpResponse:
    jobs = access.jobs_for(request.user)
    counts = dict(jobs.values_list("state").annotate(Count("pk")))
    state = request.GET.get("state", "")
    state = state if state in Job.State.values else ""
    listed = (jobs.filter(state=state) if state else jobs).select_related("task", "eval_set")
    context = {
        "page": Paginator(listed.defer("eval_set__report").order_by("-pk"), _PAGE_SIZE).get_page(
            request.GET.get("page")
        ),
        "state": state,
        "states": [(value, label, counts.get(value, 0)) for value, label in Job.State.choices],
        "busy": Job.State.QUEUED in counts or Job.State.RUNNING in counts,
        "unserved": health.unserved_queues(jobs),
        "workers": health.all_workers() if request.user.is_superuser else [],
        "back": request.get_full_path(),
    }
    return render(request, "jobs/list.html", context)


@login_required
@require_safe
def job_page(request: SignedInRequest, job_id: int) -> HttpResponse:
    return render(request, "jobs/job.html", {"job": get_object_or_404(access.jobs_for(request.user), pk=job_id)})


@login_required
@require_POST
def retry_job(request: SignedInRequest, job_id: int) -> HttpResponse:
    """`with` lists further jobs that failed for the same reason."""
    jobs = access.jobs_for(request.user)
    job = get_object_or_404(jobs, pk=job_id)
    listed = request.POST.get("with", "").split()
    alike = jobs.filter(eval_set=job.eval_set, reason=job.reason).exclude(reason="")
    for each in [job, *(other for other in alike if str(other.pk) in listed)]:
        queue.retry(job=each)
    return _back(request, job.eval_set or job)


@login_required
@require_POST
def cancel_job(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(access.jobs_for(request.user), pk=job_id)
    queue.cancel(job=job, by=request.user.username)
    return _back(request, job)


def _back(request: SignedInRequest, otherwise: EvalSet | Job) -> HttpResponse:
    wanted = request.POST.get("next", "")
    return redirect(wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else otherwise)
