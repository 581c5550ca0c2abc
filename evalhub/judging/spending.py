"""The site's way to the judge: a set's cache, and a budget that all workers count in the database."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db.models import F
from django_q.exceptions import TimeoutException

from evalhub.benchmarks.models import EvalSet
from evalhub.importing.service_cache import SetCache
from evalhub.jobs.queue import Lease
from evalhub.judging.consents import why_void
from evalhub.judging.models import Consent
from evalhub.judging.turns import Turn
from scoring.judge.asking import Asker, Budget, Stopped, permitting
from scoring.judge.endpoint import configured_endpoint
from scoring.judge.questions import Cost


class StoredBudget(Budget):
    """`check` is called before each request, and may raise `Stopped` too."""

    def __init__(self, consent: Consent, check: Callable[[], None] = lambda: None) -> None:
        super().__init__(consent.budget_requests, consent.budget_tokens, consent.spent)
        self._consent, self._check = consent, check
        self._row = Consent.objects.filter(pk=consent.pk)

    def reserve(self, expected: Cost) -> None:
        self._check()
        consent = self._consent
        # A subquery, since with a join PostgreSQL would not test the row again after waiting for its lock.
        unchanged = EvalSet.objects.filter(pk=consent.eval_set_id, hidden_references=consent.were_references_hidden)
        affordable = self._row.filter(
            withdrawn=False,
            eval_set__in=unchanged,
            spent_requests__lte=consent.budget_requests - expected.requests,
            spent_tokens__lte=consent.budget_tokens - expected.tokens,
        )
        if not affordable.update(**_adding(expected)):
            raise Stopped(self._why_not(expected))
        self.spent += expected

    def settle(self, reserved: Cost, actual: Cost) -> None:
        super().settle(reserved, actual)
        self._row.update(**_adding(Cost(actual.requests - reserved.requests, actual.tokens - reserved.tokens)))

    def _why_not(self, expected: Cost) -> str:
        now = self._row.select_related("eval_set").first()
        if now is None:
            return "The set was deleted."
        lacks_requests = now.spent_requests + expected.requests > now.budget_requests
        limit = f"{now.budget_requests:,} requests" if lacks_requests else f"{now.budget_tokens:,} tokens"
        return why_void(now, now.eval_set) or f"The budget of {limit} is spent."


def _adding(cost: Cost) -> dict[str, object]:
    return {"spent_requests": F("spent_requests") + cost.requests, "spent_tokens": F("spent_tokens") + cost.tokens}


def estimator(eval_set: EvalSet, *, retry_failed: bool = False) -> Asker:
    """It knows what the set has paid for already, and has no budget to send anything."""
    return Asker(configured_endpoint(), SetCache(eval_set), Budget(requests=0), retry_failed)


@contextmanager
def asking(consent: Consent, lease: Lease, why_not: Callable[[], str] = lambda: "") -> Iterator[Asker]:
    """For a job that is safe to run again. It raises `Stopped` if the consent no longer holds or its budget is spent.

    When the job's turn is over, the block is left early without an error, and the job is queued again.
    `why_not` is asked before each request, and stops the job by giving a reason.
    """
    eval_set = EvalSet.objects.get(pk=consent.eval_set_id)
    if reason := why_void(consent, eval_set):
        raise Stopped(reason)
    turn = Turn(lease)

    def check() -> None:
        turn.check()
        if reason := why_not():
            raise Stopped(reason)

    asker = Asker(configured_endpoint(), SetCache(eval_set), StoredBudget(consent, check))
    try:
        with permitting(asker):
            yield asker
    except Stopped:
        if not turn.is_over:
            raise
        turn.queue_again()
    except TimeoutException:
        if asker.budget.spent != consent.spent:
            turn.queue_again()
        raise
