"""The shapes of scores across sets, standings and head-to-head matrices. They describe responses for the schema."""

from rest_framework import serializers

from evalhub.api.score_serializers import EstimateSerializer
from evalhub.api.serializers import NamesField


def _by_set_and_system() -> serializers.DictField:
    return serializers.DictField(
        child=serializers.DictField(child=EstimateSerializer()), help_text="By set, then by system."
    )


class TaskScoresSerializer(serializers.Serializer):
    pending = serializers.IntegerField()
    metric = serializers.CharField(allow_null=True)
    sets = _by_set_and_system()
    covered = serializers.DictField(help_text="Likewise: the examples behind a score that covers only part of its set.")
    partial = serializers.DictField(child=NamesField(), help_text="By set, the systems that lack an output in it.")  # type: ignore[assignment]
    examples = serializers.DictField(child=serializers.IntegerField(), help_text="By set, how many are scored.")


class MeanSerializer(serializers.Serializer):
    score = serializers.FloatField(help_text="The mean over the sets.")
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    best_rank = serializers.IntegerField(allow_null=True, help_text="Null where there are no tests.")
    worst_rank = serializers.IntegerField(allow_null=True)
    cluster = serializers.IntegerField(allow_null=True, help_text="It is significantly better than all later clusters.")
    tied_with = NamesField()


class RankingSerializer(serializers.Serializer):
    pending = serializers.IntegerField(help_text="Scores that workers have yet to deliver.")
    metric = serializers.CharField()
    higher_is_better = serializers.BooleanField()
    sets = NamesField(help_text="The sets of the mean.")
    left_out = NamesField(required=False, help_text="The chosen sets on which no system has this score.")
    incomplete = NamesField(help_text="The systems that lack a set or a part of one. They are not ranked.")
    references = NamesField(help_text="The systems that are a reference of some set, rated like the others.")
    notes = NamesField(help_text="Such as a signature that differs between the sets.")


class StandingsSerializer(RankingSerializer):
    systems = serializers.DictField(child=MeanSerializer(), help_text="Best first.")
    by_set = _by_set_and_system()
    partial = serializers.DictField(child=NamesField(), help_text="By set, the systems that cover only part of it.")  # type: ignore[assignment]
    signatures = serializers.DictField(child=serializers.CharField(), help_text="By set.")


class PairSerializer(serializers.Serializer):
    delta = serializers.FloatField(allow_null=True, help_text="The first system's score minus the second's.")
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    p_value = serializers.FloatField(allow_null=True, help_text="Null without a test, and where the gold is hidden.")
    better = serializers.CharField(allow_null=True, help_text="The system that is significantly better, if either is.")


class HeadToHeadSerializer(RankingSerializer):
    pairs = serializers.DictField(
        child=serializers.DictField(child=PairSerializer()), help_text="By the first system, then by the second."
    )
