"""What a manager is shown before any text goes to the judge, and the record that they agreed to it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.template.defaultfilters import pluralize

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, history
from evalhub.benchmarks.models import EvalSet
from evalhub.jobs.queue import make_key
from evalhub.judging.models import Consent
from scoring.judge.endpoint import Endpoint, configured_endpoint
from scoring.judge.questions import Cost

CHANGED_TERMS = "What would be sent, or where, has changed since you saw it. Read it again before you agree."
# Tokens are guessed from bytes, and a model that reasons writes far more than its reply.
_REQUEST_MARGIN, _TOKEN_MARGIN = 1.25, 3
_SPARE = Cost(20, 20_000)


@dataclass(frozen=True)
class Terms:
    """Where the text would go, which text, and what it would cost."""

    eval_set: EvalSet
    endpoint: Endpoint
    # What is asked, as JSON.
    subject: Mapping[str, Any]
    sends_references: bool
    estimate: Cost
    # The ids of the runs whose outputs go.
    runs: Sequence[int] = ()

    @property
    def texts(self) -> str:
        sent = ["outputs"]
        if self.eval_set.source_names:
            sent.insert(0, "sources")
        if self.sends_references:
            sent.append("hidden references" if self.eval_set.hidden_references else "references")
        listed = f"{', '.join(sent[:-1])} and {sent[-1]}" if len(sent) > 1 else sent[0]
        withheld = self.eval_set.reference_names and not self.sends_references
        return f"the {listed} (not the references)" if withheld else f"the {listed}"

    @property
    def default_budget(self) -> Cost:
        requests, tokens = self.estimate.requests * _REQUEST_MARGIN, self.estimate.tokens * _TOKEN_MARGIN
        return Cost(math.ceil(requests), math.ceil(tokens)) + _SPARE

    @property
    def fingerprint(self) -> str:
        """A form sends it back, so that nobody agrees to other terms than they saw."""
        where = (_address_digest(self.endpoint), self.endpoint.model)
        return make_key(*where, self.subject, self.texts, list(self.runs))


@transaction.atomic
def agree(*, terms: Terms, purpose: str, what: str, budget: Cost, user: User | None) -> Consent:
    """`what` ends the sentence "Asked the judge to…" in the task's history. `user` is `None` on the command line."""
    eval_set, endpoint = terms.eval_set, terms.endpoint
    if user:
        access.require(user, eval_set.task, Right.MANAGE)
    told = (
        f"Asked the judge to {what} on {eval_set.name}. That sends {terms.texts} to {endpoint.model} at "
        f"{endpoint.host}, within a budget of {in_words(budget)}."
    )
    history.record(eval_set.task, history.Subject.ACCESS, told, by=user)
    return Consent.objects.create(
        eval_set=eval_set,
        purpose=purpose,
        author=user.username if user else "",
        host=endpoint.host,
        address_digest=_address_digest(endpoint),
        model=endpoint.model,
        subject=terms.subject,
        sends_references=terms.sends_references,
        were_references_hidden=eval_set.hidden_references,
        runs=list(terms.runs),
        budget_requests=budget.requests,
        budget_tokens=budget.tokens,
    )


def in_words(cost: Cost) -> str:
    return f"{cost.requests:,} request{pluralize(cost.requests)} and {cost.tokens:,} token{pluralize(cost.tokens)}"


def why_void(consent: Consent, eval_set: EvalSet) -> str:
    """Why it lets this process send nothing, if that is so. Raises `Unavailable` where no judge is set up."""
    return "The request to the judge was withdrawn." if consent.withdrawn else what_has_changed(consent, eval_set)


def what_has_changed(consent: Consent, eval_set: EvalSet) -> str:
    endpoint = configured_endpoint()
    if (consent.address_digest, consent.model) != (_address_digest(endpoint), endpoint.model):
        return f"The server's judge has changed since it was asked. It is now {endpoint.model} at {endpoint.host}."
    if consent.were_references_hidden != eval_set.hidden_references:
        return f"The references were {'hidden' if eval_set.hidden_references else 'opened'} after the judge was asked."
    return ""


def withdraw_all() -> None:
    """For a restored site: its budgets do not know what was spent after the backup."""
    for eval_set in EvalSet.objects.filter(pk__in=Consent.objects.standing().values("eval_set")):
        told = f"Stopped the judge on {eval_set.name}, since the site was restored."
        history.record(eval_set.task, history.Subject.ACCESS, told, by=None)
    Consent.objects.update(withdrawn=True, covers_new_runs=False, waiting=[])


def _address_digest(endpoint: Endpoint) -> str:
    return make_key(endpoint.base_url)
