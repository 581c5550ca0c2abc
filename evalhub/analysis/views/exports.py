from django.http import HttpRequest, StreamingHttpResponse
from django.views.decorators.http import require_safe

from evalhub.analysis.wmt_export import WMT, TaskExport
from evalhub.benchmarks import access


@require_safe
def export_task(request: HttpRequest, task: str) -> StreamingHttpResponse:
    found = access.get_task(request.user, task)
    return WMT.stream(TaskExport(found, request.user), found.slug)
