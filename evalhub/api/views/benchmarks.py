"""Publishing systems, and a task's history."""

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.accounts.roles import Right
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.benchmarks import access, history, publishing
from scoring.errors import InputError


class PublicationSerializer(serializers.Serializer):
    system = serializers.CharField()
    published = serializers.BooleanField(default=True, help_text="False withdraws it.")
    set = serializers.CharField(
        default="", allow_blank=True, write_only=True, help_text="Needed for a hidden set, unless it is the only one."
    )
    private_on = serializers.ListField(
        child=serializers.CharField(), read_only=True, help_text="The sets on which publishing left it private, if any."
    )


class EntrySerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    author = serializers.CharField(help_text="Empty for a command or a worker.")
    text = serializers.CharField()


class Publication(View):
    serializer_class = PublicationSerializer

    @extend_schema(tags=["runs"])
    def post(self, request: Request, task: str) -> Response:
        """Publish or withdraw a system of yours, with all its versions. A manager may for any.

        All open sets go together, and each set with hidden references goes alone. Without `set`, the system is
        published on the open sets, or on its only set, and withdrawn from all.
        """
        found = access.get_task(self.user, task)
        given = validated(self.serializer_class, request.data).validated_data
        system = publishing.publishable(self.user, found).filter(name=given["system"]).first()
        if system is None:
            raise Http404("You have no such system in this task.")
        eval_set = access.get_set(self.user, task, given["set"], without_gold=True) if given["set"] else None
        # DRF reads a form without the field as False, as it would an unticked box.
        published = given["published"] or "published" not in request.data
        publishing.set_published(system=system, eval_set=eval_set, published=published, user=self.user)
        left = publishing.sets_of(system, published=False) if published else []
        return Response({"system": system.name, "published": published, **({"private_on": left} if left else {})})


class History(View):
    serializer_class = EntrySerializer

    @extend_schema(
        parameters=[OpenApiParameter("subject", description="`gold` (the default), `members`, `access` or `labels`.")],
        responses=serializer_class(many=True),
    )
    def get(self, request: Request, task: str) -> Response:
        """Who changed what, newest first. For managers."""
        found, subject = access.get_task(request.user, task, Right.MANAGE), request.query_params.get("subject")
        if (log := history.logs().get(subject or history.Subject.GOLD)) is None:
            raise InputError(f"There is no history of {subject!r}. Choose from: {', '.join(history.logs())}.")
        entries = [log.entry(row) for row in self.paginate_queryset(log.rows(found)) or []]
        return self.get_paginated_response(self.get_serializer(entries, many=True).data)
