"""Scores from elsewhere: sending them, listing them, and a manager's corrections."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.accounts.roles import Right
from evalhub.analysis.outside_listing import find_score, list_scores
from evalhub.api import outside_serializers as shapes
from evalhub.api.parameters import LATEST
from evalhub.api.parsers import LargeJSONParser
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.run_names import SENT, Runs
from evalhub.importing import score_changes, score_uploads, uploads
from evalhub.importing.score_uploads import Described


class TakesScores(View):
    """The POST half of `SET/scores/`."""

    parser_classes = [LargeJSONParser, MultiPartParser]
    upload_serializer = shapes.ScoreFilesSerializer

    @extend_schema(
        parameters=[LATEST],
        request={"application/json": shapes.ScoreValuesSerializer, "multipart/form-data": upload_serializer},
        responses={200: shapes.StoredScoresSerializer, 201: shapes.StoredScoresSerializer},
    )
    def post(self, request: Request, **slugs: str) -> Response:
        """Store scores that were computed elsewhere: one system's as JSON, or files. 200 if nothing has changed."""
        eval_set = self.get_set(Right.SUBMIT)
        is_form = request.content_type.startswith("multipart/")
        data = validated(
            self.upload_serializer if is_form else shapes.ScoreValuesSerializer, request.data
        ).validated_data
        said: dict[str, Any] = {
            "eval_set": eval_set,
            "system": self._meant(eval_set, data["system"]),
            "name": data["metric"],
            "user": self.user,
        }
        said["described"] = Described(data["higher_is_better"], data["by_people"], data["note"])
        if is_form:
            stored = score_uploads.store_files(files=data["file"], options=uploads.read_options(data), **said)
        else:
            stored = score_uploads.store_values(values=data["values"], reasons=data["reasons"] or (), **said)
        answer = shapes.StoredScoresSerializer(stored, context={"view": self}).data
        return Response(answer, status.HTTP_201_CREATED if stored.changed else status.HTTP_200_OK)

    def _meant(self, eval_set: EvalSet, system: str) -> str:
        if self.request.query_params.get("latest") != SENT or not (runs := Runs.of(eval_set, self.user)).has(system):
            return system
        return system if (run := runs.sent_last(system)) == runs.get(system) else runs.name_of(run)


@extend_schema(tags=["scores"])
class OutsideScores(View):
    serializer_class = shapes.ListedScoreSerializer
    without_gold = True

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, **slugs: str) -> Response:
        """The scores that were brought from elsewhere, and where each came from."""
        return self.paged(list(list_scores(self.get_set(), request.user).values()))

    @extend_schema(request=shapes.DirectionSerializer, responses=shapes.ScoreChangesSerializer)
    def patch(self, request: Request, **slugs: str) -> Response:
        """Correct the direction of a score, for all systems. For managers."""
        eval_set = self.get_set(Right.MANAGE)
        data = validated(shapes.DirectionSerializer, request.data).validated_data
        name, higher = find_score(eval_set, self.user, data["metric"]).stored_name, data["higher_is_better"]
        changes = score_changes.set_direction(
            eval_set=eval_set, stored_name=name, higher_is_better=higher, user=self.user
        )
        return Response({"changes": changes})

    @extend_schema(
        parameters=[
            OpenApiParameter("metric", required=True),
            OpenApiParameter("system", description="`NAME` or `NAME@2`. By default all versions of all systems."),
        ],
        responses={204: None},
    )
    def delete(self, request: Request, **slugs: str) -> Response:
        """Remove a score. Its values can be restored. For managers."""
        eval_set, params = self.get_set(Right.MANAGE), request.query_params
        name = find_score(eval_set, self.user, params.get("metric", "")).stored_name
        run = Runs.of(eval_set).get(params["system"]) if params.get("system") else None
        score_changes.remove_score(eval_set=eval_set, stored_name=name, run=run, user=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(tags=["scores"])
class ReplacedScores(View):
    serializer_class = shapes.ReplacedScoresSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, **slugs: str) -> Response:
        """The changes that replaced or removed outside scores, newest first. For managers."""
        return self.paged(score_changes.restorable(self.get_set(Right.MANAGE)))


@extend_schema(tags=["scores"])
class ScoreRestoration(View):
    serializer_class = shapes.ScoreChangesSerializer

    @extend_schema(request=None)
    def post(self, request: Request, id: int, **slugs: str) -> Response:
        """Bring back the values that a change replaced or removed. The present ones are kept."""
        eval_set = self.get_set(Right.MANAGE)
        change = get_object_or_404(score_changes.restorable(eval_set), pk=id)
        return Response({"changes": score_changes.restore_scores(eval_set=eval_set, change=change, user=self.user)})
