"""Adding references, sources, media or documents to a stored set."""

from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.accounts.roles import Right
from evalhub.api.upload_serializers import AdditionSerializer, ImportedSetSerializer
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.importing.additions import add_to_set
from evalhub.importing.upload_files import files_of
from evalhub.importing.uploads import read_options


@extend_schema(tags=["sets"])
class Addition(View):
    serializer_class = ImportedSetSerializer
    upload_serializer = AdditionSerializer
    parser_classes = [MultiPartParser]

    @extend_schema(request=upload_serializer)
    def post(self, request: Request, **slugs: str) -> Response:
        """Add references, sources, media or documents to a set. Its first references start scoring. For managers."""
        eval_set = self.get_set(Right.MANAGE)
        data = validated(self.upload_serializer, request.data).validated_data
        imported = add_to_set(
            eval_set=eval_set,
            files=files_of(request.FILES),
            options=read_options(data),
            replace_references=data["replace_references"],
            user=self.user,
        )
        return Response(self.get_serializer(imported).data)
