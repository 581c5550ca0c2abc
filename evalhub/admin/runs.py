from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from evalhub.admin.base import HoldsOutputsAdmin
from evalhub.benchmarks import history, publishing, system_names
from evalhub.benchmarks.admin_history import RecordsDeletion
from evalhub.benchmarks.models import Run, Score, System, Task
from evalhub.scores import scheduling
from scoring.errors import InputError
from scoring.formats.names import checked_name


@admin.action(description="Rescore the selected runs", permissions=["change"])
def rescore_runs(model_admin: admin.ModelAdmin, request: HttpRequest, runs: QuerySet[Run]) -> None:
    count = sum(len(scheduling.start_scoring(eval_set=run.eval_set, runs=[run], again=True)) for run in runs)
    model_admin.message_user(request, f"Queued {count} scoring jobs.")


class SystemForm(forms.ModelForm):
    published = forms.BooleanField(
        required=False, help_text="Unticking withdraws it from all sets. Each hidden set has its own Publish button."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["published"] = bool(publishing.sets_of(self.instance, published=True))

    def clean_name(self) -> str:
        system = self.instance
        if "name" not in self.changed_data:
            return system.name
        try:
            name = checked_name(self.cleaned_data["name"], "system")
            system_names.require_distinct(system.task, [name], renamed=system)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        if system.task.systems.filter(name=name).exclude(pk=system.pk).exists():
            raise forms.ValidationError("Another system of this task has that name.")
        return name


@admin.register(System)
class SystemAdmin(RecordsDeletion, HoldsOutputsAdmin):
    path_from_run = "system"
    form = SystemForm
    fields = ["task", "name", "description", "owner", "published", "published_on", "archived"]
    readonly_fields = ["task", "published_on"]
    autocomplete_fields = ["owner"]
    list_display = ["name", "task", "owner", "is_published", "archived"]
    list_filter = ["archived", "task"]
    list_select_related = ["task", "owner"]
    search_fields = ["name", "task__name", "owner__username"]
    actions = ["rescore"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[System]:
        shown = Run.objects.with_publication().filter(system=OuterRef("pk"), version__isnull=False, published=True)
        return System.objects.annotate(is_published=Exists(shown))

    @admin.display(description="Published", boolean=True, ordering="is_published")
    def is_published(self, system: Any) -> bool:
        return system.is_published

    def published_on(self, system: System) -> str:
        return ", ".join(publishing.sets_of(system, published=True)) or "No set"

    def save_model(self, request: HttpRequest, obj: System, form: forms.ModelForm, change: bool) -> None:
        obj.save(update_fields=[name for name in form.changed_data if name != "published"])
        history.record_settings(obj.task, form, by=request.user)
        if "name" in form.changed_data:
            text = f"Renamed the system {form.initial['name']} to {obj.name}"
            history.record(obj.task, history.Subject.ACCESS, text, by=request.user)
        if "published" in form.changed_data:
            try:
                publishing.set_published(system=obj, published=form.cleaned_data["published"], user=request.user)
            except InputError:
                self.message_user(request, "It is still private. Publish it on each set's own page.", messages.WARNING)
        # Nobody scored it while it was archived.
        for run in Run.objects.live().filter(system=obj):
            scheduling.start_scoring(eval_set=run.eval_set, runs=[run])

    @admin.action(description="Rescore the selected systems", permissions=["change"])
    def rescore(self, request: HttpRequest, systems: QuerySet[System]) -> None:
        rescore_runs(self, request, Run.objects.live().filter(system__in=systems))


class ScoreInline(admin.TabularInline):
    model = Score
    fields = readonly_fields = ("name", "value", "covered", "revision", "signature")
    can_delete = False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Run)
class RunAdmin(RecordsDeletion, HoldsOutputsAdmin):
    path_from_run = "pk"
    list_display = fields = readonly_fields = ("system", "version", "eval_set", "created_by", "created_at")
    inlines = [ScoreInline]
    list_filter = ["eval_set__task"]
    list_select_related = ["system", "eval_set", "created_by"]
    search_fields = ["system__name", "eval_set__name", "eval_set__slug"]
    actions = [rescore_runs]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return Run.objects.filter(version__isnull=False).defer("report")

    def locate(self, obj: Run) -> tuple[Task, str]:
        return obj.eval_set.task, f"version {obj.version} of the system {obj.system} on {obj.eval_set}"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
