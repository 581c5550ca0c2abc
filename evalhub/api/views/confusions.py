"""The twin of the confusions page."""

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.analysis.word_errors.confusions import LIMITS, Confusions
from evalhub.api.conflicts import Conflict
from evalhub.api.confusion_serializers import ConfusionsSerializer
from evalhub.api.parameters import SLICE, SYSTEMS, formats
from evalhub.api.views.scores import SliceView
from evalhub.presentation.downloads import TABLE_FORMATS, table_file

_TABLES = ("all", "substitutions", "insertions", "deletions", "totals")


class ConfusionsView(SliceView):
    serializer_class = ConfusionsSerializer

    @extend_schema(
        parameters=[
            OpenApiParameter("limit", int, description=f"Of each kind of error, up to {LIMITS[-1]}."),
            *SLICE,
            SYSTEMS,
            formats("json", *TABLE_FORMATS),
            OpenApiParameter("table", enum=_TABLES, description="What a file holds."),
        ]
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The commonest substitutions, insertions and deletions in a slice of a set that is scored by WER or CER."""
        page = Confusions(self.select())
        failed = [f"{job.title}: {job.reason}" for job in page.stored.failures]
        if self.file_format:
            if failed or page.stored.pending:
                raise Conflict(failed[0] if failed else "The errors are not counted yet.")
            return table_file(f"{slugs['set']}-confusions", self.file_format, page.table())
        systems = {
            system: {f"{kind}s": count for kind, count in own.errors.items()}
            | {"reference_length": own.reference_length}
            for system, own in page.counted.totals.items()
        }
        lists = {
            f"{kind}s": [
                {
                    **common.confusion._asdict(),
                    "count": common.count,
                    "examples": common.examples,
                    "systems": common.systems,
                    "url": page.href(common.confusion),
                }
                for common in commonest
            ]
            for kind, commonest in page.counted.commonest.items()
        }
        state = {"pending": page.stored.pending, "failed": failed, "examples": page.selection.count}
        return Response({**state, "unit": page.unit, "systems": systems, **lists})
