from django.db import models

from evalhub.benchmarks.models.sets import EvalSet


class CachedAnswer(models.Model):
    """What an outside service, such as Google Translate, made of one of a set's texts."""

    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="cached_answers", db_index=False)
    # A hash of the service, its options and the text.
    digest = models.CharField(max_length=64)
    text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["eval_set", "digest"], name="one_answer_per_question")]

    def __str__(self) -> str:
        return self.digest
