from django.db import models

from evalhub.benchmarks.models.sets import EvalSet


class WatchedFolder(models.Model):
    """What a watcher knows of one folder: which files it has stored, and why it could not store the others."""

    root = models.TextField()
    # Below the root; "." is the root itself.
    path = models.TextField()
    sets = models.ManyToManyField(EvalSet, related_name="folders")
    # Fingerprints of the files as last stored, so that a restart reads nothing again and overrules no later upload.
    inputs = models.CharField(max_length=64, blank=True)
    outputs = models.JSONField(default=dict)
    problems = models.JSONField(default=list)
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["root", "path"]
        constraints = [models.UniqueConstraint(fields=["root", "path"], name="one_row_per_folder")]

    def __str__(self) -> str:
        return self.root if self.path == "." else f"{self.root}/{self.path}"

    @property
    def unstored(self) -> list[str]:
        """Its problems, and its changes of gold that wait for a manager."""
        return [*self.problems, *map(str, self.waiting_gold.all())]
