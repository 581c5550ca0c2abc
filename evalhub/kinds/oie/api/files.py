"""What the files of an import held besides tuples: lines that were left out, and labels."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.accounts.roles import Right
from evalhub.benchmarks.run_names import Runs
from evalhub.kinds.oie import labels
from evalhub.kinds.oie.api import serializers
from evalhub.kinds.oie.api.base import OpenIeView
from evalhub.kinds.oie.files import import_reports


@extend_schema(tags=["tuples"])
class LeftOut(OpenIeView):
    serializer_class = serializers.LeftOutSerializer

    @extend_schema(
        parameters=[
            OpenApiParameter("system", description="By default the gold."),
            OpenApiParameter("list", enum=list(import_reports.LISTS), description="By default `skipped`."),
        ],
        responses=serializer_class(many=True),
    )
    def get(self, request: Request, **slugs: str) -> Response:
        """What an import skipped, or found outside the set. For those who may upload."""
        source = import_reports.source_of(self.user, self.get_set(Right.FILES), request.query_params.get("system", ""))
        page = self.paginate_queryset(source.listed(request.query_params.get("list", "skipped")))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


@extend_schema(tags=["tuples"])
class FileLabels(OpenIeView):
    serializer_class = serializers.FileLabelsSerializer

    def post(self, request: Request, **slugs: str) -> Response:
        """Store, as yours, the labels that came in a system's file. Sent again, it adds none."""
        runs = Runs.of(self.get_set(Right.FILES), self.user)
        system = self.given(self.serializer_class)["system"]
        added, left_out = labels.adopt_labels(run=runs.get(system), user=self.user)
        return Response({"system": system, "added": added, "left_out": left_out})
