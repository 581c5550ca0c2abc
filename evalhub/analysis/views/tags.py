from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from evalhub.accounts.http import SignedInRequest
from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Selection
from evalhub.benchmarks import access, tagging
from scoring.errors import InputError


@login_required
@require_POST
def save_tag(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    """The slice is in the address, as on every page."""
    selection = Selection(request.user, access.get_set(request.user, task, eval_set, Right.MANAGE), request.GET)
    try:
        tag = selection.save_as_tag(request.POST.get("name", ""))
    except InputError as error:
        messages.error(request, str(error))
        return redirect(selection.url("examples"))
    messages.success(request, f"Saved as the tag “{tag.name}”.")
    return redirect(f"{reverse('examples', args=[task, eval_set])}?{urlencode({'tag': tag.name})}")


@login_required
@require_POST
def delete_tag(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    name = request.POST.get("name", "")
    try:
        tagging.delete_tag(eval_set=access.get_set(request.user, task, eval_set), name=name, user=request.user)
        messages.success(request, f"The tag “{name}” is deleted. Its examples stay.")
    except InputError as error:
        messages.error(request, str(error))
    return redirect("examples", task, eval_set)
