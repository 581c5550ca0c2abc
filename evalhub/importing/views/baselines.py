from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from evalhub.accounts.http import SignedInRequest
from evalhub.benchmarks import access
from evalhub.importing.baselines import sent_options, start_baseline


@login_required
@require_POST
def run_baseline(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set)
    name = request.POST.get("baseline", "")
    options = sent_options({**request.POST.dict(), **request.FILES.dict()}, prefix=f"{name}.")
    return redirect(start_baseline(eval_set=found, name=name, user=request.user, options=options))
