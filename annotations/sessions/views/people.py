"""What a lead does about a session's people, themselves included."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from annotations.checking.checks import report_url_of
from annotations.models import AnnotationSession
from annotations.sessions import overview, team
from annotations.sessions.access import get_session
from annotations.sessions.results.accepted import acceptances_of
from annotations.sessions.views.lead import action
from annotations.sessions.views.wording import counts_of
from evalhub.accounts.http import SignedInRequest
from scoring.errors import InputError

_ACCEPTED_COUNTS = {"keep": True, "set-aside": False}


@login_required
def take_part(request: SignedInRequest, id: int) -> HttpResponse:
    """Its page says what starting to rate, or stopping, would mean."""
    if request.method == "POST":
        return (_stop_rating if "stop" in request.POST else _start_rating)(request, id)
    session = get_session(request.user, id, manage=True)
    own = session.participants.filter(rater__user=request.user).first()
    context = {"session": session, "person": own and overview.person(own)}
    return render(request, "annotations/sessions/take_part.html", context)


@action
def _start_rating(request: SignedInRequest, session: AnnotationSession) -> HttpResponse:
    if session.state == AnnotationSession.State.CLOSED:
        raise InputError("This session is closed. Reopen it first.")
    team.add_people(session=session, users=[request.user], by=request.user)
    return redirect("session-rating", session.pk)


@action
def _stop_rating(request: SignedInRequest, session: AnnotationSession) -> HttpResponse:
    if team.stop_rating(session=session, lead=request.user):
        messages.success(request, "You have stopped rating. What you submitted is kept.")
    else:
        messages.info(request, "You were not rating in this session.")
    if url := report_url_of(session):
        return redirect(url)
    return redirect("session-report" if session.blind else "session", session.pk)


@action
def reassign(request: SignedInRequest, session: AnnotationSession) -> None:
    giver = team.get_participant(session, request.POST.get("name", ""))
    taker = team.get_participant(session, name) if (name := request.POST.get("to")) else None
    moved = team.reassign(participant=giver, to=taker)
    given, queued = (counts_of((count, "example", "examples")) for count in (moved.to_person, moved.to_queue))
    if given:
        messages.success(request, f"Moved {given} from {giver} to {taker}.")
    if queued and taker:
        messages.warning(request, f"Moved {queued} from {giver} to the queue, since {taker} cannot rate an item twice.")
    elif queued:
        messages.success(request, f"Moved {queued} from {giver} back to the queue.")
    elif not given:
        messages.warning(request, f"Nothing was moved: {giver} has no unfinished work that still needs a rater.")


@login_required
def exclude(request: SignedInRequest, id: int) -> HttpResponse:
    """Its page lists the adjudications that accepted a rater's work, and asks whether they count."""
    if request.method == "POST":
        return _exclude(request, id)
    session = get_session(request.user, id, manage=True)
    if "name" not in request.GET:
        return redirect("session", id)
    participant = team.get_participant(session, request.GET["name"])
    context = {"session": session, "person": overview.person(participant), "accepted": acceptances_of(participant)}
    return render(request, "annotations/sessions/exclude.html", context)


@action
def _exclude(request: SignedInRequest, session: AnnotationSession) -> HttpResponse | None:
    name, excluded = request.POST.get("name", ""), "undo" not in request.POST
    participant, counts = team.get_participant(session, name), _ACCEPTED_COUNTS.get(request.POST.get("accepted", ""))
    if excluded and counts is None and acceptances_of(participant):
        return redirect(f"{reverse('session-exclude', args=[session.pk])}?{urlencode({'name': name})}")
    if "review" in request.POST and not participant.excluded:
        raise InputError(f"{name} has been included again since you opened the page, so all their work counts.")
    changed = team.set_excluded(participant=participant, excluded=excluded, accepted_counts=counts, by=request.user)
    if changed or counts is not None:
        messages.success(request, _outcome(overview.person(participant)))
    else:
        messages.info(request, f"{name} was {'excluded' if excluded else 'included'} already.")
    return None


def _outcome(person: overview.Person) -> str:
    if not person.excluded:
        return f"{person.name} is included again, and their ratings count."
    facts = [
        (person.done, "rating is kept, but does not count", "ratings are kept, but do not count"),
        (person.adjudicated, "adjudication that they made still counts", "adjudications that they made still count"),
    ]
    return " ".join([f"{person.name} is excluded.", *(f"{counts_of(fact)}." for fact in facts if fact[0])])
