"""Asks the judge for a set's scores or for a trial, and takes a request back. `jobs` does the work."""

from django.db import transaction

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, history
from evalhub.benchmarks.models import EvalSet
from evalhub.judging import allowances, backlog, consents, plans
from evalhub.judging.models import Consent
from evalhub.judging.plans import Plan, Scope
from scoring.errors import InputError
from scoring.judge.metrics.judge import Judge
from scoring.judge.questions import Cost


@transaction.atomic
def ask(*, plan: Plan, budget: Cost, user: User | None, new_runs: bool | None = None) -> Consent:
    """`new_runs` allows later runs to be judged within the same budget, or ends that. `None` leaves it as it is."""
    eval_set = backlog.lock(plan.terms.eval_set.pk)
    if eval_set.hidden_references != plan.terms.eval_set.hidden_references:
        raise InputError(consents.CHANGED_TERMS)
    if plan.scope == Scope.TRIAL:
        return _start_trial(eval_set, plan, budget, user)
    backlog.drop_stopped(eval_set)
    _use_judge(eval_set, plan.judge)
    _withdraw_outdated(eval_set, user)
    what = _described(plan, new_runs=bool(new_runs))
    consent = consents.agree(terms=plan.terms, purpose=Consent.Purpose.SCORES, what=what, budget=budget, user=user)
    if plan.scope == Scope.FAILED:
        consent.retries_failures = True
        consent.save(update_fields=["retries_failures"])
    if new_runs:
        allowances.begin(consent, eval_set)
    elif new_runs is not None:
        allowances.end(eval_set, user)
    backlog.add(consent, plan.terms.runs, user)
    return consent


def _described(plan: Plan, *, new_runs: bool) -> str:
    names = ", ".join(map(str, plan.runs))
    runs = " and ".join(filter(None, [names, "all new runs" if new_runs else ""])) or "no run"
    action = "try again what it failed on in" if plan.scope == Scope.FAILED else "score"
    return f"{action} {runs} under the rubric {plan.judge.chosen_rubric.signature}"


def _use_judge(eval_set: EvalSet, judge: Judge) -> None:
    """With the model among its options, a score still counts when the server's environment changes."""
    own = {"rubric": judge.rubric, "model": judge.model, "references": judge.references}
    options = {**eval_set.options, Judge.name: {**eval_set.options.get(Judge.name, {}), **own}}
    metrics = list(dict.fromkeys([*eval_set.metrics, Judge.name]))
    # Not by `configure_set`, which may settle the language, and so change the questions that were agreed to.
    EvalSet.objects.filter(pk=eval_set.pk).update(metrics=metrics, options=options)
    eval_set.refresh_from_db()


def _withdraw_outdated(eval_set: EvalSet, user: User | None) -> None:
    """So that going back to an earlier rubric revives no earlier request."""
    if outdated := [each.pk for each in eval_set.consents.standing() if plans.why_outdated(each, eval_set)]:
        eval_set.consents.filter(pk__in=outdated).update(withdrawn=True, waiting=[])
        told = f"Withdrew what the judge was asked on {eval_set.name} under other settings."
        history.record(eval_set.task, history.Subject.ACCESS, told, by=user)


def _start_trial(eval_set: EvalSet, plan: Plan, budget: Cost, user: User | None) -> Consent:
    if eval_set.jobs.unfinished().filter(action__in=backlog.ACTIONS).exists():
        raise InputError("The judge is at work on this set. Wait until it is done, or stop it.")
    what = f"try the rubric {plan.judge.chosen_rubric.signature} on up to {plans.TRIAL_SIZE} examples"
    consent = consents.agree(terms=plan.terms, purpose=Consent.Purpose.TRIAL, what=what, budget=budget, user=user)
    backlog.enqueue(eval_set, backlog.TRIAL, user, consent=consent.pk)
    return consent


@transaction.atomic
def withdraw(*, eval_set: EvalSet, user: User) -> bool:
    """No further request is sent, for the present runs or for new ones. Says whether there was anything to stop."""
    access.require(user, eval_set.task, Right.MANAGE)
    eval_set = backlog.lock(eval_set.pk)
    under_way = eval_set.jobs.unfinished().filter(action__in=backlog.ACTIONS)
    if not (under_way.exists() or allowances.present(eval_set)):
        return False
    trials = [job.params["consent"] for job in under_way if job.action == backlog.TRIAL]
    (eval_set.consents.standing() | eval_set.consents.filter(pk__in=trials)).update(withdrawn=True, waiting=[])
    history.record(eval_set.task, history.Subject.ACCESS, f"Stopped the judge on {eval_set.name}.", by=user)
    return True
