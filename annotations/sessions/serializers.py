from rest_framework import serializers

from annotations.models import AnnotationSession
from annotations.rating.protocols.registry import protocols
from annotations.sessions.documents import MAX_SEGMENTS
from annotations.sessions.forms import MAX_GUIDELINES
from annotations.sessions.plans import MAX_OVERLAP, MAX_SEED
from evalhub.api.score_serializers import MediumSerializer

_SUGGESTED_BY = "The models whose errors raters get as suggestions: `judge`, `comet`, or `model:NAME` for a rater."


def _names(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, max_length=1000, help_text=help_text)


def _guidelines() -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=MAX_GUIDELINES)


class NewSessionSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="Raters see it.")
    task = serializers.CharField()
    set = serializers.CharField()
    systems = _names("Default: all.")
    slice = serializers.CharField(
        required=False, allow_blank=True, help_text="The filters of `examples/` as a query string, like `tag=news`."
    )
    sample = serializers.IntegerField(
        required=False, allow_null=True, min_value=1, help_text="How many examples to draw at random. Default: all."
    )
    whole_documents = serializers.BooleanField(
        default=False,
        help_text="Rate one system's whole document at a time. Documents are drawn until they hold `sample` examples.",
    )
    sample_documents = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        help_text="How many documents to draw at random, in the place of `sample`. It implies `whole_documents`.",
    )
    first_segments = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=1,
        max_value=MAX_SEGMENTS,
        help_text="Rate only so many segments from the start of each document. It implies `whole_documents`.",
    )
    seed = serializers.IntegerField(required=False, allow_null=True, min_value=0, max_value=MAX_SEED)
    protocol = serializers.CharField(default="mqm", help_text=f"One of: {', '.join(protocols())}.")
    options = serializers.DictField(required=False, help_text="The protocol's switches, like `spans` and `reference`.")
    taxonomy = serializers.CharField(
        required=False, help_text="Default: that of the task's kind. If the task has edited it, its copy is used."
    )
    guidelines = _guidelines()
    annotators = _names("User names. They become annotators of the task.")
    overlap = serializers.IntegerField(default=1, min_value=1, max_value=MAX_OVERLAP, help_text="Raters per item.")
    blind = serializers.BooleanField(default=True)
    suggestions = serializers.BooleanField(default=False)
    suggested_by = _names(_SUGGESTED_BY)
    check_share = serializers.FloatField(
        default=0, min_value=0, max_value=1, help_text="The share of examples that come with an attention check."
    )
    invite = serializers.BooleanField(default=False, help_text="Make an invitation link.")


class SessionChangeSerializer(serializers.Serializer):
    name = serializers.CharField(required=False)
    guidelines = _guidelines()
    suggested_by = _names(_SUGGESTED_BY)
    state = serializers.CharField(required=False, help_text=f"One of: {', '.join(AnnotationSession.State.values)}.")


class ExtensionSerializer(serializers.Serializer):
    examples = serializers.IntegerField(required=False, min_value=0, help_text="How many more to draw at random.")
    documents = serializers.IntegerField(
        source="more_documents", required=False, min_value=0, help_text="The same in a session of whole documents."
    )
    whole_set = serializers.BooleanField(default=False, help_text="Draw them from the whole set, not from the slice.")
    systems = _names("Systems to add.")
    overlap = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_OVERLAP, help_text="It can only rise."
    )
    annotators = _names("User names to add.")


class OwnProgressSerializer(serializers.Serializer):
    done = serializers.IntegerField()
    left = serializers.IntegerField(help_text="If the team shares the work evenly.")


class RatingTotalsSerializer(serializers.Serializer):
    wanted = serializers.IntegerField()
    done = serializers.IntegerField()
    claimed = serializers.IntegerField()


