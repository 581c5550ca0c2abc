from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotations.models import Taxonomy
from annotations.taxonomies.queries import readable_taxonomies
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.api.views.base import View


class ErrorClassSerializer(serializers.Serializer):
    slug = serializers.CharField()
    name = serializers.CharField()
    path = serializers.CharField()
    parent = serializers.CharField(allow_null=True)  # type: ignore[assignment]
    description = serializers.CharField()
    colour = serializers.CharField()
    hotkey = serializers.CharField()
    retired = serializers.BooleanField(help_text="Pages no longer offer it. Its labels stay, and still count.")
    weights = serializers.DictField(child=serializers.FloatField(), help_text="Its penalty at each severity.")


class SeveritySerializer(serializers.Serializer):
    slug = serializers.CharField()
    name = serializers.CharField()
    hotkey = serializers.CharField()
    weight = serializers.FloatField()


class TaxonomySerializer(serializers.Serializer):
    slug = serializers.CharField()
    name = serializers.CharField()
    description = serializers.CharField()
    classes = ErrorClassSerializer(many=True)
    severities = serializers.ListField(child=serializers.CharField())
    severity_details = SeveritySerializer(many=True)


@extend_schema(tags=["taxonomies"])
class TaxonomyView(View):
    serializer_class = TaxonomySerializer

    def readable(self) -> QuerySet[Taxonomy]:
        return readable_taxonomies(self.request.user).prefetch_related("classes", "severities")


class Taxonomies(TaxonomyView):
    @extend_schema(operation_id="taxonomies_list", responses=TaxonomySerializer(many=True))
    def get(self, request: Request) -> Response:
        """The shared taxonomies and those of your tasks; without signing in, the built-in ones."""
        page = self.paginate_queryset(self.readable()) or []
        return self.get_paginated_response([TaxonomyTree(taxonomy).to_json() for taxonomy in page])


class TaxonomyDetail(TaxonomyView):
    def get(self, request: Request, slug: str) -> Response:
        """The classes and severities of a taxonomy. Any class goes with any severity."""
        return Response(TaxonomyTree(get_object_or_404(self.readable(), slug=slug)).to_json())
