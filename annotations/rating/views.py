from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from annotations.checking.checks import check_of
from annotations.rating.protocols.registry import protocol_of
from annotations.sessions.access import get_session, leads
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.accounts.models import User


def rating_page(request: HttpRequest, id: int) -> HttpResponse:
    """The frame only: the page fetches its items, and so claims nothing until someone really opens it."""
    session = get_session(request.user, id, manage=False)
    protocol, taxonomy = protocol_of(session), TaxonomyTree(session.taxonomy).to_json()
    setup = {
        "session": session.name,
        "documents": session.whole_documents,
        "queue_url": reverse("api-session-documents" if session.whole_documents else "api-session-items", args=[id]),
        "draft_url": reverse("api-assignment-draft", args=[0]),
        # The time tells this session from one with the same id in an installation that was here before.
        "outbox": f"evalhub.outbox.{request.user.pk}.{session.pk}.{session.created_at:%Y%m%d%H%M%S}.",
        "taxonomy": taxonomy,
        "spans": protocol.takes_spans(session),
        "fields": protocol.fields,
        "suggestions": session.suggestions or bool(session.suggested_by),
        "palette": {
            "classes": taxonomy["classes"] if protocol.takes_classes else [],
            "severity_details": taxonomy["severity_details"][: protocol.severities],
        },
    }
    context = {
        "session": session,
        "protocol": protocol,
        "setup": setup,
        "spans": setup["spans"],
        "leads_check": check_of(session) and isinstance(request.user, User) and leads(request.user, session),
        "is_rater": session.participants.filter(rater__user__pk=request.user.pk or 0, left_at=None).exists(),
    }
    return render(request, "annotations/rating/page.html", context)
