from dataclasses import replace
from typing import Any

from rest_framework import serializers

from annotations.labels.serializers import DraftSerializer, LabelContentSerializer
from annotations.labels.services import Draft
from annotations.labels.targets import Place
from annotations.rating.drafts import MAX_LABELS, DraftWork
from annotations.rating.suggestions import MAX_SUGGESTIONS

_DAY_SECONDS = 24 * 3600


class AssignmentLabelSerializer(DraftSerializer):
    pass


class OwnLabelSerializer(LabelContentSerializer):
    key = serializers.UUIDField()
    suggestion = serializers.CharField(required=False, help_text="The id of the suggestion that it was made from.")


class WorkSerializer(serializers.Serializer):
    labels = serializers.ListField(child=OwnLabelSerializer(), max_length=MAX_LABELS, help_text="All of them.")
    response = serializers.DictField(default=dict, help_text="Empty until the rater has answered.")
    dismissed = serializers.ListField(
        child=serializers.CharField(), default=list, max_length=MAX_SUGGESTIONS, help_text="Ids of suggestions."
    )

    def validate_labels(self, labels: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len({label["key"] for label in labels}) < len(labels):
            raise serializers.ValidationError("Two labels have the same key.")
        return labels


class SavedWorkSerializer(WorkSerializer):
    version = serializers.IntegerField(help_text="The one you last saw. If there is a newer: 409.")
    seconds = serializers.FloatField(default=0, min_value=0, help_text="All the active time on this item so far.")
    submit = serializers.BooleanField(default=False, help_text="Also hand it in.")
    reopen = serializers.BooleanField(default=False, help_text="A change may make a submitted item a draft again.")

    def arguments(self) -> dict[str, Any]:
        data = self.validated_data
        return {
            "work": DraftWork([_draft(label) for label in data["labels"]], data["response"], data["dismissed"]),
            "seconds": min(_DAY_SECONDS, data["seconds"]),
            **{name: data[name] for name in ("version", "submit", "reopen")},
        }


def _draft(label: dict[str, Any]) -> Draft:
    place = Place(**{name: label[name] for name in Place.__dataclass_fields__ if name in label})
    content = {name: label[name] for name in ("key", "classes", "severity", "comment", "text") if name in label}
    draft = Draft(place, **content)
    return replace(draft, extra={"suggestion": label["suggestion"]}) if "suggestion" in label else draft


class OfferSerializer(serializers.Serializer):
    id = serializers.CharField()
    reason = serializers.CharField()
    label = LabelContentSerializer()  # type: ignore[assignment]


class RatingItemSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    version = serializers.IntegerField()
    submitted = serializers.BooleanField()
    seconds = serializers.FloatField()
    html = serializers.CharField(help_text="As the labelling page draws it.")
    empty = serializers.BooleanField(help_text="The output is empty, and the source is not.")
    draft = WorkSerializer()
    suggestions = OfferSerializer(many=True)


class RatingProgressSerializer(serializers.Serializer):
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    estimated = serializers.BooleanField(help_text="`total` may still change as the work is shared out.")


class WorkReceiptSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    progress = RatingProgressSerializer(required=False, help_text="After a submission.")


class HeldItemsSerializer(serializers.Serializer):
    have = serializers.ListField(
        child=serializers.IntegerField(), default=list, max_length=1000, help_text="Ids of items not to send again."
    )


class RatingQueueSerializer(serializers.Serializer):
    open = serializers.ListField(child=serializers.IntegerField(), help_text="Your open assignments, in order.")
    items = RatingItemSerializer(many=True, help_text="The first few of them.")
    submitted = serializers.ListField(child=serializers.IntegerField(), help_text="Your latest, newest first.")
    progress = RatingProgressSerializer()
