from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from evalhub.benchmarks import history
from evalhub.benchmarks.models import Task


class RecordsDeletion(admin.ModelAdmin):
    """For the admin's pages of what lies in a task. The task's history gets a line for each thing that is deleted."""

    def locate(self, obj: Any) -> tuple[Task, str]:
        """Its task, and what the history calls it."""
        return obj.task, f"the {self.opts.verbose_name} {obj}"

    def delete_model(self, request: HttpRequest, obj: Model) -> None:
        self.delete_queryset(request, self.model._default_manager.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for task, name in map(self.locate, queryset):
            history.record(task, history.Subject.ACCESS, f"Deleted {name}", by=request.user)
        super().delete_queryset(request, queryset)
