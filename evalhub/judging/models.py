from typing import Self

from django.db import models

from evalhub.benchmarks.models import EvalSet
from scoring.judge.questions import Cost


class ConsentQuerySet(models.QuerySet["Consent"]):
    def standing(self) -> Self:
        """Those under which runs are yet to be scored."""
        return self.filter(withdrawn=False).exclude(waiting=[], covers_new_runs=False)


class Consent(models.Model):
    """What a manager has agreed to send to the judge, and what that has cost. Nothing is sent without one."""

    class Purpose(models.TextChoices):
        SCORES = "scores"
        TRIAL = "trial"
        RATINGS = "ratings"

    eval_set = models.ForeignKey(EvalSet, models.CASCADE, related_name="consents")
    purpose = models.CharField(max_length=10, choices=Purpose.choices)
    # A name, which outlasts its account. Empty for a command.
    author = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    host = models.TextField()
    # A hash of the endpoint's address, since one host may serve several.
    address_digest = models.CharField(max_length=64)
    model = models.TextField()
    # `Terms.subject` as it was agreed to. It never changes.
    subject = models.JSONField(default=dict)
    sends_references = models.BooleanField()
    were_references_hidden = models.BooleanField()
    # The ids of the runs that were asked for.
    runs = models.JSONField(default=list)
    # Whether those runs' failures are paid for once more.
    retries_failures = models.BooleanField(default=False)
    # Whether it also holds for the runs whose ids are above `newest_run`.
    covers_new_runs = models.BooleanField(default=False)
    newest_run = models.BigIntegerField(default=0)
    withdrawn = models.BooleanField(default=False)

    budget_requests = models.BigIntegerField()
    budget_tokens = models.BigIntegerField()
    # A request counts from before it is sent, so a killed worker's requests count too.
    spent_requests = models.BigIntegerField(default=0)
    spent_tokens = models.BigIntegerField(default=0)

    # The ids of the runs that the job has yet to do. Whoever changes them locks the set.
    waiting = models.JSONField(default=list)
    # Why the job stopped before it had done them.
    stopped = models.TextField(blank=True)
    # What a trial found.
    verdicts = models.JSONField(default=list)

    objects = ConsentQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.purpose} by {self.model} at {self.host}"

    @property
    def budget(self) -> Cost:
        return Cost(self.budget_requests, self.budget_tokens)

    @property
    def spent(self) -> Cost:
        return Cost(self.spent_requests, self.spent_tokens)

    @property
    def left(self) -> Cost:
        return Cost(self.budget_requests - self.spent_requests, max(self.budget_tokens - self.spent_tokens, 0))
