from rest_framework import serializers

from annotations.checking.starting import ANSWERS
from evalhub.api.score_serializers import EstimateSerializer


class CheckFindingSerializer(serializers.Serializer):
    topic = serializers.CharField()
    answer = serializers.CharField()
    detail = serializers.CharField()
    anchor = serializers.CharField(help_text="The `table` that backs it up.")


class PairAgreementSerializer(serializers.Serializer):
    outputs = serializers.IntegerField()
    pearson = serializers.FloatField(allow_null=True)
    kendall = serializers.FloatField(allow_null=True)
    mean_distance = serializers.FloatField(help_text="On people's scale.")
    agreement = serializers.FloatField(allow_null=True, help_text="From 0 to 1. Only for right or wrong, and pairs.")
    kappa = serializers.FloatField(allow_null=True, help_text="Cohen's, for the same answers.")


class CheckAgreementSerializer(serializers.Serializer):
    judge_with_people = PairAgreementSerializer(allow_null=True)
    judge_on_shared = PairAgreementSerializer(allow_null=True, help_text="On the items that were rated twice.")
    people_with_people = PairAgreementSerializer(allow_null=True, help_text="On those same items.")
    unit = serializers.CharField(help_text="What `outputs` counts: `output` or `pair`.")


class BiasSerializer(serializers.Serializer):
    outputs = serializers.IntegerField()
    judge = serializers.FloatField(help_text="Its mean, on people's scale.")
    people = serializers.FloatField()
    gap = EstimateSerializer(help_text="The judge's mean minus people's.")
    against_others = EstimateSerializer(allow_null=True, help_text="That gap minus the gap on all other outputs.")
    is_clear = serializers.BooleanField(help_text="Whether that differs from 0 after Bonferroni's correction.")


class LengthBandSerializer(serializers.Serializer):
    shortest = serializers.IntegerField(help_text="In characters.")
    longest = serializers.IntegerField()
    bias = BiasSerializer()


class PositionBiasSerializer(serializers.Serializer):
    pairs = serializers.IntegerField()
    consistent = serializers.FloatField(help_text="The percentage with the same verdict in both orders.")
    first_preferred = EstimateSerializer(allow_null=True, help_text="A percentage, ties aside. A fair judge has 50.")
    is_clear = serializers.BooleanField()


class BiasesSerializer(serializers.Serializer):
    rescaled = serializers.BooleanField(help_text="Whether the judge was given the mean and the spread of people.")
    by_system = serializers.DictField(child=BiasSerializer())
    by_length = LengthBandSerializer(many=True)
    by_position = PositionBiasSerializer(allow_null=True, help_text="Only for a model that compared pairs.")


class MistakeSerializer(serializers.Serializer):
    system = serializers.CharField()
    index = serializers.IntegerField(help_text="The example's, from 0.")
    judge = serializers.FloatField(help_text="On its own scale.")
    people = serializers.FloatField()
    reason = serializers.CharField(help_text="The judge's. Empty if it gave none, or you may not read it.")
    sources = serializers.ListField(child=serializers.CharField())
    references = serializers.ListField(child=serializers.CharField())
    text = serializers.CharField()


class CorrectedSystemSerializer(serializers.Serializer):
    judge = serializers.FloatField(allow_null=True, help_text="Its own score of all outputs.")
    people = EstimateSerializer(allow_null=True, help_text="From their ratings alone.")
    corrected = EstimateSerializer(allow_null=True, help_text="Null, like `people`, without a random sample.")
    outputs = serializers.IntegerField()
    judged = serializers.IntegerField()
    rated = serializers.IntegerField()
    passed_over = serializers.IntegerField(help_text="Outputs that were left unrated while later ones were rated.")


class CheckReportSerializer(serializers.Serializer):
    judge = serializers.CharField()
    people = serializers.CharField()
    summary = CheckFindingSerializer(many=True, help_text="The findings, in plain words.")
    cautions = serializers.ListField(child=serializers.CharField())
    outputs = serializers.IntegerField(help_text="Those that both the judge and people scored.")
    raters = serializers.IntegerField(allow_null=True, help_text="Null for scores from elsewhere.")
    agreement = CheckAgreementSerializer()
    bias = BiasesSerializer()
    most_wrong = MistakeSerializer(many=True)
    systems = serializers.DictField(
        child=CorrectedSystemSerializer(), help_text="By name, best first. Right or wrong counts as 100 or 0."
    )
    examples = serializers.IntegerField(help_text="Those that the corrected scores speak for.")
    random = serializers.BooleanField(help_text="Whether the rated outputs were drawn at random, or are stated to be.")
    resample = serializers.CharField()
    margin = serializers.FloatField(allow_null=True)
    more_needed = serializers.IntegerField(allow_null=True, help_text="Examples to rate for intervals of ± `margin`.")
    pending = serializers.IntegerField()


class CheckWishSerializer(serializers.Serializer):
    judge = serializers.CharField(required=False, help_text="A score's name. By default the likeliest judge.")
    margin = serializers.FloatField(required=False, help_text="Half the width of the wanted intervals, in points.")
    protocol = serializers.ChoiceField(list(ANSWERS), required=False, help_text="By default what the judge gives.")
    systems = serializers.ListField(child=serializers.CharField(), required=False, help_text="By default all.")


class NewCheckSerializer(CheckWishSerializer):
    annotators = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="User names. By default you alone."
    )
    invite = serializers.BooleanField(default=False, help_text="Make an invitation link.")


class CheckPlanSerializer(serializers.Serializer):
    judge = serializers.CharField(source="judge.measure.name")
    margin = serializers.FloatField()
    protocol = serializers.CharField(source="protocol.name")
    systems = serializers.ListField(child=serializers.CharField())
    examples = serializers.IntegerField(help_text="The size of the sample.")
    available = serializers.IntegerField(help_text="The examples that it is drawn from.")
    items = serializers.IntegerField(help_text="The outputs, or pairs of them, to rate.")
    expected_margin = serializers.FloatField(help_text="Above `margin` if even all the examples are too few for it.")
