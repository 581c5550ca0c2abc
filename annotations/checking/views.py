from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from annotations.checking.checks import checks_among, report_url_of
from annotations.checking.comparison import MOST_WRONG
from annotations.checking.findings import cautions, findings
from annotations.checking.forms import CheckForm
from annotations.checking.people import readable_sessions
from annotations.checking.report import CheckReport, Choice
from annotations.checking.sheets import decimals, sheets_of
from annotations.checking.starting import start_check
from annotations.sessions.access import WITHHELD
from evalhub.accounts.http import SignedInRequest
from evalhub.accounts.roles import Right
from evalhub.analysis.selection import Selection
from evalhub.benchmarks import access
from evalhub.presentation.downloads import table_file
from scoring.errors import InputError


def sheet_file(report: CheckReport, params: QueryDict) -> HttpResponse:
    sheets, name, eval_set = sheets_of(report), params.get("table") or "corrected", report.selection.eval_set
    if name not in sheets:
        raise InputError(f"The report has no table named {name[:40]!r}. It has: {', '.join(sheets)}.")
    scope = [f"{eval_set.name}: {report.judge.measure.label} against {report.source.label}.", *cautions(report)]
    return table_file(f"{eval_set.slug}-check-{name}", params.get("format", ""), sheets[name].table(" ".join(scope)))


@require_safe
def report(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set)
    choice = Choice(request.user, found, request.GET)
    session = choice.source and choice.source.session
    context = {"eval_set": found, "choice": choice, "session": session, "withheld": choice.is_withheld and WITHHELD}
    if choice.source and not choice.is_withheld:
        made = CheckReport(choice, choice.source)
        if request.GET.get("format"):
            return sheet_file(made, request.GET)
        context |= {
            "report": made,
            "findings": findings(made),
            "cautions": list(cautions(made)),
            "sheets": sheets_of(made),
            "decimals": decimals(made),
            "most_wrong": MOST_WRONG,
        }
    return render(request, "annotations/checking/report.html", context)


@login_required
def new_check(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    selection = Selection(request.user, access.get_set(request.user, task, eval_set, Right.MANAGE), QueryDict())
    is_sent = request.method == "POST"
    form = CheckForm(request.POST if is_sent else request.GET, selection)
    if form.is_valid() and form.plan and is_sent:
        invites = "invite" in request.POST and form.plan.takes_others
        try:
            raters = [] if invites else [request.user]
            session = start_check(plan=form.plan, creator=request.user, annotators=raters, invite=invites)
            return redirect("session" if invites else "session-rating", session.pk)
        except InputError as error:
            form.add_error(None, str(error))
    earlier = [(each, report_url_of(each)) for each in checks_among(readable_sessions(selection))[:10]]
    context = {"eval_set": selection.eval_set, "form": form, "judge": form.usual.judge.measure, "earlier": earlier}
    return render(request, "annotations/checking/new.html", context, status=400 if is_sent else 200)
