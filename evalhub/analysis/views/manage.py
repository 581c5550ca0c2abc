"""A manager's pages: a task's settings and members, and how a set is scored."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from evalhub.accounts.http import SignedInRequest, posted
from evalhub.accounts.roles import Right
from evalhub.accounts.services import get_user
from evalhub.benchmarks import access, history, tasks
from evalhub.benchmarks.forms import MemberForm, SetPageForm, TaskForm
from evalhub.benchmarks.models import Task
from evalhub.scores import scheduling
from evalhub.scores.rescoring import accept_old_defaults, rescore_with_new_defaults
from scoring.errors import InputError


def _settings_page(request: HttpRequest, task: Task, form: TaskForm, member_form: MemberForm) -> HttpResponse:
    members = task.memberships.select_related("user").order_by("user__username", "role")
    context = {"task": task, "form": form, "member_form": member_form, "members": members}
    return render(
        request, "analysis/tasks/settings.html", context, status=400 if form.errors or member_form.errors else 200
    )


def task_settings(request: HttpRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task, Right.MANAGE)
    form = TaskForm(posted(request), instance=found)
    if form.is_valid():
        with transaction.atomic():
            form.instance.save(update_fields=form.changed_data)
            history.record_settings(found, form, by=request.user)
        messages.success(request, "Saved.")
        return redirect("task-settings", found.slug)
    return _settings_page(request, found, form, MemberForm())


@require_POST
def add_member(request: HttpRequest, task: str) -> HttpResponse:
    found = access.get_task(request.user, task, Right.MANAGE)
    form = MemberForm(request.POST)
    if form.is_valid():
        try:
            user = get_user(form.cleaned_data["username"])
            tasks.add_member(task=found, user=user, role=form.cleaned_data["role"], by=request.user)
            return redirect("task-settings", found.slug)
        except InputError as error:
            form.add_error("username", str(error))
    return _settings_page(request, found, TaskForm(instance=found), form)


@require_POST
def remove_member(request: HttpRequest, task: str, membership_id: int) -> HttpResponse:
    found = access.get_task(request.user, task, Right.MANAGE)
    try:
        if membership := found.memberships.filter(pk=membership_id).first():
            tasks.remove_member(membership=membership, by=request.user)
            messages.success(request, f"{membership.user} no longer has the role {membership.role}.")
        else:
            messages.info(request, "That role had already been taken away. The list below is up to date.")
    except InputError as error:
        messages.error(request, str(error))
    still_manages = Right.MANAGE in access.rights_in(request.user, found)
    return redirect("task-settings", found.slug) if still_manages else redirect("tasks")


def set_settings(request: HttpRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, Right.MANAGE)
    form = SetPageForm(posted(request), instance=found)
    if form.is_valid():
        with transaction.atomic():
            scheduling.save_set(eval_set=form.instance, fields=form.changed_fields)
            history.record_settings(found.task, form, by=request.user)
        messages.success(request, "Saved.")
        return redirect(found)
    return render(
        request, "analysis/settings.html", {"eval_set": found, "form": form}, status=400 if form.errors else 200
    )


@login_required
@require_POST
def rescore(request: SignedInRequest, task: str, eval_set: str) -> HttpResponse:
    found = access.get_set(request.user, task, eval_set, Right.MANAGE)
    if "keep" in request.POST:
        accept_old_defaults(eval_set=found, user=request.user)
        messages.success(request, "The scores stay as they are.")
    elif rescore_with_new_defaults(eval_set=found, user=request.user):
        messages.success(request, "All systems are being scored again with today's defaults.")
    else:
        messages.info(request, "This set already has today's defaults.")
    return redirect(found)
