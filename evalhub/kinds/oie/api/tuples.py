"""Systems' tuples: how each fares, their files, and what those files held besides."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.labels.outputs import get_output
from annotations.labels.queries import label_row
from annotations.labels.serializers import LabelSerializer
from annotations.labels.targets import Place
from annotations.models import ErrorLabel
from evalhub.accounts.roles import Right
from evalhub.analysis.examples import ExampleRow, load_rows
from evalhub.analysis.ordering import ordered_positions
from evalhub.analysis.results import Runs
from evalhub.api.parameters import SLICE, SYSTEMS, formats
from evalhub.kinds.oie import exports, import_reports, labels
from evalhub.kinds.oie.api import serializers
from evalhub.kinds.oie.api.base import OpenIeView
from evalhub.kinds.oie.sentences import MAX_COMPARISONS, Judge
from evalhub.kinds.oie.strategies import checked_strategy, chosen_strategy
from scoring.data import Example
from scoring.oie.alignment import TupleView, unjudged
from scoring.oie.spans import Locator
from scoring.oie.tuples import relations_in


def _tuple_json(view: TupleView, example: Example) -> dict[str, Any]:
    parts = {part.name: {"text": part.text, "spans": part.spans} for part in view.parts}
    return {
        "predicate": parts.pop("predicate"),
        "arguments": list(parts.values()),
        "outcome": view.outcome,
        "partner": None if view.partner is None else example.relations[view.partner].key,
        "suggestion": view.suggestion,
    }


def _sentence_json(row: ExampleRow, judge: Judge, comparisons: int) -> dict[str, Any]:
    example, systems = row.example, {}
    locator = Locator(example.sources[0], comparisons)
    for each in row.outputs:
        output = each.prediction.to_output()
        alignment = judge.align(example, output, locator)
        views = alignment.system if alignment else unjudged(locator, relations_in(output))
        missed = [view for view in alignment.gold if view.outcome == "missed"] if alignment else []
        systems[each.system] = {
            "tuples": [_tuple_json(view, example) for view in views],
            "missed": {view.relation.key: view.suggestion for view in missed},
        }
    return {"index": row.position, "sentence": example.sources[0], "strategy": judge.strategy, "systems": systems}


@extend_schema(tags=["tuples"])
class Tuples(OpenIeView):
    serializer_class = serializers.JudgedSentenceSerializer

    @extend_schema(
        parameters=[
            *SLICE,
            SYSTEMS,
            OpenApiParameter("of", description="The one system that a file holds. By default those of `systems`."),
            formats("json", *exports.FORMATS, "zip"),
        ],
        responses=serializer_class(many=True),
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The tuples of a slice with their outcomes. A file has labels in place of outcomes; `zip` has the gold too."""
        selection = self.select()
        if self.file_format:
            return exports.tuples_file(selection, self.file_format)
        positions, judge = ordered_positions(selection), Judge(chosen_strategy(selection))
        rows = load_rows(selection, positions[self.paginate_queryset(range(len(positions))) or []])
        return self.get_paginated_response(
            [_sentence_json(row, judge, 10 * MAX_COMPARISONS // len(rows)) for row in rows]
        )


@extend_schema(tags=["tuples"])
class Classifying(OpenIeView):
    serializer_class = serializers.ClassifyingSerializer

    @extend_schema(responses=LabelSerializer)
    def post(self, request: Request, **slugs: str) -> Response:
        """Confirm the class suggested for an error, or change it. Sent again, it changes your label there."""
        eval_set = self.get_set(Right.LABEL)
        given = self.given(self.serializer_class)
        target = ErrorLabel.Target.RELATION if "relation_key" in given else ErrorLabel.Target.TUPLE
        label = labels.classify(
            user=self.user,
            prediction=get_output(self.user, eval_set, given["system"], given["example"]),
            place=Place(target, tuple_index=given.get("tuple_index"), relation_key=given.get("relation_key")),
            strategy=checked_strategy(eval_set, given["strategy"]),
            error_class=given["error_class"],
        )
        return Response(label_row(label))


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
