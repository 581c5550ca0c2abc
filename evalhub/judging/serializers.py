from rest_framework import serializers

from evalhub.judging.forms import LARGEST_BUDGET
from evalhub.judging.plans import Scope


class JudgeChoiceSerializer(serializers.Serializer):
    scope = serializers.ChoiceField(
        [each.value for each in Scope],
        default=Scope.UNJUDGED.value,
        help_text="`unjudged`: the runs without a score. `trial`: ten examples, for no score. `failed`: the failures.",
    )
    rubric = serializers.CharField(
        required=False, trim_whitespace=False, help_text="A built-in rubric's name, or your text. By default the set's."
    )
    references = serializers.BooleanField(
        required=False,
        allow_null=True,
        help_text="Whether they are sent. Hidden ones are not, unless this or the set's last request says so.",
    )
    systems = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="By default the newest version of each."
    )


class JudgeRequestSerializer(JudgeChoiceSerializer):
    terms = serializers.CharField(help_text="As the estimate for the same choices gave it.")
    max_requests = serializers.IntegerField(min_value=0, max_value=LARGEST_BUDGET, required=False)
    max_tokens = serializers.IntegerField(min_value=0, max_value=LARGEST_BUDGET, required=False)
    new_runs = serializers.BooleanField(
        required=False, allow_null=True, help_text="Whether later runs are judged too, within this budget."
    )


class JudgeCostSerializer(serializers.Serializer):
    requests = serializers.IntegerField()
    tokens = serializers.IntegerField()


class JudgeEstimateSerializer(serializers.Serializer):
    host = serializers.CharField(source="terms.endpoint.host")
    model = serializers.CharField(source="terms.endpoint.model")
    texts = serializers.CharField(source="terms.texts", help_text="Which texts would be sent, in words.")
    references = serializers.BooleanField(source="terms.sends_references")
    rubric = serializers.CharField(source="judge.rubric")
    runs = serializers.ListField(child=serializers.CharField())
    estimate = JudgeCostSerializer(source="terms.estimate")
    budget = JudgeCostSerializer(source="terms.default_budget", help_text="For a request that names none.")
    outdates = serializers.IntegerField(help_text="How many systems would lose the scores of another judge.")
    terms = serializers.CharField(source="terms.fingerprint", help_text="Send it back to agree.")


class JudgedSystemSerializer(serializers.Serializer):
    name = serializers.CharField()
    version = serializers.IntegerField(source="run.version")
    state = serializers.CharField(help_text="`judged`, `waiting` or `unjudged`.")
    score = serializers.FloatField(source="score.value", allow_null=True)
    failed = serializers.IntegerField(help_text="How many examples the judge failed on.")


class JudgeCauseSerializer(serializers.Serializer):
    text = serializers.CharField()
    count = serializers.IntegerField()


class JudgeConsentSerializer(serializers.Serializer):
    purpose = serializers.CharField(help_text="`scores`, `trial` or `ratings`.")
    author = serializers.CharField(help_text="Empty for a command.")
    created_at = serializers.DateTimeField()
    host = serializers.CharField()
    model = serializers.CharField()
    references = serializers.BooleanField(source="sends_references")
    new_runs = serializers.BooleanField(source="covers_new_runs")
    budget = JudgeCostSerializer()
    spent = JudgeCostSerializer()
    stopped = serializers.CharField()
    withdrawn = serializers.BooleanField()


class JudgeVerdictSerializer(serializers.Serializer):
    index = serializers.IntegerField()
    system = serializers.CharField()
    output = serializers.CharField()
    score = serializers.FloatField(allow_null=True)
    reason = serializers.CharField(help_text="Without a score, why there is none.")


class JudgeStateSerializer(serializers.Serializer):
    host = serializers.CharField(source="endpoint.host", allow_null=True)
    model = serializers.CharField(source="endpoint.model", allow_null=True)
    missing = serializers.CharField(help_text="What whoever runs the server has to set. Empty when a judge is set up.")
    rubric = serializers.CharField(source="judge.rubric")
    working = serializers.BooleanField(source="is_working", help_text="Ask again until it is false.")
    stopped = serializers.CharField(help_text="Why the last request ended early, as when its budget is spent.")
    new_runs = serializers.BooleanField(source="keeps_up", help_text="Whether new runs are judged unasked.")
    systems = JudgedSystemSerializer(many=True)
    causes = JudgeCauseSerializer(many=True, help_text="The commonest causes of failure.")
    spent = JudgeCostSerializer()
    requests = JudgeConsentSerializer(many=True, help_text="The latest that managers have made.")
    trial = JudgeVerdictSerializer(source="tried", many=True)
    trial_failure = serializers.CharField()
