"""Systems' tuples: their outcomes, their files, and the classes of their errors."""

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
from evalhub.api.parameters import SLICE, SYSTEMS, formats
from evalhub.kinds.oie import labels
from evalhub.kinds.oie.api import serializers
from evalhub.kinds.oie.api.base import OpenIeView
from evalhub.kinds.oie.files import exports
from evalhub.kinds.oie.matcher import LimitedMatcher
from evalhub.kinds.oie.sentence_view import MAX_COMPARISONS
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


def _sentence_json(row: ExampleRow, matcher: LimitedMatcher, comparisons: int) -> dict[str, Any]:
    example, systems = row.example, {}
    locator = Locator(example.sources[0], comparisons)
    for each in row.outputs:
        output = each.prediction.to_output()
        alignment = matcher.align(example, output, locator)
        views = alignment.system if alignment else unjudged(locator, relations_in(output))
        missed = [view for view in alignment.gold if view.outcome == "missed"] if alignment else []
        systems[each.system] = {
            "run_version": each.selection.results.runs[each.system].version,
            "tuples": [_tuple_json(view, example) for view in views],
            "missed": {view.relation.key: view.suggestion for view in missed},
        }
    return {"index": row.position, "sentence": example.sources[0], "strategy": matcher.strategy, "systems": systems}


@extend_schema(tags=["tuples"])
class Tuples(OpenIeView):
    serializer_class = serializers.JudgedSentenceSerializer

    @extend_schema(
        parameters=[
            *SLICE,
            SYSTEMS,
            OpenApiParameter("of", description="The one system that a file holds. By default those of `systems`."),
            formats("json", *exports.TUPLE_FORMATS),
        ],
        responses=serializer_class(many=True),
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The tuples of a slice with their outcomes. A file has labels in place of outcomes; `zip` has the gold too."""
        selection = self.select()
        if self.file_format:
            return exports.tuples_file(selection, self.file_format)
        positions, matcher = ordered_positions(selection), LimitedMatcher(chosen_strategy(selection))
        rows = load_rows(selection, positions[self.paginate_queryset(range(len(positions))) or []])
        return self.get_paginated_response(
            [_sentence_json(row, matcher, 10 * MAX_COMPARISONS // len(rows)) for row in rows]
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
            prediction=get_output(self.user, eval_set, given["system"], given["example"], given.get("run_version")),
            place=Place(target, tuple_index=given.get("tuple_index"), relation_key=given.get("relation_key")),
            strategy=checked_strategy(eval_set, given["strategy"]),
            error_class=given["error_class"],
            seen_text=given.get("text"),
            seen_suggestion=given.get("suggested"),
        )
        return Response(label_row(label))
