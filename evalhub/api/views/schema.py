from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import redirect
from drf_spectacular.renderers import OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.api.prefilled import SchemaWithExamples


class Schema(SpectacularAPIView):
    """The OpenAPI schema as JSON, or YAML with `?format=yaml`. A browser is sent on to the page that shows it."""

    generator_class = SchemaWithExamples

    def get_renderers(self) -> list[Any]:
        return [OpenApiYamlRenderer() if self.request.GET.get("format") == "yaml" else OpenApiJsonRenderer2()]

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Response | HttpResponseBase:
        if "text/html" in request.headers.get("Accept", "") and "format" not in request.query_params:
            return redirect("api-docs")
        return super().get(request, *args, **kwargs)
