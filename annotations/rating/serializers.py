from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from annotations.labels.serializers import DraftSerializer, LabelContentSerializer
from annotations.rating.drafts import MAX_SECONDS
from annotations.rating.suggestions import MAX_SUGGESTIONS
from annotations.rating.work import MAX_LABELS, Work
from annotations.sessions.documents import MAX_SEGMENTS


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
    no_errors = serializers.BooleanField(
        required=False, help_text="You have read this segment of a document, and found nothing to mark."
    )

    def validate_labels(self, labels: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if len({label["key"] for label in labels}) < len(labels):
            raise serializers.ValidationError("Two labels have the same key.")
        return labels


class SavedWorkSerializer(WorkSerializer):
    version = serializers.IntegerField(help_text="The one you last saw. If there is a newer: 409.")
    seconds = serializers.FloatField(default=0, min_value=0, help_text="All the active time on this item so far.")
    submit = serializers.BooleanField(default=False, help_text="Also hand it in.")
    reopen = serializers.BooleanField(
        default=False, help_text="Take changes to a submitted item. Its rating stands until they are submitted."
    )
    postpone = serializers.BooleanField(
        default=False,
        help_text="If the session is paused or closed, store it all the same, and submit it when it opens.",
    )


def work_arguments(data: Mapping[str, Any]) -> dict[str, Any]:
    """For `save_work`, from the data of a `SavedWorkSerializer`."""
    return {
        "work": Work.from_json(data),
        "seconds": min(MAX_SECONDS, data["seconds"]),
        **{name: data[name] for name in ("version", "submit", "reopen", "postpone")},
    }


class OfferSerializer(serializers.Serializer):
    id = serializers.CharField()
    reason = serializers.CharField()
    by_model = serializers.BooleanField(required=False, help_text="A model marked it, and no rule.")
    label = LabelContentSerializer()  # type: ignore[assignment]


class RatingSegmentSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    document = serializers.IntegerField(required=False, help_text="The id of the whole document that it is part of.")
    version = serializers.IntegerField()
    title = serializers.CharField(help_text="Names the item to its rater.")
    submitted = serializers.BooleanField()
    seconds = serializers.FloatField()
    empty = serializers.BooleanField(help_text="The output is empty, and the source is not.")
    draft = WorkSerializer()
    rating = WorkSerializer(allow_null=True, help_text="What you submitted last. It counts, whatever the draft is.")
    suggestions = OfferSerializer(many=True)


class RatingItemSerializer(RatingSegmentSerializer):
    html = serializers.CharField(help_text="As the labelling page draws it.")


class RatingDocumentSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="It tells your documents in this session apart.")
    html = serializers.CharField(help_text="As the labelling page draws it.")
    segments = RatingSegmentSerializer(many=True, help_text="Your assignments in it.")


class RatingProgressSerializer(serializers.Serializer):
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    estimated = serializers.BooleanField(help_text="`total` may still change as the work is shared out.")


class WorkReceiptSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    progress = RatingProgressSerializer(required=False, help_text="After a submission.")
    postponed = serializers.BooleanField(
        required=False, help_text="After a submission that counts once the session opens."
    )


class HeldItemsSerializer(serializers.Serializer):
    have = serializers.ListField(
        child=serializers.IntegerField(), default=list, max_length=1000, help_text="Ids of items not to send again."
    )


class RatingQueueSerializer(serializers.Serializer):
    open = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="Your assignments with changes that are not submitted, then the open ones.",
    )
    items = RatingItemSerializer(many=True, help_text="The first few of them.")
    submitted = serializers.ListField(child=serializers.IntegerField(), help_text="Your latest, newest first.")
    progress = RatingProgressSerializer()


class SavedSegmentSerializer(SavedWorkSerializer):
    id = serializers.IntegerField(help_text="Of its assignment.")


class SavedDocumentSerializer(serializers.Serializer):
    segments = SavedSegmentSerializer(many=True, max_length=MAX_SEGMENTS)  # type: ignore[call-arg]


class DocumentReceiptSerializer(serializers.Serializer):
    segments = WorkReceiptSerializer(many=True, help_text="In the order in which they were sent.")
    progress = RatingProgressSerializer()


class HeldDocumentsSerializer(HeldItemsSerializer):
    ahead = serializers.BooleanField(default=False, help_text="Also claim a document behind the one that you are at.")


class DocumentQueueSerializer(RatingQueueSerializer):
    open = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="Your documents with changes that are not submitted, then the open ones.",
    )
    items = RatingDocumentSerializer(many=True, help_text="The first two of them.")  # type: ignore[assignment]
