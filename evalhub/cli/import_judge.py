"""`evalhub import --metrics judge` asks the judge. It needs Django, so `importing` imports it late."""

from collections.abc import Sequence
from functools import partial

import click

from evalhub.benchmarks.models import EvalSet
from evalhub.cli.judge_options import JudgeOptions, tell_spending
from evalhub.importing.outcomes import ImportedSet
from evalhub.judging import command_replies, plans, services
from evalhub.judging.consents import in_words
from evalhub.judging.models import Consent
from evalhub.judging.overview import Overview
from evalhub.judging.plans import Plan, Scope
from evalhub.presentation.terminal import warn
from scoring.judge.metrics.judge import Judge
from scoring.judge.questions import Cost


def ask_judge(
    imported: Sequence[ImportedSet], options: JudgeOptions, *, rubric: str, sends_hidden: bool
) -> list[Consent]:
    """For the systems of this import, or all of a set to which it brought none. A budget is for all sets together."""
    found = [plan for one in imported for plan in _plans(one, options, rubric, sends_hidden)]
    requests = _shares(options.budget_requests, [plan.terms.default_budget.requests for plan in found])
    tokens = _shares(options.budget_tokens, [plan.terms.default_budget.tokens for plan in found])
    budgets = list(zip(found, map(Cost, requests, tokens), strict=True))
    for plan, budget in budgets:
        _announce(plan, budget)
    if any(plan.terms.estimate.requests for plan in found):
        options.confirm()
    return [services.ask(plan=plan, budget=budget, user=None) for plan, budget in budgets]


def _plans(one: ImportedSet, options: JudgeOptions, rubric: str, sends_hidden: bool) -> list[Plan]:
    eval_set = EvalSet.objects.live().get(task__slug=one.task, slug=one.slug)
    if not (Judge.name in eval_set.metrics and plans.can_be_judged(eval_set) and eval_set.runs.live().exists()):
        return []
    systems, references = [run.system for run in one.runs], sends_hidden or None
    make_plan = partial(
        plans.make_plan, eval_set, Scope.UNJUDGED, rubric=rubric, references=references, systems=systems
    )
    unjudged = make_plan()
    if command_replies.take_over(unjudged):
        unjudged = make_plan()
    found = [unjudged] if unjudged.runs else []
    if options.retry_failed and unjudged.judge == plans.stored_judge(eval_set):
        failing = [row.name for row in Overview(eval_set).systems if row.failed and row.name in (systems or [row.name])]
        found += [plans.make_plan(eval_set, Scope.FAILED, systems=failing)] if failing else []
    if not found:
        click.echo(f"{one.slug} is judged already, so nothing is sent.", err=True)
    return found


def _shares(limit: int | None, defaults: Sequence[int]) -> list[int]:
    if limit is None or not defaults:
        return list(defaults)
    shares = [limit * each // sum(defaults) for each in defaults]
    return [shares[0] + limit - sum(shares), *shares[1:]]


def _announce(plan: Plan, budget: Cost) -> None:
    terms, name = plan.terms, plan.terms.eval_set.slug
    click.echo(
        f"{name}: {terms.texts} go to {terms.endpoint.model} at {terms.endpoint.host}, under the rubric "
        f"{plan.judge.chosen_rubric.signature}. That takes about {in_words(terms.estimate)}. "
        f"The budget is {in_words(budget)}.",
        err=True,
    )
    if terms.eval_set.hidden_references and terms.eval_set.reference_names and not terms.sends_references:
        click.echo("--send-hidden-references would show the references to the judge.", err=True)
    if plan.outdates:
        warn([f"{name}: the scores of another model, rubric or setting will leave the leaderboard."])


def note_unjudged(imported: Sequence[ImportedSet]) -> None:
    """For an import that does not ask, into a set that has the judge among its metrics."""
    for one in imported:
        eval_set = EvalSet.objects.live().get(task__slug=one.task, slug=one.slug)
        has_judge = Judge.name in eval_set.metrics and plans.can_be_judged(eval_set)
        if has_judge and any(row.state == "unjudged" for row in Overview(eval_set).systems):
            click.echo(f"{one.slug}: nothing was sent to the judge. --metrics judge asks it.", err=True)


def report(asked: Sequence[Consent]) -> list[str]:
    """Says what the judge took and failed on, once it is done. Returns why it stopped early, if it did."""
    spent, stops = Cost(), []
    for consent in Consent.objects.filter(pk__in=[each.pk for each in asked]):
        spent += consent.spent
    for eval_set in EvalSet.objects.filter(pk__in=[each.eval_set_id for each in asked]):
        overview = Overview(eval_set)
        warn([f"{eval_set.slug}: {cause['count']:,} unscored. {cause['text']}" for cause in overview.causes])
        if overview.stopped:
            stops.append(f"Judging {eval_set.slug} stopped. {overview.stopped} The same command goes on from there.")
    if spent.requests:
        tell_spending(spent)
    return stops
