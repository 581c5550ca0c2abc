from django.db import models

from evalhub.benchmarks.models.tasks import Task


class Change(models.Model):
    """One line of a task's history. It is never edited."""

    class Subject(models.TextChoices):
        GOLD = "gold"
        SCORES = "scores"
        MEMBERS = "members"
        ACCESS = "access"
        TAXONOMY = "taxonomy"

    task = models.ForeignKey(Task, models.CASCADE, related_name="changes")
    subject = models.CharField(max_length=10, choices=Subject.choices)
    # A name, which outlasts its account. Empty for a command, a watched folder or a worker.
    author = models.CharField(max_length=150, blank=True)
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.text
