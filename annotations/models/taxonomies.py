import math

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator, RegexValidator
from django.db import models

from evalhub.benchmarks.models import Task

# As a filter's value it stands for every class.
ANY_CLASS = "any"
MAX_CLASSES = 1000
MAX_SEVERITIES = 50
MAX_DEPTH = 8
# Of a name, and of a path of names in a file.
MAX_NAME = 200


class Taxonomy(models.Model):
    slug = models.SlugField(max_length=100, unique=True)
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    builtin = models.BooleanField("built in", default=False, editable=False)
    # Only that task uses it, and its managers may edit it. Without one, all tasks share it.
    task = models.ForeignKey(Task, models.CASCADE, null=True, editable=False, related_name="taxonomies")
    # The shared one that it was copied from, and whose place it takes in its task.
    original = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="copies")

    class Meta:
        verbose_name_plural = "taxonomies"
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["task", "original"], name="one_copy_per_task")]

    def __str__(self) -> str:
        return self.name


class Severity(models.Model):
    taxonomy = models.ForeignKey(Taxonomy, models.CASCADE, related_name="severities")
    slug = models.SlugField(max_length=100)
    name = models.CharField(max_length=200)
    weight = models.FloatField(validators=[MinValueValidator(0)], help_text="The penalty, unless a class sets its own.")
    hotkey = models.CharField(max_length=1, blank=True, validators=[RegexValidator(r"^[0-9]$", "Use a digit.")])
    order = models.PositiveIntegerField(default=0, help_text="The first is the default.")

    class Meta:
        verbose_name_plural = "severities"
        ordering = ["order", "pk"]
        constraints = [models.UniqueConstraint(fields=["taxonomy", "slug"], name="one_severity_per_slug")]

    def __str__(self) -> str:
        return self.name


def validate_weights(weights: object) -> None:
    if not isinstance(weights, dict) or not all(
        type(weight) in (int, float) and 0 <= weight < math.inf for weight in weights.values()
    ):
        raise ValidationError('Give a number from 0 up for each severity, like {"minor": 0.1}.')


class ErrorClass(models.Model):
    taxonomy = models.ForeignKey(Taxonomy, models.CASCADE, related_name="classes")
    parent = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="children")
    slug = models.SlugField(max_length=100)
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    colour = models.CharField(
        max_length=7,
        blank=True,
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}$", "Write a colour like #3355d8.")],
        help_text="Like #3355d8. Empty: its parent's.",
    )
    hotkey = models.CharField(max_length=1, blank=True, validators=[RegexValidator(r"^[a-z]$", "Use a to z.")])
    weights = models.JSONField(
        default=dict,
        blank=True,
        validators=[validate_weights],
        help_text='Penalties that replace those of the severities, here and below, like {"minor": 0.1}.',
    )
    order = models.PositiveIntegerField(default=0)
    retired = models.BooleanField(default=False, help_text="No longer offered, like all below it. Its labels stay.")

    class Meta:
        verbose_name_plural = "error classes"
        ordering = ["order", "pk"]
        constraints = [models.UniqueConstraint(fields=["taxonomy", "slug"], name="one_class_per_slug")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.weights = self.weights or {}
        if self.slug == ANY_CLASS:
            raise ValidationError({"slug": f"Filters use {ANY_CLASS!r} for every class. Choose another slug."})
