"""The metrics that a set can be scored with."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.api.serializers import NamesField
from evalhub.api.views.base import View
from evalhub.benchmarks.metric_checks import offered_metrics
from scoring import registry


class MetricSerializer(serializers.Serializer):
    name = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    summary = serializers.CharField()
    needs = NamesField(help_text="Any of `references`, `sources` and `model`.")
    offered = serializers.BooleanField(help_text="Whether this set has what the metric needs.")
    used = serializers.BooleanField(help_text="Whether this set is scored with it.")


@extend_schema(tags=["sets"])
class Metrics(View):
    serializer_class = MetricSerializer
    without_gold = True

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, **slugs: str) -> Response:
        """The metrics of the set's kind, and what each one needs."""
        eval_set = self.get_set()
        offered = offered_metrics(eval_set)
        return self.paged(
            [
                {field: getattr(metric, field) for field in ("name", "label", "summary", "needs")}
                | {"offered": name in offered, "used": name in eval_set.metrics}
                for name, metric in registry.metrics(eval_set.task.kind).items()
            ]
        )
