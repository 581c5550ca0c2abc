"""The ways to a judge's check, for the pages that show a judge."""

from dataclasses import dataclass

from django import template
from django.http import QueryDict

from annotations.checking.checks import check_of, checks_among, report_url, report_url_of
from annotations.checking.judges import is_offered, judges_of, seems_by_people
from annotations.checking.people import readable_sessions
from annotations.checking.starting import CheckPlan, plan_check
from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.models import EvalSet
from scoring.errors import InputError
from scoring.metric import Measure

register = template.Library()
register.filter("check_url", report_url_of)

_MOST_OFFERS = 3


@dataclass(frozen=True)
class Offer:
    judge: Measure
    # Of its report, if people have rated for it.
    url: str


@register.simple_tag
def check_offers(selection: Selection, first: Measure | None = None) -> list[Offer]:
    """The judges that have a check, and for a manager those that could get one."""
    results = selection.results
    judges = [] if selection.hides_gold else judges_of(results)
    if not judges:
        return []
    checks = checks_among(readable_sessions(selection)).reverse()
    urls = {check.judge: report_url_of(each) for each in checks if (check := check_of(each))}
    has_people = any(seems_by_people(results, each) for each in judges)
    may_start = Right.MANAGE in selection.rights and not selection.has_no_texts
    offers = [
        Offer(each, urls.get(each.name) or (report_url(selection.eval_set, each.name) if has_people else ""))
        for each in judges
        if each.name in urls or (is_offered(results, each) and (may_start or has_people))
    ]
    return sorted(offers, key=lambda each: (each.judge.name not in urls, each.judge != first))[:_MOST_OFFERS]


@register.simple_tag(takes_context=True)
def check_plan(context: template.RequestContext, eval_set: EvalSet, judge: str) -> tuple[CheckPlan, str] | None:
    """The usual plan with the address of the newest check's report. `None` while the judge has no scores."""
    selection = Selection(context.request.user, eval_set, QueryDict())
    try:
        plan = plan_check(selection, judge=judge)
    except InputError:
        return None
    checks = checks_among(readable_sessions(selection))
    return plan, next((report_url_of(each) for each in checks if (own := check_of(each)) and own.judge == judge), "")
