"""The page that adds references, sources, media or documents to a stored set."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from evalhub.accounts.http import SignedInRequest, posted
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.forms.advice import with_labels
from evalhub.importing.additions import add_to_set
from evalhub.importing.forms import AdditionForm
from evalhub.importing.upload_files import files_of
from evalhub.importing.uploads import read_options
from evalhub.importing.views.announcing import announce
from scoring.errors import InputError


@login_required
def add(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, Right.MANAGE)
    form = AdditionForm(found, posted(request), request.FILES or None)
    # The page's script posts the form itself, so that the chosen files are still there after a refusal.
    by_script = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    if form.is_valid():
        try:
            imported = add_to_set(
                eval_set=found,
                files=files_of(request.FILES),
                options=read_options(form.cleaned_data),
                replace_references=form.cleaned_data.get("replace_references", False),
                user=request.user,
            )
        except InputError as error:
            form.add_error(None, with_labels(str(error), form.fields))
        else:
            announce(request, [imported], partial(with_labels, fields=form.fields, where="when you add it"))
            return JsonResponse({"next": found.get_absolute_url()}) if by_script else redirect(found)
    if form.errors and by_script:
        return JsonResponse({"detail": form.refusal()}, status=400)
    context = {"eval_set": found, "form": form}
    return render(request, "importing/additions.html", context, status=400 if form.errors else 200)
