from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce

from evalhub.benchmarks.models.sets import EvalSet
from evalhub.benchmarks.models.tasks import Task
from scoring import registry
from scoring.data import Output
from scoring.errors import InputError
from scoring.formats.limits import MAX_NAME_CHARACTERS
from scoring.metric import Metric
from scoring.plugins.tables import gives_way


class System(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="systems")
    name = models.CharField(max_length=MAX_NAME_CHARACTERS)
    description = models.TextField(blank=True)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="systems",
        help_text="The submitter who may upload new versions. The organisers' systems have none.",
    )
    # These two hold on every set for which it has no `Publication`.
    published = models.BooleanField(default=True, help_text="Otherwise only its owner and the managers see it.")
    withdrawn = models.BooleanField("withdrawn by a manager", default=False, editable=False)
    archived = models.BooleanField(default=False, help_text="Hidden everywhere but in the admin. Nothing is lost.")

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["task", "name"], name="one_system_per_name")]

    def __str__(self) -> str:
        return self.name


class Publication(models.Model):
    """Whether a system is shown on a set with hidden references. It still holds when they are opened."""

    system = models.ForeignKey(System, models.CASCADE, related_name="publications", db_index=False)
    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="publications")
    published = models.BooleanField()
    withdrawn = models.BooleanField("withdrawn by a manager")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["system", "eval_set"], name="one_publication_per_set")]

    def __str__(self) -> str:
        return f"{self.system} on {self.eval_set}"


def publication_of(field: str, run: str = "") -> Coalesce:
    """`published` or `withdrawn`, for a run's system on its set. `run` is the lookup's prefix that leads to the run."""
    own = Publication.objects.filter(system=models.OuterRef(f"{run}system"), eval_set=models.OuterRef(f"{run}eval_set"))
    return Coalesce(models.Subquery(own.values(field)), f"{run}system__{field}", output_field=models.BooleanField())


class RunQuerySet(models.QuerySet["Run"]):
    def live(self) -> "RunQuerySet":
        return self.filter(version__isnull=False, system__archived=False)

    def with_publication(self) -> models.QuerySet[Any]:
        """Gives each run the attributes `published` and `withdrawn`."""
        return self.annotate(published=publication_of("published"), withdrawn=publication_of("withdrawn"))


class Run(models.Model):
    """One version of a system's outputs on a set. Changed outputs make a new run, so labels stay true."""

    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="runs")
    system = models.ForeignKey(System, models.CASCADE, related_name="runs")
    # Counts from 1. Null while an import is still writing the run.
    version = models.PositiveIntegerField(null=True, editable=False)
    digest = models.CharField(max_length=64, editable=False)
    report = models.JSONField(default=dict, editable=False)
    # The name of the reference that these outputs are, where that is rated like a system.
    reference = models.CharField(max_length=MAX_NAME_CHARACTERS, blank=True, editable=False)
    # What its sender says of it, such as its step. Like the outputs, they never change.
    notes = models.JSONField(default=dict, editable=False)
    # The earlier version whose outputs were sent again after this one, as after a revert. A build must gate on those.
    resent_version = models.PositiveIntegerField(null=True, editable=False)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["eval_set", "system", "version"], name="one_run_per_version")]

    def __str__(self) -> str:
        return f"{self.system.name}@{self.version}"

    def is_reference_of(self, eval_set: EvalSet) -> bool:
        """Once a reference is taken out of the set, it is a system like any."""
        return self.reference in eval_set.reference_names

    def is_scored_by(self, metric: Metric, eval_set: EvalSet) -> bool:
        """A reference is never scored against itself."""
        return not (self.is_reference_of(eval_set) and metric.reads_references)


class Prediction(models.Model):
    """One output, never changed once stored. An example that the run does not cover has no row."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="predictions", db_index=False)
    position = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    data = models.JSONField(null=True, blank=True)
    folded = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "position"], name="one_prediction_per_position")]

    def __str__(self) -> str:
        return f"output {self.position + 1}"

    def to_output(self) -> Output:
        return Output(self.text, self.data)


class ScoreManager(models.Manager["Score"]):
    def get_queryset(self) -> models.QuerySet["Score"]:
        return super().get_queryset().defer("matrix")


class Score(models.Model):
    """One run under one metric. The columns hold the headline measure; all else follows from the matrix."""

    class Origin(models.TextChoices):
        COMPUTED = "computed"
        OUTSIDE = "outside"
        PEOPLE = "people"
        MODEL = "model", "Model-labelled"

    run = models.ForeignKey(Run, models.CASCADE, related_name="scores", db_index=False)
    # The metric's name, unless one metric gives a run several scores (as human ratings do, one per session).
    # There is room for a prefix before the name of an outside score.
    name = models.CharField(max_length=MAX_NAME_CHARACTERS + 20)
    origin = models.CharField(max_length=10, choices=Origin.choices, default=Origin.COMPUTED)
    metric = models.CharField(max_length=MAX_NAME_CHARACTERS)
    options = models.JSONField(default=dict)
    signature = models.TextField()
    warnings = models.JSONField(default=list)
    # The gold it was computed on; null for a score that does not depend on gold.
    revision = models.PositiveIntegerField(null=True)
    value = models.FloatField(null=True)
    # The interval by example, which no change of documents outdates. Those by other units come from the matrix.
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    covered = models.PositiveIntegerField()
    # Replaced with every new matrix. Every cache of it is keyed by this.
    stamp = models.UUIDField()
    updated_at = models.DateTimeField(auto_now=True)
    # Only a score that was brought from elsewhere has these: see `evalhub.scores.outside`.
    note = models.TextField("where it came from", blank=True)
    is_whole = models.BooleanField("given only for the whole set", default=False)
    digest = models.CharField(max_length=64, blank=True)
    references_digest = models.CharField(max_length=64, blank=True)
    created_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    # Last, since SQLite reads through a blob to reach the columns after it.
    matrix = models.BinaryField()

    objects = ScoreManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="one_score_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_metric(self) -> Metric:
        return registry.create_metric(self.metric, **self.options)

    def is_by(self, metric: Metric) -> bool:
        """With these options, and not by a plug-in whose name a built-in metric has now, or the other way round."""
        if gives_way(metric.name) and "|by:evalhub-" not in self.signature:
            return False
        try:
            return self.get_metric() == metric
        except InputError:
            return False
