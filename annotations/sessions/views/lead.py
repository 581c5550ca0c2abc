"""A session's progress page, and what its buttons do."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from annotations.models import AnnotationSession
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import invitations, overview, samples, services, team
from annotations.sessions.access import get_session, leads
from annotations.sessions.forms import DescriptionForm, ExtensionForm
from evalhub.accounts.http import SignedInRequest
from scoring.errors import InputError


def _page(request: SignedInRequest, session: AnnotationSession, **refused: object) -> HttpResponse:
    people = overview.people(session)
    context = {
        "session": session,
        "protocol": protocol_of(session),
        "totals": overview.totals(session),
        "people": people,
        "seconds": sum(person.seconds for person in people),
        "takes_part": any(person.name == request.user.username for person in people),
        "warnings": overview.warnings(session),
        "runs": session.runs.select_related("system").defer("report").order_by("system__name", "version"),
        "frame_size": int(samples.frame_of(session).sum()),
        "invitation": invitations.link(request, session),
        "extension": ExtensionForm(None, session),
        "description": DescriptionForm(initial={"name": session.name, "guidelines": session.guidelines}),
    }
    return render(request, "annotations/sessions/progress.html", context | refused, status=400 if refused else 200)


@login_required
@require_safe
def progress(request: SignedInRequest, id: int) -> HttpResponse:
    session = get_session(request.user, id, manage=False)
    return _page(request, session) if leads(request.user, session) else redirect("session-rating", session.pk)


Action = Callable[[SignedInRequest, AnnotationSession], HttpResponse | None]


def _action(act: Action) -> Callable[..., HttpResponse]:
    """A view for a lead's button. Unless `act` responds, it returns to the progress page, which shows any refusal."""

    @login_required
    @require_POST
    @wraps(act)
    def view(request: SignedInRequest, id: int) -> HttpResponse:
        session = get_session(request.user, id, manage=True)
        try:
            return act(request, session) or redirect("session", id)
        except InputError as error:
            messages.error(request, str(error))
            return redirect("session", id)

    return view


@_action
def change_state(request: SignedInRequest, session: AnnotationSession) -> None:
    services.set_state(session=session, state=request.POST.get("state", ""))
    messages.success(request, f"The session is {session.state}.")


@_action
def change_invitation(request: SignedInRequest, session: AnnotationSession) -> None:
    if "off" in request.POST:
        invitations.switch_off(session=session)
    else:
        invitations.renew(session=session)


@_action
def take_part(request: SignedInRequest, session: AnnotationSession) -> HttpResponse:
    team.add_people(session=session, users=[request.user], by=request.user)
    return redirect("session-rating", session.pk)


@_action
def extend(request: SignedInRequest, session: AnnotationSession) -> HttpResponse | None:
    form = ExtensionForm(request.POST, session)
    if not form.is_valid():
        return _page(request, session, extension=form)
    was_random = session.sample_seed is not None
    given = {name: value for name, value in form.cleaned_data.items() if value}
    services.extend(session=session, by=request.user, **given)
    messages.success(request, f"The session now asks for {session.item_count * session.overlap:,} ratings.")
    if was_random and session.sample_seed is None:
        messages.warning(request, "It is no longer a random sample, so its report estimates nothing for the whole set.")
    return None


@_action
def describe(request: SignedInRequest, session: AnnotationSession) -> HttpResponse | None:
    form = DescriptionForm(request.POST)
    if not form.is_valid():
        return _page(request, session, description=form)
    services.describe(session=session, **form.cleaned_data)
    messages.success(request, "Saved.")
    return None


@_action
def reassign(request: SignedInRequest, session: AnnotationSession) -> None:
    giver = team.get_participant(session, request.POST.get("name", ""))
    taker = team.get_participant(session, name) if (name := request.POST.get("to")) else None
    count = team.reassign(participant=giver, to=taker)
    messages.success(request, f"Took {count} unfinished example{pluralize(count)} from {giver}.")


@_action
def exclude(request: SignedInRequest, session: AnnotationSession) -> None:
    participant, excluded = team.get_participant(session, request.POST.get("name", "")), "undo" not in request.POST
    team.set_excluded(participant=participant, excluded=excluded)
    outcome = "are kept but count nowhere, and others will rate those items" if excluded else "count again"
    messages.success(request, f"The ratings of {participant} {outcome}.")
