import uuid
from typing import Any

import numpy as np
from django.conf import settings
from django.db import models
from django.urls import reverse
from numpy.typing import NDArray

from evalhub.benchmarks.models.tasks import Task
from evalhub.benchmarks.slugs import validate_slug
from scoring import registry
from scoring.data import Part, Relation, Settings
from scoring.errors import InputError
from scoring.evaluation.unicode_forms import COMPOSED
from scoring.formats.limits import MAX_LANGUAGE_CHARACTERS, MAX_NAME_CHARACTERS
from scoring.metric import Metric
from scoring.plugins.tables import GIVING_WAY


class EvalSetQuerySet(models.QuerySet["EvalSet"]):
    def live(self) -> "EvalSetQuerySet":
        return self.filter(ready=True, archived=False, task__archived=False)


class EvalSet(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="sets")
    slug = models.CharField(max_length=MAX_NAME_CHARACTERS, validators=[validate_slug])
    name = models.CharField(max_length=MAX_NAME_CHARACTERS)
    description = models.TextField(blank=True)
    source_lang = models.CharField("source language", max_length=MAX_LANGUAGE_CHARACTERS, blank=True)
    lang = models.CharField("output language", max_length=MAX_LANGUAGE_CHARACTERS, blank=True)
    tokenize = models.CharField("tokeniser", max_length=30, blank=True)
    metrics = models.JSONField(default=list)
    options = models.JSONField("metric options", default=dict, blank=True)
    hidden_references = models.BooleanField(
        "hide the references",
        default=False,
        help_text="All but managers then see only the sources, and rounded scores of the whole set.",
    )
    archived = models.BooleanField(default=False, help_text="Hidden everywhere but in the admin. Nothing is lost.")

    size = models.PositiveIntegerField("examples", editable=False)
    source_names = models.JSONField(default=list, editable=False)
    media_names = models.JSONField(default=list, editable=False)
    reference_names = models.JSONField(default=list, editable=False)
    report = models.JSONField(default=dict, editable=False)
    # Rises when gold changes. A score counts only for the revision it was computed on.
    revision = models.PositiveIntegerField(default=1, editable=False)
    # A hash of the gold as last imported, so that importing the same files again leaves later edits alone.
    gold_digest = models.CharField(max_length=64, editable=False)
    # By setting, the values that imports have stated, the latest last. They tell what a manager has changed since.
    imported_settings = models.JSONField(default=dict, editable=False)
    # The form that its texts are scored in. If it is empty, they are scored as they came.
    unicode_form = models.CharField(max_length=3, default=COMPOSED, editable=False)
    # The defaults of an earlier release that it still has: see `evalhub.scores.old_defaults`.
    old_defaults = models.JSONField(default=list, editable=False)
    # Replaced whenever examples or tags change. Every cache of them is keyed by it.
    stamp = models.UUIDField(default=uuid.uuid4, editable=False)
    # False while an import is still writing it.
    ready = models.BooleanField(default=False, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = EvalSetQuerySet.as_manager()

    class Meta:
        verbose_name = "set"
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["task", "slug"], condition=models.Q(ready=True), name="one_set_per_slug")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=[self.task.slug, self.slug])

    @property
    def languages(self) -> str:
        return " → ".join(filter(None, [self.source_lang, self.lang]))

    @property
    def settings(self) -> Settings:
        return Settings(self.lang, self.tokenize, self.options)

    @property
    def reasons_to_rescore(self) -> list[str]:
        """What is wrong with the old defaults that it is scored with."""
        return list(dict.fromkeys(each["reason"] for each in self.old_defaults if each["reason"]))

    @property
    def reasons_to_announce(self) -> list[str]:
        """The same, until a manager chooses to keep the scores as they are."""
        return self.reasons_to_rescore if any(not each.get("accepted") for each in self.old_defaults) else []

    def get_metrics(self) -> list[Metric]:
        """Those of its metrics that are installed."""
        return [metric for name in self.metrics if (metric := self.get_metric(name))]

    def get_metric(self, name: str) -> Metric | None:
        """`None` if it is not installed. Nor is it if the set's options were meant for another metric of that name."""
        try:
            return registry.create_metric(name, self.settings)
        except InputError:
            if name in registry.metrics() and name not in GIVING_WAY:
                raise
            return None


