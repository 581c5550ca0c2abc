"""A session's progress page, and what its buttons do."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from annotations.model_raters import overview as model_overview
from annotations.model_raters.services import why_unsuited
from annotations.models import AnnotationSession
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import documents, invitations, overview, queue, samples, services
from annotations.sessions.access import get_session, leads, session_to_change
from annotations.sessions.forms import DescriptionForm, ExtensionForm
from annotations.sessions.views.wording import counts_of
from evalhub.accounts.http import SignedInRequest
from evalhub.benchmarks.run_names import in_order
from scoring.errors import InputError


def _page(request: SignedInRequest, session: AnnotationSession, **refused: object) -> HttpResponse:
    people = overview.people(session)
    context = {
        "session": session,
        "protocol": protocol_of(session),
        "totals": overview.totals(session),
        "people": people,
        "models": model_overview.models(session),
        "takes_models": not why_unsuited(session),
        "seconds": sum(person.seconds for person in people),
        "takes_part": any(person.name == request.user.username and not person.stopped for person in people),
        "warnings": overview.warnings(session),
        "postponed": queue.postponed_ratings(session).count(),
        "runs": in_order(session.runs.select_related("system").defer("report")),
        "frame_size": int(samples.frame_of(session).sum()),
        "documents": documents.count(session) if session.whole_documents else None,
        "invitation": invitations.link(request, session),
        "extension": ExtensionForm(None, session),
        "description": DescriptionForm(None, session),
    }
    return render(request, "annotations/sessions/progress.html", context | refused, status=400 if refused else 200)


@login_required
@require_safe
def progress(request: SignedInRequest, id: int) -> HttpResponse:
    session = get_session(request.user, id, manage=False)
    return _page(request, session) if leads(request.user, session) else redirect("session-rating", session.pk)


Action = Callable[[SignedInRequest, AnnotationSession], HttpResponse | None]


def action(act: Action) -> Callable[..., HttpResponse]:
    """A view for a lead's button. Unless `act` responds, it returns to the progress page, which shows any refusal."""

    @login_required
    @require_POST
    @wraps(act)
    def view(request: SignedInRequest, id: int) -> HttpResponse:
        session = session_to_change(request.user, id)
        try:
            return act(request, session) or redirect("session", id)
        except InputError as error:
            messages.error(request, str(error))
            return redirect("session", id)

    return view


@action
def change_state(request: SignedInRequest, session: AnnotationSession) -> None:
    state, seen = request.POST.get("state", ""), request.POST.get("seen")
    if services.set_state(session=session, state=state, seen=seen, by=request.user):
        messages.success(request, f"The session is {state}.")
    else:
        messages.info(request, f"The session was {state} already.")


@action
def change_invitation(request: SignedInRequest, session: AnnotationSession) -> None:
    if "off" in request.POST:
        invitations.switch_off(session=session, by=request.user)
        messages.success(request, "The invitation link is switched off. Those who have joined stay.")
        return
    seen = request.POST.get("seen", "")
    invitations.renew(session=session, replacing=seen, by=request.user)
    messages.success(request, "Made a new link. The earlier one no longer works." if seen else "Made a link.")


@action
def extend(request: SignedInRequest, session: AnnotationSession) -> HttpResponse | None:
    form = ExtensionForm(request.POST, session)
    if not form.is_valid() and session.state != AnnotationSession.State.CLOSED:
        return _page(request, session, extension=form)
    was_random = session.sample_seed is not None
    given = {name: value for name, value in form.cleaned_data.items() if value}
    added = services.extend(session=session, by=request.user, **given)
    what = counts_of(
        (added.documents, "document", "documents"),
        (added.examples, "example", "examples"),
        (added.systems, "system", "systems"),
        (added.raters_per_item, "rater per item", "raters per item"),
        (added.people, "person", "people"),
    )
    if not what:
        messages.info(request, "Nothing was added, since the session has all of that already.")
        return None
    messages.success(
        request, f"Added {what}. The session now asks for {session.item_count * session.overlap:,} ratings."
    )
    if was_random and session.sample_seed is None:
        messages.warning(request, "It is no longer a random sample, so its report estimates nothing for the whole set.")
    return None


@action
def describe(request: SignedInRequest, session: AnnotationSession) -> HttpResponse | None:
    form = DescriptionForm(request.POST, session)
    if not form.is_valid():
        return _page(request, session, description=form)
    if form.has_changed():
        services.describe(session=session, **{name: form.cleaned_data[name] for name in form.changed_data})
        messages.success(request, "Saved.")
    else:
        messages.info(request, "There was no change to save.")
    return None
