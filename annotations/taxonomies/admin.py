from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.db.models.functions import Cast, Concat
from django.forms.utils import flatatt
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotations.models import ErrorClass, Severity, Taxonomy
from annotations.taxonomies import editing, rules
from annotations.taxonomies.renaming import follow_slugs
from evalhub.benchmarks.inlines import DistinctRows


class PlainSelect(forms.Select):
    """Django's own renders two templates for each option, and here every class lists every other."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        choices: Any = self.choices
        options = ((key, " selected" if str(key) == str(value) else "", label) for key, label in choices)
        listed = format_html_join("", '<option value="{}"{}>{}</option>', options)
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), listed)


class SlugFormSet(DistinctRows):
    distinct_field = "slug"

    @property
    def kept_forms(self) -> list[Any]:
        return [form for form in self.forms if form.cleaned_data and not form.cleaned_data.get("DELETE")]

    @property
    def kept(self) -> list[Any]:
        return [form.instance for form in self.kept_forms]

    @property
    def new_slugs(self) -> dict[str, str]:
        """By the old ones, where they differ."""
        changed = (form for form in self.kept_forms if form in self.initial_forms and "slug" in form.changed_data)
        return {form.initial["slug"]: form.instance.slug for form in changed}

    def vacate(self, rows: models.QuerySet[Any]) -> None:
        # No real slug has this mark.
        rows.update(slug=Concat(models.Value("#"), Cast("pk", models.CharField())))

    def clean(self) -> None:
        super().clean()
        if any(self.errors):
            return
        rules.check_hotkeys(self.kept)


class ClassFormSet(SlugFormSet):
    def __init__(self, *args: Any, severities: SlugFormSet, **kwargs: Any) -> None:
        """`severities` are those on the same page."""
        super().__init__(*args, **kwargs)
        self.severities = severities

    def add_fields(self, form: forms.ModelForm, index: int | None) -> None:
        super().add_fields(form, index)
        if not hasattr(self, "parents"):
            self.parents = ErrorClass.objects.filter(taxonomy__pk=self.instance.pk or 0)
        if isinstance(field := form.fields.get("parent"), forms.ModelChoiceField):
            field.queryset = self.parents
            field.widget = PlainSelect(choices=[("", "(top level)"), *((each.pk, each.name) for each in self.parents)])

    def clean(self) -> None:
        super().clean()
        if any(self.errors) or not self.severities.is_valid():
            return
        self._check_weights()
        rules.check_tree(self.kept)

    def _check_weights(self) -> None:
        """Weights that were typed name the severities as the page will save them. The others follow a new slug."""
        now = {each.slug: each.slug for each in self.severities.kept}
        before = {form.initial.get("slug"): form.instance.slug for form in self.severities.kept_forms}
        for form in self.kept_forms:
            own = form.instance
            slugs = before if own.weights == form.initial.get("weights") else now
            if unknown := sorted(set(own.weights) - set(slugs)):
                raise forms.ValidationError(f"{own} has a weight, but there is no severity named {unknown[0]}.")
            weights = {slugs[slug]: weight for slug, weight in own.weights.items()}
            if weights != own.weights:
                own.weights = weights
                form.changed_data.append("weights")

    def delete_existing(self, obj: ErrorClass, commit: bool = True) -> None:
        # Its children are deleted or moved by this same form, but perhaps after it.
        obj.children.update(parent=None)
        super().delete_existing(obj, commit)


class LabelledInline(admin.TabularInline):
    """For what labels refer to. Django's own refusal to delete would load and list each of those labels."""

    extra = 0
    formfield_overrides = {
        models.TextField: {"widget": forms.Textarea({"rows": 2, "cols": 30})},
        models.JSONField: {"widget": forms.Textarea({"rows": 2, "cols": 16})},
        models.CharField: {"widget": forms.TextInput({"size": 10})},
        models.SlugField: {"widget": forms.TextInput({"size": 14})},
    }

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        def refuse_if_used(form: Any) -> None:
            if form.cleaned_data.get("DELETE") and form.instance.pk and (uses := form.instance.labels.count()):
                raise forms.ValidationError(f"{form.instance} cannot be deleted. Labels that use it: {uses}.")

        formset = super().get_formset(request, obj, **kwargs)
        formset.form = type(formset.form.__name__, (formset.form,), {"hand_clean_DELETE": refuse_if_used})
        return formset


class SeverityInline(LabelledInline):
    model = Severity
    formset = SlugFormSet
    fields = ["name", "slug", "weight", "hotkey", "order"]


class ClassInline(LabelledInline):
    model = ErrorClass
    formset = ClassFormSet
    fields = ["name", "slug", "parent", "hotkey", "colour", "description", "weights", "order", "retired"]


@admin.register(Taxonomy)
class TaxonomyAdmin(admin.ModelAdmin):
    inlines = [SeverityInline, ClassInline]
    list_display = ["name", "slug", "builtin", "task"]
    list_filter = ["builtin"]
    search_fields = ["name", "slug", "classes__name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Taxonomy | None = None) -> list[str]:
        return ["slug"] if obj and obj.builtin else []

    def get_formset_kwargs(self, request: HttpRequest, obj: Any, inline: Any, prefix: str) -> dict[str, Any]:
        given = super().get_formset_kwargs(request, obj, inline, prefix)
        if isinstance(inline, ClassInline):
            severities = SeverityInline(self.model, self.admin_site).get_formset(request, obj)
            given["severities"] = severities(given.get("data"), instance=obj)
        return given

    def save_related(self, request: HttpRequest, form: forms.ModelForm, formsets: Any, change: bool) -> None:
        severities, classes = formsets
        with editing.changing(form.instance, by=request.user):
            super().save_related(request, form, formsets, change)
            follow_slugs(taxonomy=form.instance, classes=classes.new_slugs, severities=severities.new_slugs)
        if classes.new_slugs or severities.new_slugs:
            messages.warning(request, "Pages that are open still use the old slugs. Ask those who label to reload.")

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        chosen = list(objs)
        needed = [f"{each} is built in." for each in chosen if each.builtin]
        needed += [f"{each} is used by a session." for each in chosen if each.sessions.exists()]
        return [f"{each}, with its classes" for each in chosen], {"taxonomies": len(chosen)}, set(), needed
