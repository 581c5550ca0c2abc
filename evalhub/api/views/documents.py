"""The documents of a slice with their scores, and one document with its examples."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.analysis import examples
from evalhub.analysis.documents.choice import Choice, choose
from evalhub.analysis.documents.listing import FORMATS, SORTS, DocumentList, export
from evalhub.analysis.documents.reading import Document
from evalhub.api import document_serializers
from evalhub.api.parameters import METRIC, SLICE, SYSTEMS, formats
from evalhub.api.views.scores import SliceView

_LISTED = [
    *SLICE,
    SYSTEMS,
    METRIC,
    OpenApiParameter("a", description="The system whose lead is the gap. By default the best."),
    OpenApiParameter("b", description="The system that it is held against. By default the best of the others."),
    OpenApiParameter("sort", description=f"{', '.join(SORTS)}; `-` reverses."),
    OpenApiParameter("page", int),
    OpenApiParameter("page_size", int),
]


class DocumentsView(SliceView):
    def listing(self) -> DocumentList:
        return DocumentList(choose(self.request.user, self.get_set(), self.request.query_params))

    def page_of(self, choice: Choice, results: list[dict[str, Any]]) -> dict[str, Any]:
        a, b = choice.pair or (None, None)
        metric = choice.measure.name if choice.has_scores else None
        chosen = {"pending": choice.selection.results.pending, "metric": metric, "a": a, "b": b}
        return {**chosen, **self.get_paginated_response(results).data}


class Documents(DocumentsView):
    serializer_class = document_serializers.DocumentsPageSerializer

    @extend_schema(operation_id="set_documents", parameters=[*_LISTED, formats("json", *FORMATS)])
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The documents of a slice, with each system's score and the gap between two systems."""
        listing = self.listing()
        if self.file_format:
            return export(listing, self.file_format)
        rows = listing.page(self.paginate_queryset(range(len(listing))) or [])
        return Response(self.page_of(listing.choice, [row.to_json() for row in rows]))


class OneDocument(DocumentsView):
    serializer_class = document_serializers.OneDocumentSerializer

    @extend_schema(
        operation_id="set_document",
        parameters=[OpenApiParameter("name", required=True, description="The document's name."), *_LISTED],
    )
    def get(self, request: Request, **slugs: str) -> Response:
        """One document: all its scores, and a page of its examples."""
        document = Document(self.listing(), request.query_params.get("name", ""))
        rows = document.examples(self.paginate_queryset(range(len(document.positions))) or [])
        scores = document.scores(document.selection.results.measures.values())
        return Response(
            {
                **document.row.to_json(),
                "metrics": {
                    measure.name: {system: cell.value for system, cell in cells.items()}
                    for measure, cells in scores.items()
                },
                "previous_document": document.previous or None,
                "next_document": document.next or None,
                **self.page_of(document.listing.choice, [examples.to_json(row) for row in rows]),
            }
        )
