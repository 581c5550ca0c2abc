from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.reports.report import Report
from annotations.reports.views import sheet_file
from annotations.sessions.access import WITHHELD, get_session, is_withheld
from evalhub.api.parameters import METRIC, RESAMPLE, formats
from evalhub.api.score_serializers import ResampledSerializer
from evalhub.api.views.base import View
from evalhub.presentation.downloads import TABLE_FORMATS


class AgreementSerializer(serializers.Serializer):
    alpha = serializers.FloatField(allow_null=True, help_text="Interval alpha on the ratings' values.")
    nominal_alpha = serializers.FloatField(allow_null=True, help_text="On the same categories as `kappa`.")
    kappa = serializers.FloatField(
        allow_null=True, help_text="Mean of pairs, on 'has a major error' or the preference."
    )
    span_f1 = serializers.FloatField(allow_null=True, help_text="Micro F1 on marked characters, from 0 to 1.")
    items = serializers.IntegerField(help_text="Those with two or more ratings.")
    pairs = serializers.ListField(child=serializers.DictField())
    confusion = serializers.ListField(child=serializers.DictField())


class SessionReportSerializer(ResampledSerializer):
    protocol = serializers.CharField()
    measure = serializers.CharField(help_text="The key of a system's score.")
    higher_is_better = serializers.BooleanField()
    ratings = serializers.IntegerField()
    items = serializers.IntegerField()
    adjudicated = serializers.IntegerField(help_text="The items that count in scores by their adjudication.")
    systems = serializers.DictField(help_text="By name, best first: the score, `low`, `high`, `items` and ranks.")
    pairs = serializers.ListField(child=serializers.DictField(), help_text="The test of each pair of systems.")
    errors = serializers.DictField(help_text="By class, then by system.")  # type: ignore[assignment]
    agreement = AgreementSerializer()
    raters = serializers.DictField()
    suggestions = serializers.DictField(help_text="By rule or model, how many met each fate.")
    model_suggestions = serializers.DictField(help_text="On how many `ratings` those of which `models` were shown.")
    metrics = serializers.DictField(help_text="By metric, its correlation among systems, and among `items`.")
    pending = serializers.IntegerField(help_text="The scores that `metrics` is still waiting for.")
    estimates = serializers.DictField(allow_null=True, help_text="Prediction-powered; only for a random sample.")
    model_labelled = serializers.DictField(help_text="By model, its own results. They are in no other figure.")


@extend_schema(tags=["sessions"])
class SessionReport(View):
    serializer_class = SessionReportSerializer

    @extend_schema(
        parameters=[
            METRIC,
            RESAMPLE,
            formats("json", *TABLE_FORMATS),
            OpenApiParameter("table", description="The one to send as a file. By default `systems`."),
        ]
    )
    def get(self, request: Request, id: int) -> HttpResponseBase:
        """Scores, agreement and the metrics' correlations, from the ratings as they are now. For managers."""
        session = get_session(request.user, id, manage=True)
        if is_withheld(session, self.user):
            raise PermissionDenied(WITHHELD)
        report = Report(session, request.query_params.get("metric", ""), request.query_params.get("resample", ""))
        if request.query_params.get("format", "") in ("", "json"):
            return Response(report.to_json())
        return sheet_file(request, report)
