from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from annotations.exchange.exports.finished_work import FinishedWork
from annotations.exchange.exports.formats import alteration_note, formats_of
from annotations.reports.findings import findings
from annotations.reports.report import Report
from annotations.sessions import overview
from annotations.sessions.access import WITHHELD, get_session, is_withheld, shows_scores
from evalhub.accounts.http import SignedInRequest
from evalhub.presentation.downloads import table_file
from scoring.errors import InputError

TEMPLATE = "annotations/reports/report.html"


def sheet_file(request: HttpRequest, report: Report) -> HttpResponse:
    sheets, name = report.sheets, request.GET.get("table") or "systems"
    if name not in sheets:
        raise InputError(f"The report has no table named {name!r}. It has: {', '.join(sheets)}.")
    return table_file(f"session-{report.session.pk}-{name}", request.GET["format"], report.table(name))


@require_safe
def report(request: SignedInRequest, id: int) -> HttpResponse:
    session = get_session(request.user, id, manage=True)
    if is_withheld(session, request.user):
        return render(request, TEMPLATE, {"session": session, "withheld": WITHHELD})
    found = Report(session, request.GET.get("metric", ""), request.GET.get("resample", ""))
    if request.GET.get("format"):
        return sheet_file(request, found)
    examples = reverse("examples", args=[session.eval_set.task.slug, session.eval_set.slug])
    work = FinishedWork.of_session(session)
    altered = work.count_altered()
    context = {
        "session": session,
        "report": found,
        "totals": overview.totals(session),
        "findings": findings(found),
        "sheets": found.sheets,
        "error_charts": [chart for chart in (found.errors.bars(), found.errors.radar()) if chart],
        "metric_charts": found.metrics.charts(found.measure, examples) if found.measure else [],
        "on_leaderboard": shows_scores(session),
        "formats": formats_of(work),
        "altered": altered and alteration_note(altered),
    }
    return render(request, TEMPLATE, context)
