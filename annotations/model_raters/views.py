"""The page on which a manager has the server's model rate a session."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from annotations.model_raters import overview, services
from annotations.sessions.access import get_session, session_to_change
from evalhub.accounts.http import SignedInRequest
from evalhub.judging.forms import ConsentForm
from scoring.errors import InputError

CHOICES = ("send_hidden_references", "retry_failed")


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def model_rating(request: SignedInRequest, id: int) -> HttpResponse:
    is_post = request.method == "POST"
    session = session_to_change(request.user, id) if is_post else get_session(request.user, id, manage=True)
    proposal = services.Proposal(session, **{name: request.GET.get(name) == "on" for name in CHOICES})
    job = services.latest_job(session)
    context: dict[str, Any] = {"session": session, "proposal": proposal, "job": job}
    try:
        if is_post or not job or job.finished:
            form = context["consent_form"] = ConsentForm(request.POST if is_post else None, terms=proposal.terms)
            if form.is_valid():
                services.start_rating(proposal=proposal, budget=form.budget, user=request.user)
                return redirect("session-model", id)
    except InputError as error:
        context["refusal"] = str(error)
    models = context["models"] = overview.models(session)
    if "consent_form" in context:
        name = services.rater_name(proposal.terms.endpoint.model)
        own = next((each for each in models if each.name == name), overview.ModelProgress(name, 0, 0, {}))
        due = max(0, proposal.items - own.rated)
        has_work = due > own.unrated or proposal.terms.estimate.requests > 0
        context |= {"due": due, "failed": own.unrated, "has_work": has_work}
    return render(request, "annotations/model_raters/page.html", context, status=400 if is_post else 200)


@login_required
@require_POST
def on_leaderboard(request: SignedInRequest, id: int) -> HttpResponse:
    model, shown = request.POST.get("model", ""), "shown" in request.POST
    services.set_on_leaderboard(
        session=session_to_change(request.user, id), model=model, shown=shown, user=request.user
    )
    return redirect("session-model", id)


@login_required
@require_POST
def stop(request: SignedInRequest, id: int) -> HttpResponse:
    if not services.stop_rating(session=session_to_change(request.user, id), user=request.user):
        messages.info(request, "The model had stopped already.")
    return redirect("session-model", id)
