from rest_framework import serializers

from evalhub.api.score_serializers import ExampleSerializer, NamesField


class DocumentScoreSerializer(serializers.Serializer):
    score = serializers.FloatField()
    covered = serializers.IntegerField(help_text="How many examples it rests on.")


class DocumentSerializer(serializers.Serializer):
    name = serializers.CharField()
    tags = NamesField()
    size = serializers.IntegerField(help_text="How many examples it has.")
    examples = serializers.IntegerField(help_text="How many of them are in the slice. Only those are scored.")
    opening = serializers.CharField(allow_blank=True)
    scores = serializers.DictField(child=DocumentScoreSerializer(), help_text="By system, under `metric`.")
    gap = DocumentScoreSerializer(
        allow_null=True, help_text="The lead of `a` on the examples that both cover. Positive where `a` is better."
    )


class ChosenPageSerializer(serializers.Serializer):
    pending = serializers.IntegerField(help_text="How many scores are still being computed.")
    metric = serializers.CharField(allow_null=True)
    a = serializers.CharField(allow_null=True)
    b = serializers.CharField(allow_null=True)
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)


class DocumentsPageSerializer(ChosenPageSerializer):
    results = DocumentSerializer(many=True)


class OneDocumentSerializer(DocumentSerializer, ChosenPageSerializer):
    metrics = serializers.DictField(
        child=serializers.DictField(child=serializers.FloatField()), help_text="Every score, by metric and system."
    )
    previous_document = serializers.CharField(allow_null=True, help_text="In the order of `sort`.")
    next_document = serializers.CharField(allow_null=True)
    results = ExampleSerializer(many=True, help_text="A page of all its examples, whatever the slice.")
