from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from evalhub.admin.base import HoldsOutputsAdmin
from evalhub.admin.sets import rescore_sets
from evalhub.benchmarks import history
from evalhub.benchmarks.forms import metric_choices
from evalhub.benchmarks.inlines import DistinctRows
from evalhub.benchmarks.models import EvalSet, Membership, Task
from evalhub.benchmarks.tasks import record_role
from scoring import registry
from scoring.errors import InputError


class TaskAdminForm(forms.ModelForm):
    metrics = forms.MultipleChoiceField(
        label="Default metrics",
        choices=metric_choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="For new sets that name none.",
    )

    def clean_metrics(self) -> list[str]:
        try:
            return list(
                registry.metric_names(self.cleaned_data["metrics"], self.cleaned_data.get("kind", self.instance.kind))
            )
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


@contextmanager
def _recording_roles(request: HttpRequest, members: QuerySet[Membership]) -> Iterator[None]:
    """The admin writes memberships itself, so the history gets the difference."""

    def roles() -> dict[tuple[int, int, str], Membership]:
        return {(each.task_id, each.user_id, each.role): each for each in members.select_related("task", "user")}

    with transaction.atomic():
        before = roles()
        yield
        after = roles()
        for role in sorted(before.keys() ^ after.keys()):
            record_role(after.get(role) or before[role], given=role in after, by=request.user)


class MemberInline(admin.TabularInline):
    model = Membership
    formset = DistinctRows
    autocomplete_fields = ["user"]
    extra = 0


@admin.register(Task)
class TaskAdmin(HoldsOutputsAdmin):
    path_from_run = "eval_set__task"
    path_from_relation = "eval_set__task"
    form = TaskAdminForm
    fields = ["name", "slug", "kind", "description", "metrics", "public"]
    fields += ["open_submissions", "daily_limit", "hide_new_references", "archived"]
    inlines = [MemberInline]
    list_display = ["name", "slug", "kind", "public", "archived", "created_at"]
    list_filter = ["kind", "public", "archived"]
    search_fields = ["name", "slug", "description"]
    prepopulated_fields = {"slug": ["name"]}
    actions = ["import_sets", "rescore"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["kind"] if obj and obj.sets.exists() else []

    def save_model(self, request: HttpRequest, obj: Task, form: forms.ModelForm, change: bool) -> None:
        obj.save()
        history.record_settings(obj, form, by=request.user)

    def save_related(self, request: HttpRequest, form: forms.ModelForm, formsets: Any, change: bool) -> None:
        with _recording_roles(request, form.instance.memberships.all()):
            super().save_related(request, form, formsets, change)

    @admin.action(description="Import sets into the selected task", permissions=["change"])
    def import_sets(self, request: HttpRequest, tasks: QuerySet[Task]) -> HttpResponse | None:
        if tasks.count() != 1:
            self.message_user(request, "Select exactly one task to import into.", messages.ERROR)
            return None
        return redirect(f"{reverse('upload')}?{urlencode({'task': tasks.get().slug})}")

    @admin.action(description="Rescore all sets of the selected tasks", permissions=["change"])
    def rescore(self, request: HttpRequest, tasks: QuerySet[Task]) -> None:
        rescore_sets(self, request, EvalSet.objects.live().filter(task__in=tasks))


@admin.register(Membership)
class MembershipAdmin(admin.ModelAdmin):
    list_display = ["user", "task", "role"]
    list_filter = ["role", "task"]
    list_select_related = ["user", "task"]
    search_fields = ["user__username", "task__name", "task__slug"]
    autocomplete_fields = ["user", "task"]

    def save_model(self, request: HttpRequest, obj: Membership, form: forms.ModelForm, change: bool) -> None:
        with _recording_roles(request, Membership.objects.filter(user__in=[obj.user_id, form.initial.get("user")])):
            obj.save()

    def delete_model(self, request: HttpRequest, obj: Membership) -> None:
        self.delete_queryset(request, Membership.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Membership]) -> None:
        with _recording_roles(request, queryset):
            queryset.delete()
