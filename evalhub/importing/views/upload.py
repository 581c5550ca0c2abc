from collections.abc import Mapping, Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html

from evalhub.accounts.http import SignedInRequest, posted
from evalhub.accounts.roles import LimitReached, Right
from evalhub.benchmarks import access, publishing, submissions
from evalhub.benchmarks.models import Job, Task
from evalhub.importing import uploads
from evalhub.importing.forms import RunForm, UploadForm
from evalhub.importing.outcomes import ImportedSet
from scoring.errors import InputError

_WARNINGS_SHOWN = 8


@login_required
def upload(request: SignedInRequest) -> HttpResponse:
    """The page's script posts the form itself, to show progress and keep the chosen files after a refusal."""
    form = UploadForm(request.user, posted(request), initial={"task": request.GET.get("task")})
    if not access.may_create_tasks(request.user) and not access.tasks_for(request.user, Right.MANAGE).exists():
        raise PermissionDenied("To upload a set you need the role manager in a task.")
    if not form.is_bound:
        return render(request, "importing/upload.html", {"form": form})
    try:
        if not form.is_valid():
            raise InputError(" ".join(f"{form[name].label}: {errors[0]}" for name, errors in form.errors.items()))
        return JsonResponse({"next": _import(request, form)})
    except InputError as error:
        return JsonResponse({"detail": form.explain(error)}, status=400)


def _import(request: SignedInRequest, form: UploadForm) -> str:
    """Returns the address to go on to."""
    data, task = form.cleaned_data, form.cleaned_data["task"]
    files = uploads.files_of(request.FILES, request.POST.getlist("paths"))
    kind = task.kind if task else data["kind"]
    sent = uploads.Upload(
        files,
        form.read_options(),
        kind,
        data["set_name"],
        data["reference"],
        data["hide_references"],
        data["replace_references"],
    )
    if task:
        outcomes = {task: uploads.submit(task=task, upload=sent, datasets=sent.read(), user=request.user)}
    else:
        name, public = data["task_name"], data["public"]
        outcomes = uploads.submit_to_new_tasks(name=name, public=public, upload=sent, user=request.user)
    if len(outcomes) > 1:
        return _announce_tasks(request, outcomes)
    ((task, outcome),) = outcomes.items()
    if isinstance(outcome, Job):
        return outcome.get_absolute_url()
    _announce(request, outcome)
    return outcome[0].url if len(outcome) == 1 else task.get_absolute_url()


def _announce_tasks(request: HttpRequest, outcomes: Mapping[Task, Sequence[ImportedSet] | Job]) -> str:
    for task, outcome in outcomes.items():
        if isinstance(outcome, Job):
            message = '{}: a worker is storing its sets. <a href="{}">Follow its progress</a>'
            messages.info(request, format_html(message, task.name, outcome.get_absolute_url()))
        else:
            _announce(request, outcome)
    return reverse("tasks")


def _announce(request: HttpRequest, imported: Sequence[ImportedSet]) -> None:
    messages.success(request, " ".join(one.summary for one in imported))
    warnings = [warning for one in imported for warning in one.warnings]
    for warning in warnings[:_WARNINGS_SHOWN]:
        messages.warning(request, warning)
    if len(warnings) > _WARNINGS_SHOWN:
        messages.warning(request, f"There were {len(warnings) - _WARNINGS_SHOWN} more warnings.")


@login_required
def runs(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, without_gold=True)
    # An owner can publish and withdraw here after submissions have closed.
    if request.method == "POST" or not publishing.owns_systems(request.user, found):
        access.require(request.user, found.task, Right.SUBMIT)
    form, refusal = RunForm(request.user, found, posted(request), request.FILES or None), 400
    if form.is_valid():
        try:
            imported = uploads.submit_run(
                eval_set=found,
                file=form.cleaned_data["file"],
                system=form.cleaned_data["system"],
                options=form.read_options(),
                user=request.user,
                owner=form.cleaned_data.get("owner", ""),
            )
        except (InputError, PermissionDenied) as error:
            form.add_error(None, form.explain(error))
            refusal = 429 if isinstance(error, LimitReached) else refusal
        else:
            _announce(request, [imported])
            if not all(run.published for run in imported.runs):
                message = 'Only you and the managers see it until you <a href="{}">publish it</a>.'
                messages.info(request, format_html(message, reverse("runs", args=[task, eval_set])))
            return redirect(found)
    seen = found.runs.live().with_publication().filter(access.seen_systems(request.user))
    history = seen.select_related("system", "created_by").order_by("system__name", "-version")
    is_limited = submissions.rules_apply(request.user, found)
    context = {
        "eval_set": found,
        "form": form,
        "runs": history,
        "system_names": sorted({run.system.name for run in history}),
        "allowance": submissions.allowance(request.user, found) if is_limited else None,
        "publishable": set(publishing.publishable(request.user, found.task)),
    }
    return render(request, "importing/runs.html", context, status=refusal if form.errors else 200)
