from django.db import models

from evalhub.benchmarks.models.sets import EvalSet


class PreparedView(models.Model):
    """What a worker has computed ahead for a large set's leaderboard. It can be deleted at any time."""

    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="prepared_views", db_index=False)
    # A hash of the set, the runs, the scores and the code that the values came from.
    basis = models.CharField(max_length=64)
    packed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["eval_set", "basis"], name="one_prepared_view_per_basis")]

    def __str__(self) -> str:
        return self.basis
