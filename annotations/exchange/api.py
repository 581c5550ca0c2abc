"""A session's labels as a file."""

from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from annotations.exchange.exports.finished_work import MODELS, PEOPLE, FinishedWork
from annotations.exchange.exports.formats import ALTERED_HEADER, format_names, labels_file
from annotations.models import Assignment
from annotations.sessions.access import WITHHELD, get_session, is_withheld, leads
from evalhub.api.views.base import View

# The other formats also hold references and the results of attention checks.
_FORMATS_FOR_RATERS = ("jsonl", "csv")


@extend_schema(tags=["sessions"])
class SessionLabels(View):
    @extend_schema(
        parameters=[
            OpenApiParameter("format", str, enum=format_names(), description="By default `jsonl`."),
            OpenApiParameter("by", str, enum=[PEOPLE, MODELS], description="Whose work. By default both."),
            OpenApiParameter(ALTERED_HEADER, int, "header", description="For `mqm`: texts it altered.", response=True),
        ],
        responses={(200, "application/octet-stream"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """The finished work, whole, as a file. A rater gets only their own labels, and none of a blind session."""
        session = get_session(request.user, id, manage=False)
        work, file_format = FinishedWork.of_session(session), request.query_params.get("format") or "jsonl"
        if not leads(self.user, session):
            if session.blind or file_format in set(format_names()).difference(_FORMATS_FOR_RATERS):
                raise PermissionDenied("Only a manager can export this.")
            own = work.assignments.filter(rater__user=self.user, purpose=Assignment.Purpose.RATING)
            work = FinishedWork(session.eval_set, own, session, labels_only=True)
        elif is_withheld(session, self.user):
            raise PermissionDenied(WITHHELD)
        work = work.by(request.query_params.get("by", ""))
        return labels_file(f"{session.eval_set.slug}-session-{session.pk}", file_format, work)
