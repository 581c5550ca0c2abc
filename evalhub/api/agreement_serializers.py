"""The shapes of the agreement between scores. They describe responses for the schema."""

from rest_framework import serializers


def _figure(help_text: str) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=help_text)


class LevelSerializer(serializers.Serializer):
    n = serializers.IntegerField(help_text="The number of systems, outputs or examples.")
    pearson = _figure("Pearson's r.")
    kendall = _figure("Kendall's tau-b.")
    pairwise_accuracy = _figure("The share of pairs that both order alike, or both tie.")


class TwoByTwoSerializer(serializers.Serializer):
    a = serializers.ListField(child=serializers.FloatField(), help_text="The values of the rows, the better first.")
    b = serializers.ListField(child=serializers.FloatField(), help_text="The values of the columns, likewise.")
    counts = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))


class FiguresSerializer(serializers.Serializer):
    pearson = _figure("At `level`.")
    kendall = _figure("Tau-b, at `level`.")
    level = serializers.CharField(help_text="`systems`, or `items` if there are fewer than three systems.")
    tie_calibrated_accuracy = _figure("From 0 to 1.")
    threshold = _figure("The largest gap in `b` that counts as a tie there.")
    tied_by_truth = _figure("The accuracy of a score that ties every pair.")
    soft_pairwise_accuracy = _figure("From 0 to 1.")
    kappa = _figure("Cohen's kappa, for two scores that say yes or no.")
    agreement = _figure("The share of outputs on which two such scores agree.")
    table = TwoByTwoSerializer(allow_null=True)
    systems = LevelSerializer(help_text="With a point for each system.")
    items = LevelSerializer(help_text="With a point for each output.")
    within_examples = LevelSerializer(help_text="Among the outputs of one example, averaged over the examples.")
    outputs = serializers.IntegerField(help_text="How many have both scores.")
    examples = serializers.IntegerField(help_text="How many have such an output.")
    sampled = serializers.IntegerField(allow_null=True, help_text="How many of the examples were used, if not all.")


class TwoScoresSerializer(serializers.Serializer):
    a = serializers.FloatField()
    b = serializers.FloatField()


class DisputeSerializer(TwoScoresSerializer):
    system = serializers.CharField()
    index = serializers.IntegerField()


class ScorePairSerializer(FiguresSerializer):
    pending = serializers.IntegerField(help_text="Scores that workers have yet to deliver.")
    a = serializers.CharField()
    b = serializers.CharField()
    points = serializers.DictField(child=TwoScoresSerializer(), help_text="By system, on the shared examples.")
    overrated = DisputeSerializer(many=True, help_text="The outputs that `b` ranks furthest above where `a` does.")
    underrated = DisputeSerializer(many=True, help_text="The reverse.")


class RankedScoresSerializer(serializers.Serializer):
    pending = serializers.IntegerField(help_text="Scores that workers have yet to deliver.")
    a = serializers.CharField()
    ranked_by = serializers.CharField()
    scores = serializers.DictField(child=FiguresSerializer(), help_text="All other scores, the best first.")