class SessionSerializer(serializers.Serializer):
    """From `task` on, only the task's managers get the fields."""

    id = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.CharField()
    protocol = serializers.CharField()
    options = serializers.DictField()
    taxonomy = serializers.CharField()
    guidelines = serializers.CharField()
    blind = serializers.BooleanField()
    whole_documents = serializers.BooleanField()
    progress = OwnProgressSerializer(help_text="Your own.")
    task = serializers.CharField(required=False)
    set = serializers.CharField(required=False)
    systems = _names("")
    annotators = _names("")
    examples = serializers.IntegerField(required=False)
    documents = serializers.IntegerField(required=False, allow_null=True, help_text="Null unless they are rated whole.")
    first_segments = serializers.IntegerField(required=False, allow_null=True)
    slice = serializers.CharField(required=False)
    seed = serializers.IntegerField(required=False, allow_null=True, help_text="Null unless it is a random sample.")
    sampled_at = serializers.DateTimeField(required=False, allow_null=True)
    sampled_from = serializers.IntegerField(required=False, help_text="How many examples there were to choose from.")
    overlap = serializers.IntegerField(required=False)
    suggestions = serializers.BooleanField(required=False)
    suggested_by = _names("")
    check_share = serializers.FloatField(required=False)
    invitation = serializers.URLField(required=False, allow_null=True)
    ratings = RatingTotalsSerializer(required=False)
    warnings = _names("")


class PersonSerializer(serializers.Serializer):
    name = serializers.CharField(read_only=True)
    excluded = serializers.BooleanField()
    accepted_counts = serializers.BooleanField(
        write_only=True,
        required=False,
        allow_null=True,
        help_text="Whether the adjudications that accepted an excluded rater's work count. They do until you say no.",
    )
    stopped = serializers.BooleanField(read_only=True, help_text="A manager who has stopped rating.")
    has_access = serializers.BooleanField(read_only=True)
    done = serializers.IntegerField(read_only=True)
    claimed = serializers.IntegerField(read_only=True)
    overdue = serializers.BooleanField(read_only=True)
    seconds = serializers.FloatField(read_only=True)
    median_seconds = serializers.FloatField(read_only=True, allow_null=True)
    last_submitted_at = serializers.DateTimeField(read_only=True, allow_null=True)
    checks_passed = serializers.IntegerField(source="checks.passed", read_only=True)
    checks_failed = serializers.IntegerField(source="checks.failed", read_only=True)
    adjudicated = serializers.IntegerField(read_only=True, help_text="Their own adjudications that count.")
    accepted = serializers.IntegerField(read_only=True, help_text="Adjudications that accepted their work, and count.")
    set_aside = serializers.IntegerField(read_only=True, help_text="Those that accepted their work, and do not count.")


class ReassignmentSerializer(serializers.Serializer):
    to = serializers.CharField(required=False, allow_null=True, write_only=True, help_text="Default: the queue.")
    examples = serializers.IntegerField(read_only=True, help_text="How many were taken.")
    to_person = serializers.IntegerField(read_only=True, help_text="Of those, how many went to `to`.")
    to_queue = serializers.IntegerField(read_only=True, help_text="The rest.")


class PlaceInDocumentSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The same for your items of one system's document.")
    name = serializers.CharField()
    segment = serializers.IntegerField(help_text="The item's place in it, counted from 0.")
    segments = serializers.IntegerField()


class NextItemSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    text = serializers.CharField(help_text="The output to label; of a pair, the first.")
    texts = serializers.ListField(child=serializers.CharField(), help_text="Every output of the item, as placed.")
    sources = serializers.ListField(child=serializers.CharField(), help_text="The texts, then the addresses of media.")
    media = MediumSerializer(many=True, required=False)
    choices = _names("Of a multiple-choice question.")
    references = serializers.ListField(child=serializers.CharField(), help_text="Empty unless the session shows them.")
    systems = _names("Absent in a blind session.")
    document = PlaceInDocumentSerializer(required=False, help_text="In a session of whole documents.")
    candidates = _names("In a relevance session, which has no outputs. `caption` and `history` come with them.")


class SubmissionSerializer(serializers.Serializer):
    response = serializers.DictField(
        required=False,
        help_text='What the protocol asks for: `{"score": 0 to 100}`, `{"preferred": 0, 1 or null}` '
        'or `{"ticks": [0 or 1 for each candidate]}`.',
    )
    seconds = serializers.FloatField(required=False, min_value=0, help_text="The active time that the item took.")


class SubmittedSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    state = serializers.CharField()
    response = serializers.DictField()
