import uuid

from django.db import models

from annotations.models.raters import Rater
from annotations.models.sessions import Assignment
from annotations.models.taxonomies import ErrorClass, Severity
from evalhub.benchmarks.models import Prediction


class LabelQuerySet(models.QuerySet["ErrorLabel"]):
    def live(self) -> "LabelQuerySet":
        return self.filter(deleted_at=None)


class ErrorLabel(models.Model):
    """One error in one output. Deleting only marks it, and every state it has had is among its `revisions`."""

    class Target(models.TextChoices):
        OUTPUT = "output", "A span of the output"
        SOURCE = "source", "A span of a source"
        MISSING = "missing", "Missing content"
        TUPLE = "tuple", "A tuple"
        PART = "part", "A part of a tuple"
        RELATION = "relation", "A missed gold relation"

    class Origin(models.TextChoices):
        PERSON = "person"
        SUGGESTION = "suggestion", "Confirmed suggestion"
        IMPORT = "import"
        MODEL = "model", "Model-labelled"

    # Chosen by the client, so that a request sent twice makes one label.
    key = models.UUIDField(default=uuid.uuid4, unique=True)
    assignment = models.ForeignKey(Assignment, models.PROTECT, related_name="labels")
    prediction = models.ForeignKey(Prediction, models.PROTECT, related_name="labels")

    target = models.CharField(max_length=10, choices=Target.choices, default=Target.OUTPUT)
    # Code points, end exclusive.
    start = models.PositiveIntegerField(null=True, blank=True)
    end = models.PositiveIntegerField(null=True, blank=True)
    source_index = models.PositiveSmallIntegerField(null=True, blank=True)
    # The tuple's place in the prediction. Part 0 is its predicate, and its arguments follow.
    tuple_index = models.PositiveIntegerField(null=True, blank=True)
    part_index = models.PositiveSmallIntegerField(null=True, blank=True)
    # A `GoldRelation.key`, which outlasts edits of the relation.
    relation_key = models.UUIDField(null=True, blank=True)
    text = models.TextField("marked text", blank=True)

    classes = models.ManyToManyField(ErrorClass, through="LabelClass", related_name="labels")
    severity = models.ForeignKey(Severity, models.PROTECT, null=True, blank=True, related_name="labels")
    comment = models.TextField(blank=True)
    origin = models.CharField(max_length=10, choices=Origin.choices, default=Origin.PERSON)
    # Data from its origin that has no field: the suggestion as it was offered, or the rest of an imported row.
    extra = models.JSONField(default=dict, blank=True)

    # Rises with every change. A change that names an earlier version is refused.
    version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    objects = LabelQuerySet.as_manager()

    class Meta:
        verbose_name = "label"
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(target__in=["output", "source"])
                | models.Q(start__isnull=False, end__isnull=False, start__lt=models.F("end")),
                name="a_span_is_not_empty",
            )
        ]

    def __str__(self) -> str:
        return self.text[:60] or self.get_target_display()


class LabelClass(models.Model):
    label = models.ForeignKey(ErrorLabel, models.CASCADE, related_name="class_links", db_index=False)
    error_class = models.ForeignKey(ErrorClass, models.PROTECT, related_name="label_links")

    class Meta:
        verbose_name = "use of a class"
        verbose_name_plural = "uses of classes"
        # A label's classes keep the order in which they were given.
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["label", "error_class"], name="each_class_once")]

    def __str__(self) -> str:
        return f"label {self.label_id}"


class LabelRevision(models.Model):
    """A label as one change left it."""

    class Action(models.TextChoices):
        CREATED = "created"
        EDITED = "edited"
        DELETED = "deleted"
        RESTORED = "restored"

    label = models.ForeignKey(ErrorLabel, models.PROTECT, related_name="revisions", db_index=False)
    version = models.PositiveIntegerField()
    action = models.CharField(max_length=10, choices=Action.choices)
    content = models.JSONField()
    author = models.ForeignKey(Rater, models.PROTECT, related_name="label_revisions")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = "revision"
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["label", "version"], name="one_revision_per_version")]

    def __str__(self) -> str:
        return f"version {self.version}"
