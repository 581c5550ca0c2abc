"""Asks the judge for a set's scores or for a trial, and takes a request back. `jobs` does the work."""

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, history
from evalhub.benchmarks.models import EvalSet, Job
from evalhub.benchmarks.run_names import Runs
from evalhub.jobs import queue
from evalhub.judging import consents, plans
from evalhub.judging.models import Consent
from evalhub.judging.plans import Plan, Scope
from scoring.errors import InputError, Unavailable
from scoring.judge.endpoint import configured_endpoint
from scoring.judge.metrics.judge import Judge
from scoring.judge.questions import Cost

SCORING, TRIAL = ACTIONS = ("judge", "judge-trial")


def lock(eval_set_id: int) -> EvalSet:
    return EvalSet.objects.select_for_update().get(pk=eval_set_id)


def scoring_consents(eval_set: EvalSet) -> QuerySet[Consent]:
    return eval_set.consents.filter(purpose=Consent.Purpose.SCORES).order_by("pk")


def open_job(eval_set: EvalSet, action: str) -> Job | None:
    """A set has one job for each action, so two jobs never ask for one text. It may have failed."""
    return eval_set.jobs.filter(action=action).exclude(state=Job.State.DONE).order_by("pk").last()


def jobs_for_others() -> Q:
    """The jobs that a command should leave to the workers, since its environment names no judge."""
    try:
        configured_endpoint()
    except Unavailable:
        return Q(action__in=ACTIONS)
    return Q()


def allowance(eval_set: EvalSet) -> Consent | None:
    """The consent under which new runs are judged."""
    return scoring_consents(eval_set).filter(covers_new_runs=True, withdrawn=False).last()


def why_outdated(consent: Consent, eval_set: EvalSet) -> str:
    """Whether the set is no longer judged as `consent` says."""
    if eval_set.archived:
        return "The set was archived after the judge was asked."
    subject = plans.subject_of(eval_set, plans.stored_judge(eval_set))
    if Judge.name not in eval_set.metrics or consent.subject["options"] != subject["options"]:
        return "The judge's rubric or settings have changed since it was asked."
    if any(subject[texts] and not consent.subject[texts] for texts in ("sources", "references")):
        return "The set got sources or references after the judge was asked."
    return ""


@transaction.atomic
def ask(*, plan: Plan, budget: Cost, user: User | None, new_runs: bool | None = None) -> Consent:
    """`new_runs` allows later runs to be judged within the same budget, or ends that. `None` leaves it as it is."""
    eval_set = lock(plan.terms.eval_set.pk)
    if eval_set.hidden_references != plan.terms.eval_set.hidden_references:
        raise InputError(consents.CHANGED_TERMS)
    if plan.scope == Scope.TRIAL:
        return _start_trial(eval_set, plan, budget, user)
    names = ", ".join(map(str, plan.runs))
    what = f"score {' and '.join(filter(None, [names, 'all new runs' if new_runs else ''])) or 'no run'}"
    if plan.scope == Scope.FAILED:
        what = f"try again what it failed on in {names}"
    what += f" under the rubric {plan.judge.chosen_rubric.signature}"
    consent = consents.agree(terms=plan.terms, purpose=Consent.Purpose.SCORES, what=what, budget=budget, user=user)
    earlier = scoring_consents(eval_set).exclude(pk=consent.pk)
    if new_runs is not None:
        _end_allowance(eval_set, user, is_told=not new_runs)
    # What was stopped or cancelled goes on only as far as it is asked for again.
    job = open_job(eval_set, SCORING)
    (earlier.exclude(stopped="") if job and not job.finished else earlier).update(waiting=[])
    queue.forget_failed(eval_set.jobs.filter(action=SCORING))
    _use_judge(eval_set, plan.judge)
    for each in earlier.exclude(waiting=[], covers_new_runs=False):
        if why_outdated(each, eval_set):
            earlier.filter(pk=each.pk).update(withdrawn=True, waiting=[])
    # The allowance is for runs after the newest of today, also where some systems were left out.
    newest = eval_set.runs.live().aggregate(newest=Max("pk"))["newest"]
    consent.subject = {**consent.subject, "scope": plan.scope.value, "newest_run": newest}
    if new_runs:
        consent.runs = sorted({*consent.runs, *plans.judged_scores(eval_set, plan.judge)})
    consent.waiting, consent.covers_new_runs = list(plan.terms.runs), bool(new_runs)
    consent.save()
    if consent.waiting:
        _enqueue(eval_set, SCORING, "Judging", user)
    return consent


