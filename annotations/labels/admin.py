from typing import Any, cast

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from annotations.labels import services
from annotations.models import AnnotationSession, ErrorLabel, LabelRevision
from annotations.sessions.results.scores import refresh_scores
from evalhub.accounts.models import User
from scoring.human.model_labelled import marked_name


class RevisionInline(admin.TabularInline):
    model = LabelRevision
    fields = readonly_fields = ("version", "action", "author", "created_at", "content")
    can_delete = False

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(ErrorLabel)
class LabelAdmin(admin.ModelAdmin):
    """Changes go through the services, so that each one is in a label's history."""

    inlines = [RevisionInline]
    list_display = ["__str__", "class_names", "severity", "annotator", "output", "created_at", "deleted_at"]
    list_filter = [
        ("deleted_at", admin.EmptyFieldListFilter),
        "target",
        "origin",
        "severity__slug",
        "assignment__session__eval_set__task",
    ]
    search_fields = [
        "text",
        "comment",
        "assignment__rater__user__username",
        "assignment__rater__name",
        "prediction__run__system__name",
    ]
    fields = readonly_fields = (
        *("key", "annotator", "output", "target", "start", "end", "text"),
        *("class_names", "severity", "comment", "origin", "deleted_at"),
    )
    show_full_result_count = False
    actions = ["mark_deleted", "restore"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ErrorLabel]:
        related = ("severity", "assignment__rater__user", "prediction__run__system", "prediction__run__eval_set")
        heavy = ("prediction__data", "prediction__run__report", "prediction__run__eval_set__report")
        return ErrorLabel.objects.select_related(*related).defer(*heavy).prefetch_related("classes")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description="classes")
    def class_names(self, label: ErrorLabel) -> str:
        return ", ".join(map(str, label.classes.all()))

    def annotator(self, label: ErrorLabel) -> str:
        rater = label.assignment.rater
        return marked_name(rater.name) if rater.kind == rater.Kind.MODEL else str(rater)

    def output(self, label: ErrorLabel) -> str:
        run = label.prediction.run
        return f"{run.eval_set}, {run}, #{label.prediction.position + 1}"

    @admin.action(description="Delete the selected labels (they can be restored)", permissions=["change"])
    def mark_deleted(self, request: HttpRequest, chosen: QuerySet[ErrorLabel]) -> None:
        done = [services.delete_label(label=label, user=cast(User, request.user)) for label in chosen]
        _rescore(done)
        self.message_user(request, f"Labels deleted: {len(done)}.")

    @admin.action(description="Restore the selected labels", permissions=["change"])
    def restore(self, request: HttpRequest, chosen: QuerySet[ErrorLabel]) -> None:
        done = [services.restore_label(label=label, user=cast(User, request.user)) for label in chosen]
        _rescore(done)
        self.message_user(request, f"Labels restored: {len(done)}.")


def _rescore(changed: list[ErrorLabel]) -> None:
    for session in AnnotationSession.objects.filter(pk__in={label.assignment.session_id for label in changed}):
        refresh_scores(session=session)
