from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.widgets import AutocompleteSelect
from django.http import HttpRequest

from annotations.models import AnnotationSession, Participant, Rater, Taxonomy
from annotations.models.raters import full_name
from annotations.sessions.results.scores import refresh_scores
from evalhub.accounts.models import User
from evalhub.benchmarks import history
from evalhub.benchmarks.admin_history import RecordsDeletion
from evalhub.benchmarks.inlines import DistinctRows
from evalhub.benchmarks.models import EvalSet, Task


class PersonField(forms.ModelChoiceField):
    """Offers accounts, since one that has never rated has no rater yet."""

    def __init__(self) -> None:
        super().__init__(User.objects.all(), widget=AutocompleteSelect(Rater.user.field, admin.site))

    def clean(self, value: Any) -> Rater:
        return Rater.objects.of(super().clean(value))


class ParticipantForm(forms.ModelForm):
    rater = PersonField()


class ParticipantRows(DistinctRows):
    distinct_field = "rater"

    def add_fields(self, form: forms.ModelForm, index: int | None) -> None:
        super().add_fields(form, index)
        if form.instance.pk is not None:
            # A row holds one rater's exclusion and place in the queue, so it cannot pass to another.
            own = Rater.objects.filter(pk=form.instance.rater_id).select_related("user")
            form.fields["rater"] = forms.ModelChoiceField(own, disabled=True)


class ParticipantInline(admin.TabularInline):
    model = Participant
    form = ParticipantForm
    formset = ParticipantRows
    # It changes the queue too, so it is set on the session's own page.
    readonly_fields = ["excluded"]
    extra = 0


class StandingSessionForm(forms.ModelForm):
    def clean_eval_set(self) -> EvalSet:
        eval_set = self.cleaned_data["eval_set"]
        if eval_set.sessions.filter(standing=True).exists():
            raise forms.ValidationError("This set already has its standing session.")
        return eval_set

    def clean_taxonomy(self) -> Taxonomy:
        taxonomy, eval_set = self.cleaned_data["taxonomy"], self.cleaned_data.get("eval_set")
        eval_set = self.instance.eval_set if self.instance.pk else eval_set
        if eval_set and taxonomy.task_id not in (None, eval_set.task_id):
            raise forms.ValidationError("This taxonomy belongs to another task.")
        return taxonomy


@admin.register(AnnotationSession)
class SessionAdmin(RecordsDeletion):
    """Adding one here makes a set's standing session ahead of its first label, to choose its taxonomy."""

    form = StandingSessionForm
    autocomplete_fields = ["eval_set"]
    list_display = ["name", "eval_set", "taxonomy", "standing", "state", "blind", "created_at"]
    list_filter = ["standing", "state", "blind", "taxonomy", "eval_set__task"]
    list_select_related = ["eval_set", "taxonomy"]
    search_fields = ["name", "eval_set__name", "eval_set__task__name"]

    def get_fields(self, request: HttpRequest, obj: AnnotationSession | None = None) -> list[Any]:
        team = ["state", "protocol", "overlap", "blind", "guidelines"] if obj and not obj.standing else []
        return ["name", "eval_set", "taxonomy", *team]

    def get_readonly_fields(self, request: HttpRequest, obj: AnnotationSession | None = None) -> list[str]:
        if obj is None:
            return []
        return ["eval_set", "state", "protocol", "overlap", *(["taxonomy"] if obj.assignments.exists() else [])]

    def get_inlines(self, request: HttpRequest, obj: AnnotationSession | None) -> list[Any]:
        return [ParticipantInline] if obj and not obj.standing else []

    def save_model(self, request: HttpRequest, obj: AnnotationSession, form: forms.ModelForm, change: bool) -> None:
        obj.standing = obj.standing or not change
        obj.save()
        history.record_settings(obj.eval_set.task, form, by=request.user)

    def save_related(self, request: HttpRequest, form: forms.ModelForm, formsets: Any, change: bool) -> None:
        session = form.instance
        people = session.participants.values_list(full_name("rater__"), flat=True)
        before = set(people.all())
        super().save_related(request, form, formsets, change)
        for name in sorted(before ^ set(people.all())):
            done = f"Removed {name} from" if name in before else f"Added {name} to"
            text = f"{done} the session {session.name}"
            history.record(session.eval_set.task, history.Subject.ACCESS, text, by=request.user)
        refresh_scores(session=session)

    def locate(self, obj: AnnotationSession) -> tuple[Task, str]:
        return obj.eval_set.task, f"the session {obj.name}"

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        chosen = list(objs)
        used = [f"{each} holds ratings or labels." for each in chosen if each.assignments.exists()]
        return [str(each) for each in chosen], {"sessions": len(chosen)}, set(), used