def _use_judge(eval_set: EvalSet, judge: Judge) -> None:
    """With the model among its options, a score still counts when the server's environment changes."""
    own = {"rubric": judge.rubric, "model": judge.model, "references": judge.references}
    options = {**eval_set.options, Judge.name: {**eval_set.options.get(Judge.name, {}), **own}}
    metrics = list(dict.fromkeys([*eval_set.metrics, Judge.name]))
    # Not by `configure_set`, which may settle the language, and so change the questions that were agreed to.
    EvalSet.objects.filter(pk=eval_set.pk).update(metrics=metrics, options=options)
    eval_set.refresh_from_db()


def _start_trial(eval_set: EvalSet, plan: Plan, budget: Cost, user: User | None) -> Consent:
    if eval_set.jobs.unfinished().filter(action__in=ACTIONS).exists():
        raise InputError("The judge is at work on this set. Wait until it is done, or stop it.")
    what = f"try the rubric {plan.judge.chosen_rubric.signature} on up to {plans.TRIAL_SIZE} examples"
    consent = consents.agree(terms=plan.terms, purpose=Consent.Purpose.TRIAL, what=what, budget=budget, user=user)
    _enqueue(eval_set, TRIAL, "Trying the judge", user, consent=consent.pk)
    return consent


def _enqueue(eval_set: EvalSet, action: str, title: str, user: User | None, **params: int) -> None:
    queue.enqueue(
        action=action,
        title=f"{title} on {eval_set.name}" if action == TRIAL else f"{title} {eval_set.name}",
        key=queue.make_key(action, eval_set.pk),
        params=params,
        task=eval_set.task,
        eval_set=eval_set,
        created_by=user,
    )


@transaction.atomic
def withdraw(*, eval_set: EvalSet, user: User) -> bool:
    """No further request is sent, for the present runs or for new ones. Says whether there was anything to stop."""
    access.require(user, eval_set.task, Right.MANAGE)
    eval_set = lock(eval_set.pk)
    under_way = eval_set.jobs.unfinished().filter(action__in=ACTIONS)
    if not (under_way.exists() or allowance(eval_set)):
        return False
    trials = [job.params["consent"] for job in under_way if job.action == TRIAL]
    eval_set.consents.filter(pk__in=trials).update(withdrawn=True)
    scoring_consents(eval_set).exclude(waiting=[], covers_new_runs=False).update(withdrawn=True, waiting=[])
    history.record(eval_set.task, history.Subject.ACCESS, f"Stopped the judge on {eval_set.name}.", by=user)
    return True


def _end_allowance(eval_set: EvalSet, user: User | None, *, is_told: bool) -> None:
    if (
        scoring_consents(eval_set).filter(covers_new_runs=True, withdrawn=False).update(covers_new_runs=False)
        and is_told
    ):
        told = f"New runs of {eval_set.name} are no longer judged unasked."
        history.record(eval_set.task, history.Subject.ACCESS, told, by=user)


def why_not_keeping_up(consent: Consent, eval_set: EvalSet) -> str:
    """Why an allowance judges nothing at present."""
    job = open_job(eval_set, SCORING)
    if reason := consent.stopped or (job and job.finished and job.reason) or why_outdated(consent, eval_set):
        return reason
    try:
        return consents.why_void(consent, eval_set)
    except Unavailable:
        # A command or a watcher may lack the variables that the workers have. They check again.
        return ""


def keep_up(eval_set: EvalSet) -> None:
    """Call it in a transaction."""
    if allowance(eval_set) is None:
        return
    eval_set = lock(eval_set.pk)
    if (consent := allowance(eval_set)) is None or why_not_keeping_up(consent, eval_set):
        return
    judge = plans.stored_judge(eval_set)
    in_hand = {*plans.judged_scores(eval_set, judge), *awaited(eval_set)}
    if due := [
        run.pk
        for run in Runs.of(eval_set).newest.values()
        if run.pk not in in_hand and run.is_scored_by(judge, eval_set)
        if run.pk in consent.runs or run.pk > consent.subject["newest_run"]
    ]:
        consent.waiting = [*consent.waiting, *due]
        consent.save(update_fields=["waiting"])
        _enqueue(eval_set, SCORING, "Judging", None)


def awaited(eval_set: EvalSet) -> dict[int, Job]:
    if (job := open_job(eval_set, SCORING)) is None:
        return {}
    lists = scoring_consents(eval_set).exclude(waiting=[]).values_list("waiting", flat=True)
    return {run: job for waiting in lists for run in waiting}
