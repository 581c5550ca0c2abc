"""The link by which people join a session. Whoever has it may make an account, so it can be replaced and withdrawn."""

import secrets

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest
from django.urls import reverse

from annotations.models import AnnotationSession
from annotations.sessions import claims, team
from annotations.sessions.access import sessions_worked_by, team_sessions
from annotations.sessions.history import record
from evalhub.accounts.models import User
from scoring.errors import InputError


def link(request: HttpRequest, session: AnnotationSession) -> str | None:
    token = session.invite_token
    return request.build_absolute_uri(reverse("join-session", args=[token])) if token else None


@transaction.atomic
def renew(*, session: AnnotationSession, by: User | None, replacing: str | None = None) -> None:
    """The earlier link stops working. Those who have joined stay. `replacing` is the token that the lead last saw."""
    earlier = _locked_token(session)
    if session.state == AnnotationSession.State.CLOSED:
        raise InputError("This session is closed. Reopen it first.")
    if replacing not in (None, earlier):
        what = "made a new link" if earlier else "switched the link off"
        raise InputError(f"Someone has {what} since you opened the page, so nothing was changed.")
    session.invite_token = secrets.token_urlsafe(24)
    session.save(update_fields=["invite_token"])
    did = "Replaced the invitation link of" if earlier else "Made an invitation link for"
    record(session, f"{did} the session {session.name}", by=by)


@transaction.atomic
def switch_off(*, session: AnnotationSession, by: User | None) -> None:
    if _locked_token(session):
        session.invite_token = ""
        session.save(update_fields=["invite_token"])
        record(session, f"Switched off the invitation link of the session {session.name}", by=by)


def _locked_token(session: AnnotationSession) -> str:
    claims.lock(session)
    session.refresh_from_db(fields=["invite_token"])
    return session.invite_token


def invited_to(token: str) -> AnnotationSession:
    session = team_sessions().exclude(invite_token="").filter(invite_token=token).first()
    if session is None:
        raise Http404("This invitation is no longer valid.")
    return session


@transaction.atomic
def join(*, session: AnnotationSession, user: User) -> None:
    has_access = sessions_worked_by(user).filter(pk=session.pk).exists()
    if session.participants.filter(rater__user=user).exists() and not has_access:
        raise PermissionDenied("You were removed from this task. Only one of its managers can add you again.")
    if not session.participants.filter(rater__user=user, left_at=None).exists():
        team.add_people(session=session, users=[user], by=user)
