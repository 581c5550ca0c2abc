from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from evalhub.accounts.http import SignedInRequest
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.run_names import Runs
from evalhub.kinds.oie.access import require_open_ie
from evalhub.kinds.oie.files import import_reports
from evalhub.kinds.oie.files.exports import FORMATS, GOLD_FORMATS
from evalhub.kinds.oie.labels import adopt_labels
from scoring.errors import InputError

_LINES_PER_PAGE = 100


def _get_set(request: HttpRequest, task: str, eval_set: str, right: Right) -> EvalSet:
    found = access.get_set(request.user, task, eval_set, right)
    require_open_ie(found.task)
    return found


@require_safe
def files(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    found = _get_set(request, task, eval_set, Right.BROWSE)
    context = {
        "eval_set": found,
        "sources": import_reports.sources_of(request.user, found),
        "lists": import_reports.LISTS,
        "formats": FORMATS,
        "gold_formats": GOLD_FORMATS,
    }
    return render(request, "kinds/oie/files.html", context)


@require_safe
def left_out(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    """It needs the right to files, since it shows file names, and sentences that are no part of the set."""
    found = _get_set(request, task, eval_set, Right.FILES)
    source, name = (
        import_reports.source_of(request.user, found, request.GET.get("system", "")),
        request.GET.get("list", "skipped"),
    )
    page = Paginator(source.listed(name), _LINES_PER_PAGE).get_page(request.GET.get("page"))
    context = {"eval_set": found, "source": source, "heading": import_reports.LISTS[name][1], "page": page}
    return render(request, "kinds/oie/left_out.html", context)


@login_required
@require_POST
def add_labels(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = _get_set(request, task, eval_set, Right.FILES)
    try:
        run = Runs.of(found, request.user).get(request.POST.get("system", ""))
        added, left_out_count = adopt_labels(run=run, user=request.user)
    except InputError as error:
        messages.error(request, f"No label was added. {error}")
        return redirect("oie-files", task, eval_set)
    messages.success(request, f"Added {added:,} of the file's labels." if added else "No label of the file is new.")
    if left_out_count:
        messages.warning(request, f"Left out {left_out_count:,} on missed relations that this gold does not have.")
    return redirect("oie-files", task, eval_set)
