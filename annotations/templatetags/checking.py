"""The ways to a judge's check, for the pages that show a judge."""

from contextlib import suppress
from urllib.parse import urlsplit

from django import template
from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode

from annotations.checking.checks import check_of, checks_among, report_url, report_url_of
from annotations.checking.judges import is_offered, judges_of, seems_by_people
from annotations.checking.people import readable_sessions
from annotations.checking.report import CheckReport, Choice
from annotations.checking.sheets import corrected_sheet
from annotations.checking.starting import CheckPlan, plan_check
from annotations.models import AnnotationSession
from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.models import EvalSet
from scoring.errors import InputError
from scoring.metric import Measure

_MOST_CHECKS, _MOST_SYSTEMS = 3, 4

register = template.Library()
register.filter("check_url", report_url_of)


def _offered(selection: Selection, first: Measure | None) -> list[tuple[Measure, AnnotationSession | None]]:
    """Each judge with its newest check. The one that the leaderboard is ranked by comes first."""
    results = selection.results
    judges = [] if selection.hides_gold else [each for each in judges_of(results) if is_offered(results, each)]
    if not judges:
        return []
    judges.sort(key=lambda each: not (first and each.name == first.name))
    checks = checks_among(readable_sessions(selection)).reverse()
    newest = {check.judge: each for each in checks if (check := check_of(each))}
    return [(each, newest.get(each.name)) for each in judges]


@register.simple_tag
def checked_judges(selection: Selection, first: Measure | None = None) -> list[dict[str, object]]:
    """The best corrected scores of each check. Those of a check that the visitor still rates in stay out."""
    found = []
    for judge, session in [(judge, own) for judge, own in _offered(selection, first) if own][:_MOST_CHECKS]:
        url = report_url_of(session)
        shown: dict[str, object] = {"judge": judge, "session": session, "url": url}
        # The leaderboard may show an earlier version that alone has this score.
        with suppress(InputError):
            choice = Choice(selection.user, selection.eval_set, QueryDict(urlsplit(url).query))
            report = CheckReport(choice, choice.source) if choice.source and not choice.is_withheld else None
            if report and report.corrected.estimates:
                shown |= {"corrected": report.corrected, "rows": corrected_sheet(report).rows[:_MOST_SYSTEMS]}
        found.append(shown)
    return found


@register.simple_tag
def check_offer(selection: Selection, first: Measure | None = None) -> tuple[Measure, str] | None:
    """A judge that has no check, and the address at which this visitor can check it."""
    results, eval_set = selection.results, selection.eval_set
    judge = next((each for each, session in _offered(selection, first) if not session), None)
    if judge and any(seems_by_people(results, results.measures[name]) for name in results.outside):
        return judge, report_url(eval_set, judge.name)
    if judge and Right.MANAGE in selection.rights and not selection.has_no_texts:
        page = reverse("new-judge-check", args=[eval_set.task.slug, eval_set.slug])
        return judge, f"{page}?{urlencode({'judge': judge.name})}"
    return None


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
