"""Going back to earlier gold or an earlier version, removing a reference, and deciding about a folder's gold."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from evalhub.accounts.roles import Right
from evalhub.api.serializers import ImportedRunSerializer, NamesField
from evalhub.api.validation import validated
from evalhub.api.views.base import View
from evalhub.importing import gold, services, waiting_gold


class ReplacedGoldSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    at = serializers.DateTimeField(source="change.created_at")
    author = serializers.CharField(source="change.author", help_text="Empty for a command or a worker.")
    text = serializers.CharField(source="change.text", help_text="The change that replaced it.")


class WaitingGoldSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    path = serializers.CharField(source="folder.path", help_text="Below the watched root.")
    differences = serializers.CharField()


class GoldDecisionSerializer(serializers.Serializer):
    decision = serializers.ChoiceField(["keep", "replace"], help_text="What becomes of the stored gold.")


class GoldChangesSerializer(serializers.Serializer):
    changes = NamesField(help_text="In words. Empty if the gold is as it was.")


class ReferenceSerializer(serializers.Serializer):
    name = serializers.CharField(trim_whitespace=False)


class EarlierVersionSerializer(serializers.Serializer):
    system = serializers.CharField()
    version = serializers.IntegerField(min_value=1)


@extend_schema(tags=["sets"])
class ReplacedGoldList(View):
    serializer_class = ReplacedGoldSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, **slugs: str) -> Response:
        """The earlier states of the gold that can be restored, newest first. For managers."""
        return self.paged(self.get_set(Right.MANAGE).replaced_gold.select_related("change"))


@extend_schema(tags=["sets"])
class GoldRestoration(View):
    serializer_class = GoldChangesSerializer

    @extend_schema(request=None)
    def post(self, request: Request, id: int, **slugs: str) -> Response:
        """Bring all the gold back as it was before that change, and score again. The present gold is kept."""
        replaced = get_object_or_404(self.get_set(Right.MANAGE).replaced_gold, pk=id)
        return Response({"changes": gold.restore_gold(replaced=replaced, user=self.user)})


@extend_schema(tags=["sets"])
class ReferenceRemoval(View):
    serializer_class = GoldChangesSerializer

    @extend_schema(request=ReferenceSerializer)
    def post(self, request: Request, **slugs: str) -> Response:
        """Take one of several references out, and score again. The present gold is kept."""
        eval_set = self.get_set(Right.MANAGE)
        given = validated(ReferenceSerializer, request.data).validated_data
        return Response({"changes": gold.remove_reference(eval_set=eval_set, **given, user=self.user)})


@extend_schema(tags=["sets"])
class WaitingGoldList(View):
    serializer_class = WaitingGoldSerializer

    @extend_schema(responses=serializer_class(many=True))
    def get(self, request: Request, **slugs: str) -> Response:
        """The changes to the gold in a watched folder that wait for a decision. For managers."""
        return self.paged(self.get_set(Right.MANAGE).waiting_gold.select_related("folder"))


@extend_schema(tags=["sets"])
class GoldDecision(View):
    serializer_class = GoldChangesSerializer

    @extend_schema(request=GoldDecisionSerializer)
    def post(self, request: Request, id: int, **slugs: str) -> Response:
        """Replace the stored gold with the watched folder's, or keep it."""
        eval_set = self.get_set(Right.MANAGE)
        take = validated(GoldDecisionSerializer, request.data).validated_data["decision"] == "replace"
        return Response({"changes": waiting_gold.decide(eval_set=eval_set, waiting_id=id, take=take, user=self.user)})


@extend_schema(tags=["runs"])
class VersionRestoration(View):
    serializer_class = ImportedRunSerializer
    without_gold = True

    @extend_schema(request=EarlierVersionSerializer, responses={202: serializer_class})
    def post(self, request: Request, **slugs: str) -> Response:
        """Go back to an earlier version of a system: its outputs become a new, newest version."""
        eval_set = self.get_set(Right.SUBMIT)
        given = validated(EarlierVersionSerializer, request.data).validated_data
        run = services.restore_version(eval_set=eval_set, **given, user=self.user)
        return Response(self.get_serializer(run).data, status.HTTP_202_ACCEPTED)
