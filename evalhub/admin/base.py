from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import PROTECT, Model, QuerySet
from django.http import HttpRequest

from evalhub.benchmarks.models import GoldRelation, Prediction, Run
from evalhub.importing.staging import delete_predictions


class HoldsOutputsAdmin(admin.ModelAdmin):
    """For what owns outputs. Django's confirmation page would load and list each one before a deletion."""

    # The lookups that lead from a run, and from a gold relation if any, to this model.
    path_from_run: str
    path_from_relation = ""

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        chosen = list(objs)
        summary = [f"{obj}, with its outputs and scores" for obj in chosen]
        return (
            summary,
            {str(self.opts.verbose_name_plural): len(chosen)},
            set(),
            self._protected([obj.pk for obj in chosen]),
        )

    def delete_model(self, request: HttpRequest, obj: Model) -> None:
        self.delete_queryset(request, self.model._default_manager.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        delete_predictions(Run.objects.filter(**{f"{self.path_from_run}__in": queryset.values("pk")}))
        queryset.delete()

    def _protected(self, chosen: list[int]) -> list[str]:
        """People's work that a deletion would take with it."""
        found: list[tuple[type[Model], dict[str, Any]]] = [
            (relation.related_model, {f"{relation.field.name}__{path}__in": chosen})
            for model, path in ((Prediction, f"run__{self.path_from_run}"), (self.model, "pk"))
            for relation in model._meta.related_objects
            if relation.on_delete is PROTECT
        ]
        if self.path_from_relation:
            found.append((GoldRelation, {f"{self.path_from_relation}__in": chosen, "author__isnull": False}))
        return [
            f"{count} {model._meta.verbose_name_plural}. Archive it instead, which hides it and loses nothing."
            for model, lookup in found
            if (count := model._default_manager.filter(**lookup).count())
        ]
