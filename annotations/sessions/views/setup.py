"""A set's sessions, and the form that makes one."""

import math
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import overview, services
from annotations.sessions.access import team_sessions
from annotations.sessions.forms import SessionForm
from evalhub.accounts.http import SignedInRequest, posted
from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Selection
from evalhub.benchmarks import access
from scoring.errors import InputError


def _selection(request: SignedInRequest, task: str, eval_set: str) -> Selection:
    return Selection(request.user, access.get_set(request.user, task, eval_set, Right.MANAGE), request.GET)


@login_required
@require_safe
def set_sessions(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    selection = _selection(request, task, eval_set)
    sessions = team_sessions().filter(eval_set=selection.eval_set).order_by("-pk")
    rows = [(each, protocol_of(each), overview.totals(each), each.participants.count()) for each in sessions]
    context = {"eval_set": selection.eval_set, "selection": selection, "rows": rows}
    return render(request, "annotations/sessions/list.html", context)


@login_required
def new_session(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    selection = _selection(request, task, eval_set)
    form = SessionForm(posted(request), selection)
    if form.is_valid():
        try:
            session = services.create_session(eval_set=selection.eval_set, creator=request.user, **form.arguments())
            return redirect("session", session.pk)
        except InputError as error:
            form.add_error(None, str(error))
    filled = form if form.is_bound else SessionForm(_as_posted(form), selection)
    context = {"eval_set": selection.eval_set, "selection": selection, "form": form, **_estimate(filled)}
    return render(request, "annotations/sessions/new.html", context, status=400 if form.errors else 200)


@login_required
@require_POST
def estimate(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    form = SessionForm(request.POST, _selection(request, task, eval_set))
    return render(request, "annotations/sessions/estimate.html", _estimate(form))


def _as_posted(form: SessionForm) -> QueryDict:
    data = QueryDict(mutable=True)
    for name, value in form.initial.items():
        if isinstance(value, list):
            data.setlist(name, value)
        else:
            data.setlist(name, [] if value is None else [str(value)])
    return data


def _estimate(form: SessionForm) -> dict[str, Any]:
    problems = [message for messages in form.errors.values() for message in messages]
    team = max(len(form.people), form.plan.overlap) if form.plan else 0
    each = math.ceil(form.plan.ratings / team) if form.plan else 0
    return {"plan": form.plan, "problems": problems, "warnings": form.warnings(), "team": team, "each": each}
