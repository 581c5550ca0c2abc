"""A whole task as files."""

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from evalhub.analysis.wmt_export import WMT, TaskExport
from evalhub.api.views.base import View
from evalhub.benchmarks import access
from evalhub.presentation.exports import by_name, choose


class TaskFiles(View):
    @extend_schema(
        tags=["tasks"],
        operation_id="task_export",
        parameters=[OpenApiParameter("format", enum=[WMT.name], default=WMT.name)],
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, task: str) -> StreamingHttpResponse:
        """The sets, outputs and scores that the caller may read, as a zip in the layout of WMT and mt-metrics-eval."""
        found = access.get_task(request.user, task)
        chosen = choose(by_name(WMT), request.query_params.get("format", WMT.name))
        return chosen.stream(TaskExport(found, request.user), found.slug)
