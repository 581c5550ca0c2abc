from rest_framework import serializers

from annotations.checking.starting import ANSWERS


class CheckReportSerializer(serializers.Serializer):
    judge = serializers.CharField()
    people = serializers.CharField()
    summary = serializers.ListField(child=serializers.DictField(), help_text="The findings, in plain words.")
    cautions = serializers.ListField(child=serializers.CharField())
    outputs = serializers.IntegerField(help_text="Those that both the judge and people scored.")
    raters = serializers.IntegerField(allow_null=True, help_text="Null for scores from elsewhere.")
    agreement = serializers.DictField(
        help_text="`judge_with_people`, and on the items that were rated twice, `judge_on_shared` and "
        "`people_with_people`. Only answers such as right or wrong have `agreement`, from 0 to 1, and `kappa`."
    )
    bias = serializers.DictField(help_text="`by_system`, `by_length` in characters, and for pairs `by_position`.")
    most_wrong = serializers.ListField(child=serializers.DictField())
    systems = serializers.DictField(
        help_text="By name, best first: the `judge`'s own score, and `corrected` and `people` with `score`, `low` and "
        "`high`. Those two are null without a random sample. Right or wrong counts as 100 or 0."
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
