from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from evalhub.admin.base import HoldsOutputsAdmin
from evalhub.benchmarks import history
from evalhub.benchmarks.admin_history import RecordsDeletion
from evalhub.benchmarks.forms import SetForm
from evalhub.benchmarks.models import EvalSet
from evalhub.scores import scheduling


@admin.action(description="Rescore the selected sets", permissions=["change"])
def rescore_sets(model_admin: admin.ModelAdmin, request: HttpRequest, sets: QuerySet[EvalSet]) -> None:
    count = sum(len(scheduling.start_scoring(eval_set=eval_set, again=True)) for eval_set in sets)
    model_admin.message_user(request, f"Queued {count} scoring jobs.")


class SetAdminForm(SetForm):
    def clean_slug(self) -> str:
        slug = self.cleaned_data["slug"]
        if self.instance.task.sets.filter(ready=True, slug=slug).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("Another set of this task has that slug.")
        return slug


@admin.register(EvalSet)
class EvalSetAdmin(RecordsDeletion, HoldsOutputsAdmin):
    path_from_run = "eval_set"
    path_from_relation = "eval_set"
    form = SetAdminForm
    readonly_fields = ["task", "size", "revision", "created_at"]
    fields = [*readonly_fields, "slug", *SetForm.Meta.fields, "archived"]
    list_display = ["name", "slug", "task", "size", "lang", "revision", "archived"]
    list_filter = ["task__kind", "archived", "task"]
    list_select_related = ["task"]
    search_fields = ["name", "slug", "task__name", "description"]
    actions = [rescore_sets, "import_outputs"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[EvalSet]:
        return EvalSet.objects.filter(ready=True).defer("report")

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        """A set comes from files."""
        return redirect("upload")

    def save_model(self, request: HttpRequest, obj: EvalSet, form: forms.ModelForm, change: bool) -> None:
        scheduling.save_set(eval_set=obj, fields=list(form.fields))
        history.record_settings(obj.task, form, by=request.user)

    @admin.action(description="Import a system's outputs into the selected set", permissions=["change"])
    def import_outputs(self, request: HttpRequest, sets: QuerySet[EvalSet]) -> HttpResponse | None:
        if sets.count() != 1:
            self.message_user(request, "Select exactly one set to import into.", messages.ERROR)
            return None
        return redirect("runs", sets.get().task.slug, sets.get().slug)
