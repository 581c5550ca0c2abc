"""The page that takes scores from elsewhere and lists them, and a manager's buttons on it."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from evalhub.accounts.http import SignedInRequest, posted
from evalhub.accounts.roles import LimitReached, Right
from evalhub.analysis.agreement import Agreements
from evalhub.analysis.outside_listing import list_scores, score_named
from evalhub.analysis.selection import Selection
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.run_names import Runs
from evalhub.forms.advice import with_labels
from evalhub.importing import score_changes, score_uploads, uploads
from evalhub.importing.score_form import ScoreForm
from evalhub.importing.views.announcing import announce
from scoring.errors import InputError

_CHANGES_SHOWN = 10


@login_required
def outside_scores(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, Right.SUBMIT, without_gold=True)
    is_manager = Right.MANAGE in access.rights_in(request.user, found.task)
    form, refusal = ScoreForm(posted(request), request.FILES or None, is_manager=is_manager), 400
    # The page's script posts the form itself, so that the chosen files are still there after a refusal.
    by_script = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    if form.is_valid():
        try:
            address = _add(request, found, form)
            return JsonResponse({"next": address}) if by_script else redirect(address)
        except (InputError, PermissionDenied) as error:
            form.add_error(None, with_labels(str(error), form.fields))
            refusal = 429 if isinstance(error, LimitReached) else refusal
    if form.errors and by_script:
        return JsonResponse({"detail": form.refusal()}, status=refusal)
    context = {
        "eval_set": found,
        "form": form,
        "scores": list(list_scores(found, request.user).values()),
        "system_names": list(Runs.of(found, request.user).newest),
        "changes": score_changes.restorable(found)[:_CHANGES_SHOWN] if is_manager else [],
    }
    return render(request, "analysis/outside_scores.html", context, status=refusal if form.errors else 200)


def _add(request: SignedInRequest, eval_set: EvalSet, form: ScoreForm) -> str:
    """Returns the address of the leaderboard, ranked by the first of the scores."""
    data = form.cleaned_data
    stored = score_uploads.store_files(
        eval_set=eval_set,
        files=data["file"],
        system=data["score_system"],
        name=data["score_name"],
        options=uploads.read_options(data),
        described=form.described,
        user=request.user,
    )
    announce(request, [stored.imported], partial(with_labels, fields=form.fields, where="when you upload"))
    ranked = [score for score in list_scores(eval_set, request.user).values() if score.ranked]
    name = next((found.name for each in stored.names if (found := score_named(each, ranked))), "")
    if name and not access.hides_gold(request.user, eval_set):
        _offer_agreement(request, eval_set, name)
    return eval_set.get_absolute_url() + (f"?{urlencode({'metric': name})}" if name else "")


def _offer_agreement(request: SignedInRequest, eval_set: EvalSet, name: str) -> None:
    agreements = Agreements(Selection(request.user, eval_set, QueryDict()))
    if agreements.others:
        address = agreements.selection.url("agreement", b=name)
        messages.info(
            request, format_html('<a href="{}">See how far {} agrees with the other scores</a>', address, name)
        )


@login_required
@require_POST
def change_score(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, Right.MANAGE)
    name, action = request.POST.get("name", ""), request.POST.get("action")
    if action == "remove":
        return _tell(request, found, partial(score_changes.remove_score, stored_name=name))
    if action not in ("higher", "lower"):
        raise InputError("Say what to do with the score: remove it, or make it better when higher or lower.")
    change = partial(score_changes.set_direction, stored_name=name, higher_is_better=action == "higher")
    return _tell(request, found, change)


@login_required
@require_POST
def restore_scores(request: SignedInRequest, task: str, eval_set: str, id: int) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, Right.MANAGE)
    change = get_object_or_404(score_changes.restorable(found), pk=id)
    return _tell(request, found, partial(score_changes.restore_scores, change=change))


def _tell(request: SignedInRequest, eval_set: EvalSet, change: Callable[..., list[str]]) -> HttpResponse:
    try:
        changes = change(eval_set=eval_set, user=request.user)
    except InputError as error:
        messages.warning(request, str(error))
    else:
        messages.success(request, f"{eval_set.name}: {'; '.join(changes) or 'it was so already'}.")
    return redirect("outside-scores", eval_set.task.slug, eval_set.slug)
