"""One measure across all sets of a task."""

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.analysis.across import AcrossSets
from evalhub.api.parameters import METRIC, formats
from evalhub.api.score_serializers import EstimateSerializer
from evalhub.api.serializers import NamesField
from evalhub.api.views.scores import SliceView, estimates
from evalhub.benchmarks import access
from evalhub.presentation.downloads import TABLE_FORMATS


class TaskScoresSerializer(serializers.Serializer):
    pending = serializers.IntegerField()
    metric = serializers.CharField(allow_null=True)
    sets = serializers.DictField(
        child=serializers.DictField(child=EstimateSerializer()), help_text="By set, then by system."
    )
    covered = serializers.DictField(help_text="Likewise: the examples behind a score that covers only part of its set.")
    partial = serializers.DictField(child=NamesField(), help_text="By set, the systems that lack an output in it.")  # type: ignore[assignment]
    examples = serializers.DictField(child=serializers.IntegerField(), help_text="By set, how many are scored.")


_COMMON = OpenApiParameter("common", enum=["all"], description="Of each set, only the examples that all systems cover.")


class TaskScores(SliceView):
    serializer_class = TaskScoresSerializer

    @extend_schema(operation_id="task_scores", parameters=[METRIC, _COMMON, formats("json", *TABLE_FORMATS)])
    def get(self, request: Request, task: str) -> HttpResponseBase:
        """One measure for every system on every set of a task."""
        across = AcrossSets(request.user, access.get_task(request.user, task), request.query_params)
        if self.file_format:
            return across.file(self.file_format)
        columns = {eval_set.slug: cells for eval_set, cells in across.columns.items()}
        covered = {slug: {name: c.covered for name, c in cells.items() if c.covered} for slug, cells in columns.items()}
        return Response(
            {
                "pending": across.pending,
                "metric": across.measure and across.measure.name,
                "sets": {slug: estimates(cells) for slug, cells in columns.items()},
                "covered": {slug: own for slug, own in covered.items() if own},
                "partial": {each.eval_set.slug: list(each.partial) for each in across.selections if each.partial},
                "examples": {each.eval_set.slug: each.count for each in across.selections},
            }
        )
