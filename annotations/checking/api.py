from dataclasses import asdict

from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase, QueryDict
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.checking import serializers
from annotations.checking.comparison import MOST_WRONG
from annotations.checking.findings import cautions, findings
from annotations.checking.report import FEW_WRONG, CheckReport, Choice
from annotations.checking.starting import plan_check, start_check
from annotations.checking.views import sheet_file
from annotations.sessions.access import WITHHELD
from annotations.sessions.api import SessionView
from annotations.sessions.serializers import SessionSerializer
from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Selection
from evalhub.api.parameters import RESAMPLE, formats
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.presentation.downloads import TABLE_FORMATS
from scoring.errors import InputError

_PARAMETERS = [
    OpenApiParameter("judge", description="A score with a value per example. By default the likeliest judge."),
    OpenApiParameter("people", description="`session:ID`, or a score from elsewhere. By default the newest check."),
    OpenApiParameter(
        "random", bool, description="States that outputs which were chosen elsewhere are a random sample."
    ),
    OpenApiParameter("margin", float, description="The wanted precision, for `more_needed`."),
    OpenApiParameter("wrong", int, description=f"How many mistakes to list: {FEW_WRONG}, or up to {MOST_WRONG}."),
    RESAMPLE,
    formats("json", *TABLE_FORMATS),
    OpenApiParameter("table", description="The one to send as a file. By default `corrected`."),
]


@extend_schema(tags=["scores"])
class JudgeCheck(View):
    serializer_class = serializers.CheckReportSerializer

    @extend_schema(operation_id="judge_check", parameters=_PARAMETERS)
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """A judge against people: agreement, bias, its worst mistakes, and each system's corrected score."""
        params = request.query_params
        choice = Choice(request.user, self.get_set(), params)
        if choice.source is None:
            raise InputError("No ratings by people were found. Start a check, or name their score in `people`.")
        if choice.is_withheld:
            raise PermissionDenied(WITHHELD)
        report = CheckReport(choice, choice.source)
        if params.get("format", "") not in ("", "json"):
            return sheet_file(report, params)
        summary = [asdict(each) for each in findings(report)]
        return Response({"summary": summary, "cautions": list(cautions(report)), **report.to_json()})


class NewCheck(SessionView):
    def select(self) -> Selection:
        return Selection(self.user, self.get_set(Right.MANAGE), QueryDict())

    @extend_schema(
        operation_id="judge_check_plan",
        parameters=[serializers.CheckWishSerializer],
        responses=serializers.CheckPlanSerializer,
    )
    def get(self, request: Request, **slugs: str) -> Response:
        """How many items the wanted precision needs. Nothing is started."""
        selection = self.select()
        wish = validated(serializers.CheckWishSerializer, request.query_params).validated_data
        return Response(serializers.CheckPlanSerializer(plan_check(selection, **wish)).data)

    @extend_schema(
        operation_id="judge_check_start", request=serializers.NewCheckSerializer, responses={201: SessionSerializer}
    )
    def post(self, request: Request, **slugs: str) -> Response:
        """Start a blind session in which people rate a random sample of what the judge has scored."""
        selection, wish = self.select(), self.given(serializers.NewCheckSerializer)
        team = {"annotators": wish.pop("annotators", [self.user]), "invite": wish.pop("invite")}
        session = start_check(plan=plan_check(selection, **wish), creator=self.user, **team)
        return Response(self.describe(session), status.HTTP_201_CREATED)
