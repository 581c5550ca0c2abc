from typing import Any

from rest_framework import serializers

from annotations.labels.services import Draft
from annotations.labels.targets import Place
from annotations.models import ErrorLabel, LabelRevision
from evalhub.api.fields import AnyTextField

MAX_COMMENT_CHARACTERS = 5000
MAX_CLASSES = 50


def _index(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, required=False, allow_null=True, help_text=help_text)


class PlaceSerializer(serializers.Serializer):
    target = serializers.ChoiceField(ErrorLabel.Target.choices, required=False, help_text="By default `output`.")
    start = _index("In code points, from 0.")
    end = _index("Exclusive.")
    source_index = _index("For the target `source`.")
    tuple_index = _index("For the targets `tuple` and `part`.")
    part_index = _index("0 is the predicate; the arguments follow.")
    relation_key = serializers.UUIDField(required=False, allow_null=True, help_text="For the target `relation`.")
    text = AnyTextField(
        required=False, allow_blank=True, trim_whitespace=False, help_text="The marked text. If sent, it is checked."
    )

    def place_fields(self) -> dict[str, Any]:
        return {name: value for name, value in self.validated_data.items() if name in Place.__dataclass_fields__}


class LabelContentSerializer(PlaceSerializer):
    classes = serializers.ListField(child=serializers.CharField(), required=False, max_length=MAX_CLASSES)
    severity = serializers.CharField(required=False, allow_blank=True)
    comment = AnyTextField(required=False, allow_blank=True, max_length=MAX_COMMENT_CHARACTERS)

    def content(self, *more: str) -> dict[str, Any]:
        names = ("classes", "severity", "comment", "text", *more)
        return {name: value for name, value in self.validated_data.items() if name in names}


class DraftSerializer(LabelContentSerializer):
    key = serializers.UUIDField(required=False, help_text="Choose one, and a request sent twice makes one label.")

    def draft(self) -> Draft:
        return Draft(Place(**self.place_fields()), **self.content("key"))


class NewLabelSerializer(DraftSerializer):
    system = serializers.CharField()
    run_version = serializers.IntegerField(min_value=1, required=False, help_text="By default the newest.")
    example = serializers.IntegerField(help_text="Its index, from 0.")


class LabelVersionSerializer(serializers.Serializer):
    version = serializers.IntegerField(required=False, help_text="The one you last saw. If there is a newer: 409.")


class LabelChangeSerializer(LabelContentSerializer, LabelVersionSerializer):
    """What is left out stays."""


class LabelSerializer(LabelContentSerializer):
    key = serializers.UUIDField()
    annotator = serializers.CharField()
    system = serializers.CharField()
    run_version = serializers.IntegerField()
    example = serializers.IntegerField()
    session = serializers.IntegerField()
    purpose = serializers.CharField()
    taxonomy = serializers.CharField()
    origin = serializers.CharField()
    version = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField()
    superseded = serializers.BooleanField(help_text="An adjudication of its item counts in its place.")
    suggested_by_model = serializers.BooleanField(help_text="A person made it by accepting a model's suggestion.")


class LabelRevisionSerializer(serializers.ModelSerializer):
    author = serializers.CharField()
    action = serializers.CharField()

    class Meta:
        model = LabelRevision
        fields = ["version", "action", "author", "created_at", "content"]
