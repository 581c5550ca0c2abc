"""The deliberate acts that no import does by itself: going back, removing a reference, and taking changed gold."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from evalhub.accounts.http import SignedInRequest
from evalhub.accounts.roles import LimitReached, Right
from evalhub.benchmarks import access
from evalhub.importing import gold, services, waiting_gold
from scoring.errors import InputError


@login_required
@require_POST
def restore_gold(request: SignedInRequest, task: str, eval_set: str, id: int) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, Right.MANAGE)
    changes = gold.restore_gold(replaced=get_object_or_404(found.replaced_gold, pk=id), user=request.user)
    messages.success(request, f"{found.name}: {'; '.join(changes) or 'the gold is already as it was then'}.")
    return redirect("task-history", task)


@login_required
@require_POST
def remove_reference(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, Right.MANAGE)
    try:
        changes = gold.remove_reference(eval_set=found, name=request.POST.get("name", ""), user=request.user)
    except InputError as error:
        messages.warning(request, str(error))
    else:
        messages.success(request, f"{found.name}: {'; '.join(changes)}.")
    return redirect(found)


@login_required
@require_POST
def decide_gold(request: SignedInRequest, task: str, eval_set: str, id: int) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, Right.MANAGE)
    take = request.POST.get("decision") == "replace"
    try:
        changes = waiting_gold.decide(eval_set=found, waiting_id=id, take=take, user=request.user)
    except InputError as error:
        messages.warning(request, str(error))
    else:
        messages.success(request, f"{found.name}: {'; '.join(changes) or 'the stored gold stays'}.")
    return redirect(found)


@login_required
@require_POST
def restore_version(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, Right.SUBMIT, without_gold=True)
    system, number = request.POST.get("system", ""), request.POST.get("version", "")
    try:
        version = int(number) if number.isdecimal() else 0
        run = services.restore_version(eval_set=found, system=system, version=version, user=request.user)
    except (InputError, LimitReached) as error:
        messages.error(request, str(error))
    else:
        state = "is the newest now" if run.created else "was the newest already"
        messages.success(request, f"Version {run.version} of {system}, with the outputs of version {version}, {state}.")
    return redirect("runs" if access.hides_gold(request.user, found) else "versions", task, eval_set)
