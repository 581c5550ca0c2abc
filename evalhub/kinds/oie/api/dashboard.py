"""The Open IE dashboards over REST."""

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.api.parameters import RESAMPLE, SLICE, SYSTEMS, formats
from evalhub.api.score_serializers import EstimateSerializer, ResampledSerializer
from evalhub.api.views.scores import SliceView
from evalhub.benchmarks import access
from evalhub.kinds.oie.dashboard import scores
from evalhub.kinds.oie.dashboard.dashboards import Dashboard, TaskDashboard
from evalhub.presentation.downloads import TABLE_FORMATS

_MEASURE = OpenApiParameter("measure", enum=list(scores.MEASURES), description="By default `f1`.")
_FORMATS = formats("json", *TABLE_FORMATS)


def _tables(help_text: str) -> serializers.DictField:
    by_system = serializers.DictField(child=serializers.DictField(child=EstimateSerializer()))
    return serializers.DictField(child=by_system, help_text=f"{help_text}, then by system, then by column.")


class DashboardSerializer(ResampledSerializer):
    pending = serializers.IntegerField()
    examples = serializers.IntegerField()
    revision = serializers.IntegerField(help_text="Of the gold.")
    strategy = serializers.CharField(help_text="Of the tables `errors` and `impact`.")
    classes = serializers.CharField(help_text="What those two count: `suggested` or `confirmed`.")
    tables = _tables("`strategies`, `errors`, `impact` and one for each metric")
    curves = serializers.DictField(help_text="By metric and system: lists `thresholds`, `precision` and `recall`.")


class TaskDashboardSerializer(serializers.Serializer):
    pending = serializers.IntegerField()
    sets = _tables("By set")


class SetDashboardView(SliceView):
    serializer_class = DashboardSerializer

    @extend_schema(
        parameters=[
            *SLICE,
            SYSTEMS,
            RESAMPLE,
            _MEASURE,
            OpenApiParameter("classes", enum=["suggested", "confirmed"], description="By default `suggested`."),
            OpenApiParameter("table", description="Which of the `tables` a file holds."),
            _FORMATS,
        ]
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """Open IE: scores by strategy, error classes with their impact, and precision-recall curves."""
        selection = self.select()
        dashboard = Dashboard(selection)
        if self.file_format:
            return dashboard.file(self.file_format)
        curves = {
            metric.name: {
                system: {name: values.tolist() for name, values in vars(curve).items()}
                for system, curve in scores.curves_of(selection, metric).items()
            }
            for metric in scores.curve_metrics(selection)
        }
        return Response(
            {
                "pending": selection.results.pending,
                "examples": selection.count,
                "revision": selection.eval_set.revision,
                **selection.resampling.to_json(selection.bootstrap),
                "strategy": dashboard.errors.strategy,
                "classes": dashboard.errors.source,
                "tables": {name: grid.to_json() for name, grid in dashboard.grids.items()},
                "curves": curves,
            }
        )


class TaskDashboardView(SliceView):
    serializer_class = TaskDashboardSerializer

    @extend_schema(parameters=[_MEASURE, _FORMATS])
    def get(self, request: Request, task: str) -> HttpResponseBase:
        """Open IE: systems against strategies on every set of a task."""
        found = access.get_task(request.user, task)
        dashboard = TaskDashboard(request.user, found, request.query_params.get("measure", ""))
        if self.file_format:
            return dashboard.file(self.file_format)
        sets = {each.selection.eval_set.slug: each.grid.to_json() for each in dashboard.sets}
        return Response({"pending": dashboard.pending, "sets": sets})
