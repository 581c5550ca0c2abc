"""A rater's way in: the invitation, and the list of their sessions."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from annotations.rating.protocols.registry import protocol_of
from annotations.sessions import invitations, overview, queue
from annotations.sessions.access import is_rating, leads, sessions_led_by, sessions_worked_by
from evalhub.accounts.forms import SignUpForm
from evalhub.accounts.http import SignedInRequest, posted
from evalhub.accounts.models import User


@login_required
@require_safe
def my_sessions(request: SignedInRequest) -> HttpResponse:
    user = request.user
    own = [(each, protocol_of(each), queue.progress(each, user)) for each in sessions_worked_by(user).order_by("-pk")]
    own.sort(key=lambda row: row[0].state != "open" or not row[2].left)
    running = sessions_led_by(user).exclude(state="closed").order_by("-pk")
    led = [(each, protocol_of(each), overview.totals(each), each.participants.count()) for each in running]
    return render(request, "annotations/sessions/mine.html", {"own": own, "rows": led})


@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, token: str) -> HttpResponse:
    try:
        session = invitations.invited_to(token)
    except Http404:
        return render(request, "annotations/sessions/no_invitation.html", status=404)
    signing_in = "account" in request.GET
    form = AuthenticationForm(request, posted(request)) if signing_in else SignUpForm(posted(request))
    if not request.user.is_authenticated and form.is_valid():
        user = form.get_user() if isinstance(form, AuthenticationForm) else form.save()
        login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    if isinstance(request.user, User) and (request.method == "POST" or is_rating(session, request.user)):
        invitations.join(session=session, user=request.user)
        return redirect("session-rating", session.pk)
    context = {"session": session, "protocol": protocol_of(session), "form": form, "signing_in": signing_in}
    context["is_lead"] = isinstance(request.user, User) and leads(request.user, session)
    return render(request, "annotations/sessions/join.html", context, status=400 if form.errors else 200)
