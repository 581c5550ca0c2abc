from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from evalhub.admin.base import HoldsOutputsAdmin
from evalhub.benchmarks import history
from evalhub.benchmarks.models import Run, Score, System
from evalhub.scores import scheduling


@admin.action(description="Rescore the selected runs", permissions=["change"])
def rescore_runs(model_admin: admin.ModelAdmin, request: HttpRequest, runs: QuerySet[Run]) -> None:
    count = sum(len(scheduling.start_scoring(eval_set=run.eval_set, runs=[run], again=True)) for run in runs)
    model_admin.message_user(request, f"Queued {count} scoring jobs.")


class SystemForm(forms.ModelForm):
    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if self.instance.task.systems.filter(name=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("Another system of this task has that name.")
        return name


@admin.register(System)
class SystemAdmin(HoldsOutputsAdmin):
    path_from_run = "system"
    form = SystemForm
    fields = ["task", "name", "description", "owner", "published", "archived"]
    readonly_fields = ["task"]
    autocomplete_fields = ["owner"]
    list_display = ["name", "task", "owner", "published", "archived"]
    list_filter = ["archived", "task"]
    list_select_related = ["task", "owner"]
    search_fields = ["name", "task__name", "owner__username"]
    actions = ["rescore"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: System, form: forms.ModelForm, change: bool) -> None:
        obj.save()
        history.record_settings(obj.task, form, by=request.user)
        # Nobody scored it while it was archived.
        for run in Run.objects.live().filter(system=obj):
            scheduling.start_scoring(eval_set=run.eval_set, runs=[run])

    @admin.action(description="Rescore the selected systems", permissions=["change"])
    def rescore(self, request: HttpRequest, systems: QuerySet[System]) -> None:
        rescore_runs(self, request, Run.objects.live().filter(system__in=systems))


class ScoreInline(admin.TabularInline):
    model = Score
    fields = readonly_fields = ("name", "value", "low", "high", "covered", "revision", "signature")
    can_delete = False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Run)
class RunAdmin(HoldsOutputsAdmin):
    path_from_run = "pk"
    list_display = fields = readonly_fields = ("system", "version", "eval_set", "created_by", "created_at")
    inlines = [ScoreInline]
    list_filter = ["eval_set__task"]
    list_select_related = ["system", "eval_set", "created_by"]
    search_fields = ["system__name", "eval_set__name", "eval_set__slug"]
    actions = [rescore_runs]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return Run.objects.filter(version__isnull=False).defer("report")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
