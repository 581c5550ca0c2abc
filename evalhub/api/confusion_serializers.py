"""The shape of the commonest confusions. It describes the response for the schema."""

from rest_framework import serializers

from evalhub.api.statistics_serializers import CountedSerializer


class ErrorTotalsSerializer(serializers.Serializer):
    substitutions = serializers.IntegerField()
    insertions = serializers.IntegerField()
    deletions = serializers.IntegerField()
    reference_length = serializers.IntegerField(help_text="What the error rate divides by.")


class CommonErrorSerializer(serializers.Serializer):
    reference = serializers.CharField(help_text="Empty for an insertion.")
    output = serializers.CharField(help_text="Empty for a deletion.")
    count = serializers.IntegerField(help_text="In all systems together.")
    examples = serializers.IntegerField()
    systems = serializers.DictField(child=serializers.IntegerField(), help_text="The count of each system.")
    url = serializers.CharField(help_text="The page that lists its examples. `SET/examples/` takes its parameters.")


class ConfusionsSerializer(CountedSerializer):
    unit = serializers.CharField(help_text="`word` or `character`.")
    systems = serializers.DictField(child=ErrorTotalsSerializer(), help_text="Those that are counted so far.")
    substitutions = CommonErrorSerializer(many=True)
    insertions = CommonErrorSerializer(many=True)
    deletions = CommonErrorSerializer(many=True)
