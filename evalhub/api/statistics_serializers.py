"""The shapes of statistics, n-grams and differences. They describe responses for the schema."""

from rest_framework import serializers

from evalhub.api.score_serializers import ResampledSerializer

_EXAMPLES = "The page that lists its examples. `SET/examples/` takes the same parameters."


class CountedSerializer(serializers.Serializer):
    pending = serializers.IntegerField(help_text="Jobs that workers have yet to finish.")
    failed = serializers.ListField(child=serializers.CharField(), help_text="Why texts could not be counted.")
    examples = serializers.IntegerField(help_text="In the slice.")


class TextSerializer(serializers.Serializer):
    tokenizer = serializers.CharField()
    sentences = serializers.IntegerField()
    empty = serializers.IntegerField()
    tokens = serializers.IntegerField()
    distinct_tokens = serializers.IntegerField()
    characters = serializers.IntegerField()
    lengths = serializers.ListField(help_text="Pairs of a length in tokens and how many sentences have it.")
    frequencies = serializers.ListField(help_text="`rank`, `token` and `count`, for ranks on a logarithmic scale.")


class StatsSerializer(CountedSerializer):
    texts = serializers.DictField(
        child=TextSerializer(), help_text="By `source.NAME`, `reference.NAME`, `output.NAME`."
    )
    tags = serializers.DictField(child=serializers.IntegerField())
    machine_tags = serializers.DictField(child=serializers.IntegerField())
    metric = serializers.CharField()
    sentence_scores = serializers.DictField(help_text="The bins' `edges`, and the quartiles and `counts` of `systems`.")


class NgramSerializer(serializers.Serializer):
    text = serializers.CharField()
    count = serializers.IntegerField()
    examples = serializers.IntegerField()
    url = serializers.CharField(help_text=_EXAMPLES)


class NgramsSerializer(CountedSerializer):
    text = serializers.CharField(allow_null=True)
    ngrams = serializers.DictField(child=NgramSerializer(many=True), help_text="By order, the most frequent first.")


class GapSerializer(serializers.Serializer):
    name = serializers.CharField()
    examples = serializers.IntegerField()
    score_a = serializers.FloatField()
    score_b = serializers.FloatField()
    delta = serializers.FloatField(help_text="a minus b.")
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class SliceGapSerializer(GapSerializer):
    origin = serializers.CharField(help_text="`tag`, `machine tag` or `length`.")
    p_value = serializers.FloatField(allow_null=True, help_text="Corrected for the number of slices.")
    p_uncorrected = serializers.FloatField(allow_null=True)
    significant = serializers.BooleanField()
    url = serializers.CharField(help_text=_EXAMPLES)


class LeadSerializer(serializers.Serializer):
    text = serializers.CharField()
    order = serializers.IntegerField()
    gained = serializers.IntegerField(help_text="How often only this system has it right.")
    lost = serializers.IntegerField(help_text="How often only the other has.")
    examples = serializers.IntegerField()
    url = serializers.CharField(help_text=_EXAMPLES)


class WordBandSerializer(GapSerializer):
    words = serializers.IntegerField()
    ahead = serializers.DictField(help_text="For `a` and `b`: the `examples` with more words right, and their `url`.")


class DifferencesSerializer(CountedSerializer, ResampledSerializer):
    metric = serializers.CharField()
    slices = SliceGapSerializer(many=True)
    ngrams = serializers.DictField(child=LeadSerializer(many=True), help_text="For `a` and `b`.")
    words = WordBandSerializer(many=True)


class NewTagSerializer(serializers.Serializer):
    name = serializers.CharField()
    examples = serializers.IntegerField(read_only=True)