class Example(models.Model):
    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="examples", db_index=False)
    position = models.PositiveIntegerField()
    sources = models.JSONField(default=list)
    # Its sources that are no text, each as `Medium.to_json` gives it.
    media = models.JSONField(default=list)
    references = models.JSONField(default=list)
    group = models.TextField(blank=True)
    document = models.TextField(blank=True)
    facts = models.JSONField(default=dict)
    # The set's revision when this example's gold last changed.
    revision = models.PositiveIntegerField(default=1)
    folded_sources = models.TextField()
    folded_references = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["eval_set", "position"], name="one_example_per_position")]

    def __str__(self) -> str:
        return f"example {self.position + 1}"


class Tag(models.Model):
    class Origin(models.TextChoices):
        FILE = "file"
        USER = "user"
        MACHINE = "machine"

    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="tags", db_index=False)
    name = models.CharField(max_length=MAX_NAME_CHARACTERS)
    origin = models.CharField(max_length=10, choices=Origin.choices, default=Origin.FILE)
    # The rising positions of its examples, as little-endian 32-bit integers: a slice is one read, not a join.
    packed_positions = models.BinaryField()

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["eval_set", "name"], name="one_tag_per_name")]

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def pack(positions: list[int]) -> bytes:
        return np.array(sorted(positions), dtype="<u4").tobytes()

    @property
    def positions(self) -> NDArray[np.uint32]:
        return np.frombuffer(self.packed_positions, dtype="<u4")


class GoldRelation(models.Model):
    """One version of one gold tuple. An edit adds a version under the same key; no version's words ever change."""

    class Action(models.TextChoices):
        IMPORTED = "imported"
        ADDED = "added"
        PROMOTED = "promoted"
        EDITED = "edited"
        RESTORED = "restored"
        # Such a version repeats the last words, and is not current.
        DELETED = "deleted"

    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="relations", db_index=False)
    position = models.PositiveIntegerField()
    order = models.PositiveIntegerField()
    key = models.UUIDField(default=uuid.uuid4)
    version = models.PositiveIntegerField(default=1)
    # True for the version that is gold now; a deleted relation has none.
    current = models.BooleanField(default=True)
    predicate = models.JSONField()
    arguments = models.JSONField()
    fact = models.TextField(blank=True)
    extra = models.JSONField(default=dict)
    action = models.CharField(max_length=10, choices=Action.choices, default=Action.IMPORTED)
    # Null for what an import did.
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["position", "order", "version"]
        indexes = [models.Index(fields=["eval_set", "position"])]
        constraints = [models.UniqueConstraint(fields=["key", "version"], name="one_relation_per_version")]

    def __str__(self) -> str:
        return self.predicate["text"]

    @staticmethod
    def columns_of(relation: Relation) -> dict[str, Any]:
        arguments = [argument.to_json() for argument in relation.arguments]
        return {
            "predicate": relation.predicate.to_json(),
            "arguments": arguments,
            "fact": relation.fact,
            "extra": relation.extra,
        }

    def successor(self, **changes: Any) -> "GoldRelation":
        """The next version, not yet saved. Whoever saves it makes this one no longer current."""
        kept = {name: getattr(self, name) for name in ("eval_set_id", "position", "order", "key")}
        following = GoldRelation(**kept | self.columns_of(self.to_relation()) | changes, version=self.version + 1)
        following.current = following.action != self.Action.DELETED
        return following

    def to_relation(self) -> Relation:
        arguments = tuple(Part.from_json(argument) for argument in self.arguments)
        return Relation(Part.from_json(self.predicate), arguments, self.fact, str(self.key), self.extra)
