import uuid

from django.db import models

from evalhub.benchmarks.models.runs import Run
from evalhub.benchmarks.models.sets import EvalSet


class CountedTextManager(models.Manager["CountedText"]):
    def get_queryset(self) -> models.QuerySet["CountedText"]:
        return super().get_queryset().defer("ngrams", "tokens", "matches")


class CountedText(models.Model):
    """One column of a set, tokenised and counted by a worker: a source, a reference, or a run's outputs."""

    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="counted_texts")
    run = models.ForeignKey(Run, models.CASCADE, null=True, blank=True, related_name="+")
    # The `Stream.key` of a source or a reference. Empty for outputs.
    stream = models.TextField(blank=True)
    # The key of the job that wrote it. It counts only while the set would give that job the same key.
    basis = models.CharField(max_length=64)
    stamp = models.UUIDField(default=uuid.uuid4)
    tokenizer = models.CharField(max_length=30)
    profile = models.JSONField()
    ngrams = models.JSONField()
    # A packed `Corpus`, from which slices are counted.
    tokens = models.BinaryField()
    # Packed `Matches`, for outputs that have references.
    matches = models.BinaryField(null=True)

    objects = CountedTextManager()

    def __str__(self) -> str:
        return self.stream or "outputs"


class AlignedRunManager(models.Manager["AlignedRun"]):
    def get_queryset(self) -> models.QuerySet["AlignedRun"]:
        return super().get_queryset().defer("errors", "words")


class AlignedRun(models.Model):
    """A run's substitutions, insertions and deletions, as a worker found them for the set's WER or CER."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="+")
    # The key of the job that wrote it. It counts only while the set would give that job the same key.
    basis = models.CharField(max_length=64)
    stamp = models.UUIDField(default=uuid.uuid4)
    # Packed `RunErrors` and `RunWords`.
    errors = models.BinaryField()
    words = models.BinaryField()

    objects = AlignedRunManager()

    def __str__(self) -> str:
        return f"errors of run {self.run_id}"
