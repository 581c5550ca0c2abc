"""The shapes of scores, examples and comparisons. They describe responses for the schema."""

from rest_framework import serializers

from evalhub.api.serializers import NamesField


class EstimateSerializer(serializers.Serializer):
    score = serializers.FloatField()
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    p_value = serializers.FloatField(required=False, help_text="With `against`: of the difference from that system.")


class StandingSerializer(serializers.Serializer):
    best_rank = serializers.IntegerField()
    worst_rank = serializers.IntegerField()
    tied_with = NamesField()


class FailureSerializer(serializers.Serializer):
    system = serializers.CharField()
    metric = serializers.CharField()
    reason = serializers.CharField()
    job = serializers.IntegerField()


class ResampledSerializer(serializers.Serializer):
    resample = serializers.CharField(help_text="The unit of intervals and tests: `document`, `group` or `example`.")
    resample_note = serializers.CharField(help_text="The same in words, or why there are no intervals.")
    test_signature = serializers.CharField()


class ScoresSerializer(ResampledSerializer):
    average = NamesField(help_text="The tags that each score is the mean over, if any.")
    plain = serializers.DictField(required=False, help_text="With `average`: `systems` as it would be without.")
    pending = serializers.IntegerField(help_text="Scores that workers have yet to deliver.")
    no_workers = serializers.BooleanField(help_text="Pending scores have been waiting, and no worker is running.")
    examples = serializers.IntegerField(help_text="In the slice.")
    revision = serializers.IntegerField(help_text="Of the gold that the scores belong to.")
    systems = serializers.DictField(child=serializers.DictField(child=EstimateSerializer()))
    partial = NamesField(help_text="The systems that lack an output in the slice. They have no rank; see `common`.")  # type: ignore[assignment]
    references = NamesField(help_text="The systems that are a reference of the set, rated like the others.")
    covered = serializers.DictField(help_text="By system and metric, how many examples of the set it has a score for.")
    unscored = serializers.DictField(help_text="By metric and system, the outputs of the slice that it failed on.")
    versions = serializers.DictField(child=serializers.IntegerField())
    ranked_by = serializers.CharField()
    ranks = serializers.DictField(child=StandingSerializer())
    tied_with_best = serializers.DictField(child=NamesField(), help_text="By measure, the systems tied with its best.")
    clusters = serializers.DictField(child=serializers.IntegerField(), help_text="Each beats all later ones.")
    autorank = serializers.DictField(child=serializers.FloatField(), required=False, help_text="If it is asked for.")
    autorank_signature = serializers.CharField(required=False)
    autorank_notes = NamesField(required=False, help_text="Such as the systems that it leaves out, and why.")
    signatures = serializers.DictField(child=serializers.CharField())
    warnings = NamesField()
    disagreements = serializers.ListField(help_text="Pairs of systems, each with the metrics on which it leads.")
    failed = FailureSerializer(many=True)


class TagSerializer(serializers.Serializer):
    examples = serializers.IntegerField()
    systems = serializers.DictField(child=EstimateSerializer())
    partial = NamesField(help_text="The systems that lack an output for an example of this tag.")  # type: ignore[assignment]


class TagScoresSerializer(ResampledSerializer):
    pending = serializers.IntegerField()
    metric = serializers.CharField()
    tags = serializers.DictField(child=TagSerializer())
    machine_tags = serializers.DictField(child=TagSerializer())


class QuotedErrorSerializer(serializers.Serializer):
    text = serializers.CharField(help_text="The words that it marks, or those that were quoted if it marks none.")
    classes = NamesField()
    severity = serializers.CharField()
    side = serializers.CharField(help_text="`target` or `source`.")
    start = serializers.IntegerField(allow_null=True, help_text="In code points. Null if it marks nothing.")
    end = serializers.IntegerField(allow_null=True)
    missing = serializers.BooleanField(help_text="Whether it stands for content that the output lacks.")
    comment = serializers.CharField()
    model_labelled = serializers.BooleanField()


class PredictionSerializer(serializers.Serializer):
    text = serializers.CharField()
    scores = serializers.DictField(child=serializers.FloatField())
    reasons = serializers.DictField(child=serializers.CharField(), required=False, help_text="By the score's name.")
    unscored = NamesField(required=False, help_text="The scores that failed on it. Their `reasons` give the cause.")
    errors = serializers.DictField(child=QuotedErrorSerializer(many=True), required=False, help_text="By score.")  # type: ignore[assignment]


class MediumSerializer(serializers.Serializer):
    stream = serializers.CharField(help_text="The name of the source.")
    name = serializers.CharField(help_text="Of the file.")
    kind = serializers.CharField(help_text="`image`, `audio` or `video`.")
    url = serializers.CharField(help_text="Empty if the set was imported without the file.")


class ExampleSerializer(serializers.Serializer):
    index = serializers.IntegerField(help_text="Counts from 0.")
    id = serializers.JSONField(required=False, help_text="The text or number that names it in the imported files.")
    sources = NamesField(help_text="The texts, then the address of each medium.")
    media = MediumSerializer(many=True, required=False)
    choices = NamesField(required=False, help_text="In multiple choice. The right ones are the references.")
    references = NamesField()
    alternatives = NamesField(required=False, help_text="The references that have sclite's alternatives, as written.")
    document = serializers.CharField(required=False)
    tags = NamesField()
    machine_tags = NamesField()
    predictions = serializers.DictField(child=PredictionSerializer())


class RightAndWrongSerializer(serializers.Serializer):
    both_right = serializers.IntegerField()
    only_a_right = serializers.IntegerField()
    only_b_right = serializers.IntegerField()
    both_wrong = serializers.IntegerField()
    left_out = serializers.IntegerField(help_text="Examples of the slice that lack the score of a or of b.")


class ComparisonSerializer(ResampledSerializer):
    average = NamesField(help_text="The tags that each score is the mean over, if any.")
    a = serializers.CharField()
    b = serializers.CharField()
    version_a = serializers.CharField(help_text="The version that `a` means now, as `SYSTEM@VERSION`.")
    version_b = serializers.CharField()
    metric = serializers.CharField()
    higher_is_better = serializers.BooleanField()
    examples = serializers.IntegerField(help_text="Of the slice, those that both systems cover.")
    only_a_scored = serializers.IntegerField(help_text="Examples that are left out because b has no score for them.")
    only_b_scored = serializers.IntegerField()
    score_a = serializers.FloatField()
    score_b = serializers.FloatField()
    delta = serializers.FloatField(help_text="a minus b.")
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    p_value = serializers.FloatField(allow_null=True)
    wins = serializers.IntegerField(help_text="Examples on which a is better.")
    ties = serializers.IntegerField()
    losses = serializers.IntegerField()
    two_by_two = RightAndWrongSerializer(allow_null=True, help_text="For a score that is always 0 or full marks.")
