from collections.abc import Iterable

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from annotations.models.raters import Rater
from annotations.models.taxonomies import Taxonomy
from evalhub.benchmarks.models import EvalSet, Prediction, Run


class AnnotationSession(models.Model):
    """Who rates which outputs, and how. A set's standing session holds the labels made on its examples page."""

    class State(models.TextChoices):
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="sessions", verbose_name="set")
    name = models.CharField(max_length=200)
    standing = models.BooleanField(default=False, editable=False)
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN)
    taxonomy = models.ForeignKey(Taxonomy, models.RESTRICT, related_name="sessions")
    protocol = models.CharField(max_length=30, default="mqm")
    options = models.JSONField("protocol options", default=dict, blank=True)
    guidelines = models.TextField(blank=True)
    overlap = models.PositiveSmallIntegerField("raters per item", default=1)
    blind = models.BooleanField(default=False)
    # Whether the kind's rules suggest errors, and which models' errors are suggested: see `rating.model_errors`.
    suggestions = models.BooleanField(default=False)
    suggested_by = models.JSONField(default=list, blank=True, editable=False)
    check_share = models.FloatField(default=0, help_text="The chance that an example comes with an attention check.")
    # Whether raters get one system's whole document at a time, and how many segments of it at most.
    whole_documents = models.BooleanField(default=False, editable=False)
    first_segments = models.PositiveIntegerField(null=True, blank=True, editable=False)

    runs = models.ManyToManyField(Run, blank=True, related_name="sessions")
    # The examples to rate, and the query string of the slice that they were taken from.
    positions = models.JSONField(default=list, blank=True)
    slice_query = models.TextField(blank=True)
    # Null unless the examples were drawn at random.
    sample_seed = models.PositiveBigIntegerField(null=True, blank=True)
    sampled_at = models.DateTimeField(null=True, blank=True)
    # The examples that they were taken from, one bit for each of the set's.
    frame = models.BinaryField(default=bytes)
    # How many outputs, or pairs of them, the queue hands out.
    item_count = models.PositiveIntegerField(default=0, editable=False)
    # Empty while nobody can join by a link.
    invite_token = models.CharField(max_length=64, blank=True, editable=False, db_index=True)

    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "session"
        constraints = [
            models.UniqueConstraint(
                fields=["eval_set"], condition=models.Q(standing=True), name="one_standing_session_per_set"
            ),
            models.CheckConstraint(
                condition=models.Q(standing=False) | models.Q(state="open", blind=False),
                name="standing_session_is_open",
                violation_error_message="A standing session is always open, and never blind.",
            ),
            models.CheckConstraint(condition=models.Q(overlap__gte=1), name="at_least_one_rater"),
        ]

    def __str__(self) -> str:
        return self.name


class Segment(models.Model):
    """An example of a session that rates whole documents. It stays in its document even if the set's are changed."""

    session = models.ForeignKey(AnnotationSession, models.CASCADE, related_name="segments", db_index=False)
    position = models.PositiveIntegerField()
    # The position of its document's first segment.
    start = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["session", "start", "position"])]
        constraints = [models.UniqueConstraint(fields=["session", "position"], name="each_segment_once")]

    def __str__(self) -> str:
        return f"example {self.position + 1}"


class Participant(models.Model):
    session = models.ForeignKey(AnnotationSession, models.CASCADE, related_name="participants")
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="participations")
    excluded = models.BooleanField(default=False, help_text="Their ratings are kept, but count in no figure.")
    joined_at = models.DateTimeField(auto_now_add=True)
    # Set while a lead has stopped rating. They get no work, their ratings count, and a blind session's results open.
    left_at = models.DateTimeField(null=True, blank=True, editable=False)
    # Up to these ids, the free and the reserved rows of `UnclaimedWork` have nothing that this person could rate.
    free_cursor = models.PositiveBigIntegerField(default=0, editable=False)
    held_cursor = models.PositiveBigIntegerField(default=0, editable=False)
    # The `order` of their next assignment.
    next_order = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "rater"], name="each_participant_once")]

    def __str__(self) -> str:
        return str(self.rater)


