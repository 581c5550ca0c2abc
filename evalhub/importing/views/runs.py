"""The page that adds a system to a stored set."""

from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html

from evalhub.accounts.http import SignedInRequest, posted
from evalhub.accounts.roles import LimitReached, Right
from evalhub.benchmarks import access, publishing, submissions
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.run_names import in_order
from evalhub.forms.advice import with_labels
from evalhub.importing import services, uploads
from evalhub.importing.forms import RunForm
from evalhub.importing.views.announcing import announce
from evalhub.presentation.summary import describe, output_lines
from scoring.errors import InputError


@login_required
def runs(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, without_gold=True)
    # An owner can publish and withdraw here after submissions have closed.
    if request.method == "POST" or not publishing.owns_systems(request.user, found):
        access.require(request.user, found.task, Right.SUBMIT)
    form, refusal = RunForm(request.user, found, posted(request), request.FILES or None), 400
    # The page's script posts the form itself, so that the chosen file is still there after a refusal.
    by_script = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    if form.is_valid():
        try:
            _add(request, found, form)
            return JsonResponse({"next": found.get_absolute_url()}) if by_script else redirect(found)
        except (InputError, PermissionDenied) as error:
            form.add_error(None, with_labels(str(error), form.fields))
            refusal = 429 if isinstance(error, LimitReached) else refusal
    if form.errors and by_script:
        return JsonResponse({"detail": form.refusal()}, status=refusal)
    seen = found.runs.live().with_publication().filter(access.seen_systems(request.user))
    history = in_order(seen.select_related("system", "created_by").defer("report"), newest_first=True)
    is_limited = submissions.rules_apply(request.user, found)
    context = {
        "eval_set": found,
        "form": form,
        "runs": history,
        "system_names": list(dict.fromkeys(run.system.name for run in history)),
        "allowance": submissions.allowance(request.user, found) if is_limited else None,
        "publishable": set(publishing.publishable(request.user, found.task)),
    }
    return render(request, "importing/runs.html", context, status=refusal if form.errors else 200)


def _add(request: SignedInRequest, eval_set: EvalSet, form: RunForm) -> None:
    data, user = form.cleaned_data, request.user
    options = uploads.read_options(data)
    reading = uploads.read_run(eval_set=eval_set, file=data["file"], system=data["system"], options=options, user=user)
    imported = services.import_onto(eval_set=eval_set, reading=reading, user=user, owner=data.get("owner", ""))
    for lines in (*map(output_lines, reading.systems), *(describe(batch).lines() for batch in reading.sets)):
        messages.info(request, " ".join(lines))
    announce(request, [imported], partial(with_labels, fields=form.fields, where="when you upload"))
    if not all(run.published for run in imported.runs):
        message = 'Only you and the managers see it until you <a href="{}">publish it</a>.'
        messages.info(request, format_html(message, reverse("runs", args=[eval_set.task.slug, eval_set.slug])))
