"""A manager's leave to judge a set's new runs unasked, within the budget of one request."""

from evalhub.accounts.models import User
from evalhub.benchmarks import history
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.run_names import Runs
from evalhub.judging import backlog, consents, plans
from evalhub.judging.models import Consent
from scoring.errors import Unavailable


def present(eval_set: EvalSet) -> Consent | None:
    return eval_set.consents.filter(covers_new_runs=True, withdrawn=False).order_by("pk").last()


def begin(consent: Consent, eval_set: EvalSet) -> None:
    """It takes the place of an earlier one. A present run that is neither judged nor asked for stays out of it."""
    eval_set.consents.filter(withdrawn=False).update(covers_new_runs=False)
    consent.covers_new_runs = True
    consent.newest_run = max(eval_set.runs.live().values_list("pk", flat=True))
    consent.runs = sorted({*consent.runs, *plans.judged_scores(eval_set, plans.stored_judge(eval_set))})
    consent.save()


def end(eval_set: EvalSet, user: User | None) -> None:
    if eval_set.consents.filter(covers_new_runs=True, withdrawn=False).update(covers_new_runs=False):
        told = f"New runs of {eval_set.name} are no longer judged unasked."
        history.record(eval_set.task, history.Subject.ACCESS, told, by=user)


def why_paused(consent: Consent, eval_set: EvalSet) -> str:
    job = backlog.open_job(eval_set, backlog.SCORING)
    if reason := consent.stopped or (job and job.finished and job.reason) or plans.why_outdated(consent, eval_set):
        return reason
    try:
        return consents.why_void(consent, eval_set)
    except Unavailable:
        # A command or a watcher may lack the variables that the workers have. They check again.
        return ""


def keep_up(eval_set: EvalSet) -> None:
    """Call it in a transaction."""
    if present(eval_set) is None:
        return
    eval_set = backlog.lock(eval_set.pk)
    if (consent := present(eval_set)) is None or why_paused(consent, eval_set):
        return
    judge = plans.stored_judge(eval_set)
    in_hand = {*plans.judged_scores(eval_set, judge), *backlog.awaited(eval_set)}
    due = [
        run.pk
        for run in Runs.of(eval_set).newest.values()
        if run.pk not in in_hand and run.is_scored_by(judge, eval_set)
        if run.pk in consent.runs or run.pk > consent.newest_run
    ]
    backlog.add(consent, due, None)
