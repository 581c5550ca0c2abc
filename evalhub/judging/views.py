"""A set's Judge page. Its one form is sent twice: first to see the terms, and then to agree to them."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from evalhub.accounts.http import SignedInRequest, posted
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access
from evalhub.benchmarks.models import EvalSet
from evalhub.judging import plans, services
from evalhub.judging.forms import ConsentForm, RubricForm
from evalhub.judging.overview import Overview
from evalhub.judging.plans import Plan, Scope
from scoring.errors import InputError
from scoring.judge.rubrics import BUILT_IN, get_rubric


def _get_set(request: HttpRequest, task: str, eval_set: str) -> EvalSet:
    found = access.get_set(request.user, task, eval_set, Right.MANAGE)
    if not plans.can_be_judged(found):
        raise Http404("The judge reads only sets of text generation that have outputs.")
    return found


@login_required
def judge(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = _get_set(request, task, eval_set)
    overview = Overview(found)
    context: dict[str, Any] = {"eval_set": found, "overview": overview, "rubrics": BUILT_IN.values()}
    if request.headers.get("HX-Trigger") == "judge-state":
        return render(request, "judging/news.html", context)
    if not overview.can_ask:
        return render(request, "judging/page.html", context)
    form = RubricForm(posted(request), overview=overview, initial=_initial(request, overview))
    context.update(form=form, rubric=get_rubric(form.initial["rubric"] + "\n"))
    if form.is_valid():
        context["rubric"] = get_rubric(form.cleaned_data["rubric"])
    if form.is_valid() and "cancel" not in request.POST:
        try:
            plan = _plan(request, found, form)
            consent_form = ConsentForm(request.POST if "agreed" in request.POST else None, terms=plan.terms)
            if consent_form.is_valid():
                return _ask(request, plan, consent_form)
            context.update(plan=plan, consent_form=consent_form)
        except InputError as error:
            form.add_error(None, str(error))
    is_refused = form.errors or getattr(context.get("consent_form"), "errors", None)
    return render(request, "judging/page.html", context, status=400 if is_refused else 200)


def _initial(request: HttpRequest, overview: Overview) -> dict[str, Any]:
    eval_set, asked, trial = overview.eval_set, request.GET.get("rubric", ""), overview.trial
    if asked == "tried" and trial:
        is_same = trial.were_references_hidden == eval_set.hidden_references
        references = trial.sends_references if is_same else plans.shows_references(eval_set)
        return {"rubric": get_rubric(trial.subject["options"]["rubric"]).text, "references": references}
    rubric = BUILT_IN.get(asked) or plans.present_rubric(eval_set)
    return {"rubric": rubric.text, "references": plans.shows_references(eval_set)}


def _plan(request: HttpRequest, eval_set: EvalSet, form: RubricForm) -> Plan:
    asked, data = request.POST.get("agreed") or request.POST.get("scope"), form.cleaned_data
    scope = next((each for each in Scope if each == asked), Scope.UNJUDGED)
    if scope == Scope.FAILED:
        return plans.make_plan(eval_set, scope, systems=data["systems"])
    return plans.make_plan(
        eval_set, scope, rubric=data["rubric"], references=data.get("references"), systems=data["systems"]
    )


def _ask(request: SignedInRequest, plan: Plan, form: ConsentForm) -> HttpResponse:
    eval_set = plan.terms.eval_set
    new_runs = "new_runs" in request.POST if plan.scope == Scope.UNJUDGED else None
    services.ask(plan=plan, budget=form.budget, user=request.user, new_runs=new_runs)
    page = reverse("judge", args=[eval_set.task.slug, eval_set.slug])
    return redirect(f"{page}?rubric=tried" if plan.scope == Scope.TRIAL else page)


@login_required
@require_POST
def stop(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    if services.withdraw(eval_set=_get_set(request, task, eval_set), user=request.user):
        messages.success(request, "Nothing more is sent. The replies so far are kept.")
    else:
        messages.info(request, "The judge had already stopped.")
    return redirect("judge", task, eval_set)
