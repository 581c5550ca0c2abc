"""The gold relations of an Open IE set. Readers of the set may read them, and its managers write."""

from typing import Any

import numpy as np
from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.accounts.roles import Right
from evalhub.api.parameters import SLICE, formats
from evalhub.benchmarks import access
from evalhub.benchmarks.models import GoldRelation
from evalhub.kinds.oie import gold_editing
from evalhub.kinds.oie.api import serializers
from evalhub.kinds.oie.api.base import OpenIeView
from evalhub.kinds.oie.files import exports


@extend_schema(tags=["relations"])
class RelationView(OpenIeView):
    serializer_class = serializers.RelationSerializer

    def answer(self, relation: GoldRelation | list[GoldRelation]) -> Any:
        context = {"names_authors": Right.LABEL in access.rights_in(self.request.user, self.get_set().task)}
        return self.serializer_class(relation, many=isinstance(relation, list), context=context).data


class Relations(RelationView):
    @extend_schema(
        operation_id="relations_list",
        parameters=[
            *SLICE,
            OpenApiParameter("history", bool, description="Every version, of deleted relations too, the newest first."),
            formats("json", *exports.RELATION_FORMATS),
        ],
        responses=serializers.RelationSerializer(many=True),
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The gold of a slice: in pages, or whole as a file."""
        selection = self.select()
        if self.file_format:
            return exports.gold_file(selection, self.file_format)
        versions = selection.eval_set.relations.select_related("author")
        history = selection.get("history").lower() in ("true", "1")
        versions = versions.order_by("-pk") if history else versions.filter(current=True)
        if not selection.mask.all():
            versions = versions.filter(position__in=np.flatnonzero(selection.mask).tolist())
        return self.get_paginated_response(self.answer(list(self.paginate_queryset(versions) or [])))

    @extend_schema(
        request=serializers.NewRelationSerializer, responses=dict.fromkeys([200, 201], serializers.RelationSerializer)
    )
    def post(self, request: Request, **slugs: str) -> Response:
        """Add a relation, or promote a system's tuple. 200: your relation with this key is there already."""
        eval_set = self.get_set(Right.MANAGE)
        given = self.given(serializers.NewRelationSerializer)
        given |= {"position": given.pop("example"), "eval_set": eval_set, "user": self.user}
        relation, created = (
            gold_editing.promote_tuple(**given) if "system" in given else gold_editing.add_relation(**given)
        )
        return Response(self.answer(relation), status.HTTP_201_CREATED if created else status.HTTP_200_OK)


class RelationDetail(RelationView):
    def get(self, request: Request, **path: Any) -> Response:
        """The latest version of a relation. If it was deleted, `current` is false."""
        return Response(self.answer(gold_editing.latest_version(self.get_set(), path["key"])))

    @extend_schema(request=serializers.RelationChangeSerializer)
    def patch(self, request: Request, **path: Any) -> Response:
        """Edit a relation. It keeps its key, and so its labels."""
        eval_set = self.get_set(Right.MANAGE)
        given = self.given(serializers.RelationChangeSerializer)
        return Response(
            self.answer(gold_editing.edit_relation(eval_set=eval_set, user=self.user, key=path["key"], **given))
        )

    @extend_schema(parameters=[serializers.SeenVersionSerializer])
    def delete(self, request: Request, **path: Any) -> Response:
        """Delete a relation. It can be restored."""
        eval_set = self.get_set(Right.MANAGE)
        given = self.given(serializers.SeenVersionSerializer, request.query_params)
        gold_editing.delete_relation(eval_set=eval_set, user=self.user, key=path["key"], **given)
        return Response(status=status.HTTP_204_NO_CONTENT)


class RelationRestoring(RelationView):
    @extend_schema(request=serializers.RestoringSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        """Undo an edit or a deletion, as a new version."""
        eval_set = self.get_set(Right.MANAGE)
        given = self.given(serializers.RestoringSerializer)
        restored = gold_editing.restore_relation(eval_set=eval_set, user=self.user, key=path["key"], **given)
        return Response(self.answer(restored))
