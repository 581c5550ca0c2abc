"""The ways to a judge's check, for the pages that show a judge."""

from dataclasses import dataclass

from django import template
from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode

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


@dataclass(frozen=True)
class Offer:
    judge: Measure
    url: str
    is_checked: bool


@register.simple_tag
def check_offers(selection: Selection, first: Measure | None = None) -> list[Offer]:
    """The judges that have a check, and one that has none: `first`, or else the likeliest."""
    results, eval_set = selection.results, selection.eval_set
    judges = [] if selection.hides_gold else [each for each in judges_of(results) if is_offered(results, each)]
    if not judges:
        return []
    checks = checks_among(readable_sessions(selection)).reverse()
    urls = {check.judge: report_url_of(each) for each in checks if (check := check_of(each))}
    offers = [Offer(each, urls[each.name], True) for each in judges if each.name in urls]
    if unchecked := [each for each in judges if each.name not in urls]:
        judge = next((each for each in unchecked if first and each.name == first.name), unchecked[0])
        if any(seems_by_people(results, results.measures[name]) for name in results.outside):
            offers.append(Offer(judge, report_url(eval_set, judge.name), False))
        elif Right.MANAGE in selection.rights and not selection.has_no_texts:
            page = reverse("new-judge-check", args=[eval_set.task.slug, eval_set.slug])
            offers.append(Offer(judge, f"{page}?{urlencode({'judge': judge.name})}", False))
    return offers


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
