"""The labels of a set. Writing goes to its standing session."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.exchange.exports.finished_work import FinishedWork
from annotations.exchange.exports.formats import labels_file, set_formats
from annotations.labels import serializers, services
from annotations.labels.outputs import get_output
from annotations.labels.queries import (
    changeable_label,
    in_reading_order,
    label_row,
    label_rows,
    model_labels,
    readable_labels,
)
from annotations.labels.standing_session import label_output
from annotations.labels.targets import Place
from annotations.models import ErrorLabel
from annotations.models.labels import LabelQuerySet
from evalhub.accounts.roles import Right
from evalhub.api.parameters import formats
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.benchmarks import access


@extend_schema(tags=["labels"])
class LabelView(View):
    serializer_class: Any = serializers.LabelSerializer

    def visible(self) -> LabelQuerySet:
        eval_set = self.get_set(Right.LABEL)
        rights = access.rights_in(self.user, eval_set.task)
        return readable_labels(self.user, eval_set, rights) | model_labels(self.user, eval_set, rights)

    def changeable(self) -> ErrorLabel:
        return changeable_label(self.user, self.get_set(Right.LABEL), self.kwargs["key"])


class Labels(LabelView):
    @extend_schema(
        operation_id="labels_list",
        parameters=[formats("json", *set_formats())],
        responses=serializers.LabelSerializer(many=True),
    )
    def get(self, request: Request, **slugs: str) -> HttpResponseBase:
        """The labels that you may see, on every version of every system: in pages, or whole as a file."""
        if (file_format := request.query_params.get("format") or "json") != "json":
            eval_set = self.get_set(Right.LABEL)
            work = FinishedWork.of_set(eval_set, self.user, access.rights_in(self.user, eval_set.task))
            return labels_file(f"{slugs['set']}-labels", file_format, work)
        visible = self.visible()
        page = self.paginate_queryset(in_reading_order(visible).values_list("pk", flat=True)) or []
        return self.get_paginated_response(list(label_rows(in_reading_order(visible.filter(pk__in=page)))))

    @extend_schema(
        request=serializers.NewLabelSerializer, responses=dict.fromkeys([200, 201], serializers.LabelSerializer)
    )
    def post(self, request: Request, **slugs: str) -> Response:
        """Label an output. 200: your label with this key is there already, and stays as it is."""
        eval_set = self.get_set(Right.LABEL)
        given = validated(serializers.NewLabelSerializer, request.data)
        data = given.validated_data
        prediction = get_output(self.user, eval_set, data["system"], data["example"], data.get("run_version"))
        label, created = label_output(user=self.user, prediction=prediction, draft=given.draft())
        return Response(label_row(label), status.HTTP_201_CREATED if created else status.HTTP_200_OK)


class LabelDetail(LabelView):
    def get(self, request: Request, **path: Any) -> Response:
        """One label."""
        return Response(label_row(get_object_or_404(self.visible(), key=path["key"])))

    @extend_schema(request=serializers.LabelChangeSerializer)
    def patch(self, request: Request, **path: Any) -> Response:
        """Change a label of your own; a manager, anyone's."""
        label = self.changeable()
        given = validated(serializers.LabelChangeSerializer, request.data)
        moved = given.place_fields()
        place = replace(Place.of(label), **moved) if moved or "text" in given.validated_data else None
        changed = services.edit_label(label=label, user=self.user, place=place, **given.content("version"))
        return Response(label_row(changed))

    @extend_schema(parameters=[serializers.LabelVersionSerializer])
    def delete(self, request: Request, **path: Any) -> Response:
        """Delete a label. It can be restored."""
        label = self.changeable()
        given = validated(serializers.LabelVersionSerializer, request.query_params)
        services.delete_label(label=label, user=self.user, **given.validated_data)
        return Response(status=status.HTTP_204_NO_CONTENT)


class LabelRestoring(LabelView):
    @extend_schema(request=None)
    def post(self, request: Request, **path: Any) -> Response:
        """Undo a deletion."""
        return Response(label_row(services.restore_label(label=self.changeable(), user=self.user)))


class LabelHistory(LabelView):
    serializer_class = serializers.LabelRevisionSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        """Every state that a label has had, for its author or a manager."""
        return self.paged(self.changeable().revisions.select_related("author__user"))