class Assignment(models.Model):
    """One rater's rating or adjudication of one or more outputs of one example."""

    class Purpose(models.TextChoices):
        RATING = "rating"
        ADJUDICATION = "adjudication"
        CHECK = "check", "Attention check"
        # A model's rating. It takes no slot, and none of people's figures selects it.
        MODEL = "model", "Model-labelled rating"

    class State(models.TextChoices):
        OPEN = "open"
        SUBMITTED = "submitted"
        # Expired, skipped or given to someone else. Its drafts are kept, and count nowhere.
        RELEASED = "released"

    session = models.ForeignKey(AnnotationSession, models.PROTECT, related_name="assignments")
    rater = models.ForeignKey(Rater, models.PROTECT, related_name="assignments")
    purpose = models.CharField(max_length=20, choices=Purpose.choices, default=Purpose.RATING)
    state = models.CharField(max_length=10, choices=State.choices, default=State.OPEN)
    predictions = models.ManyToManyField(Prediction, through="AssignedOutput", related_name="assignments")
    position = models.PositiveIntegerField()
    # The sorted ids of its predictions, from `item_of`, so that constraints can refer to them.
    item = models.CharField(max_length=255)
    # Which of the item's `overlap` ratings this is. Null where there is no such limit, for an extra
    # rating, and once released.
    slot = models.PositiveSmallIntegerField(null=True, blank=True)
    # Its place in the rater's queue.
    order = models.PositiveIntegerField(default=0)
    # The segments of a document that its rater rates on one page share this number. Null for a single item.
    page = models.PositiveIntegerField(null=True, blank=True)

    # What the protocol asks for beside labels: a score, a preference, ticks.
    response = models.JSONField(default=dict, blank=True)
    # Its rater has said that it has no errors. A segment needs that while the rest of its document is rated.
    no_errors = models.BooleanField(default=False)
    # What the rater must never receive, such as the answer to an attention check.
    private = models.JSONField(default=dict, blank=True)
    # The suggestions that the labelling page offered, and which were dismissed. Null if it has offered none yet.
    suggestions = models.JSONField(null=True, blank=True)
    # The whole draft of a submitted rating that its rater has changed since. It counts nowhere until it is submitted.
    changes = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)
    version = models.PositiveIntegerField(default=1)
    active_seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    submitted_at = models.DateTimeField(null=True, blank=True)
    # Its draft was handed in while the session was paused or closed, and is submitted when the session opens again.
    postponed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["session", "rater", "state", "order"], name="queue_of_a_rater"),
            models.Index(fields=["session", "position"]),
            models.Index(fields=["session", "expires_at"]),
            models.Index(
                fields=["session", "rater", "page"], condition=models.Q(page__isnull=False), name="pages_of_a_rater"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["session", "item", "purpose", "rater"], name="each_item_once_a_person"),
            models.UniqueConstraint(fields=["session", "item", "purpose", "slot"], name="one_person_per_slot"),
        ]

    def __str__(self) -> str:
        return f"{self.purpose} of example {self.position + 1}"

    @staticmethod
    def item_of(prediction_ids: Iterable[int]) -> str:
        return ",".join(map(str, sorted(prediction_ids)))


class AssignedOutput(models.Model):
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="outputs", db_index=False)
    prediction = models.ForeignKey(Prediction, models.PROTECT, related_name="assigned")
    # The place at which it is shown, counted from 0.
    order = models.PositiveSmallIntegerField(default=0)

    class Meta:
        verbose_name = "rated output"
        ordering = ["order"]
        constraints = [models.UniqueConstraint(fields=["assignment", "order"], name="one_output_per_place")]

    def __str__(self) -> str:
        return f"output {self.order + 1} of an assignment"
