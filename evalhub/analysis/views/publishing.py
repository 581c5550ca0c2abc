from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from evalhub.accounts.http import SignedInRequest
from evalhub.benchmarks import access, publishing
from scoring.errors import InputError


@login_required
@require_POST
def publish(request: SignedInRequest, task: str, eval_set: str, system_id: int) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, without_gold=True)
    system = publishing.publishable(request.user, found.task).filter(pk=system_id).first()
    if system is None:
        if found.task.systems.filter(pk=system_id, archived=False).exists():
            raise PermissionDenied("Only its owner and the task's managers can publish or withdraw a system.")
        messages.error(request, "That system has been archived or deleted.")
        return redirect(found)
    published = "withdraw" not in request.POST
    try:
        publishing.set_published(system=system, eval_set=found, published=published, user=request.user)
    except (InputError, PermissionDenied) as error:
        messages.error(request, str(error))
    else:
        sets = publishing.sets_of(system, published=published)
        messages.success(request, f"{system.name} is {'published' if published else 'private'} on {', '.join(sets)}.")
    return redirect(found)
