"""Inlines of the admin whose rows must differ in one field."""

from typing import Any

from django import forms
from django.db.models import QuerySet


class DistinctRows(forms.BaseInlineFormSet):
    """Django compares only the rows on the page, and saves them one by one, so the database would refuse a swap."""

    distinct_field = "user"

    def clean(self) -> None:
        super().clean()
        if any(self.errors) or not self.instance.pk:
            return
        shown = [form.instance.pk for form in self.initial_forms]
        others = self._stored_rows().exclude(pk__in=shown)
        for form in self.forms:
            value = form.cleaned_data.get(self.distinct_field)
            if self._changes(form) and value and others.filter(**{self.distinct_field: value}).exists():
                form.add_error(self.distinct_field, "A row with this value was added meanwhile. Reload the page.")

    def save(self, commit: bool = True) -> list[Any]:
        leaving = [form.instance.pk for form in self.initial_forms if self._changes(form) or form in self.deleted_forms]
        self.vacate(self._stored_rows().filter(pk__in=leaving))
        return super().save(commit)

    def vacate(self, rows: QuerySet[Any]) -> None:
        """Free the values of these rows. Saving writes them again, so this suits rows that nothing refers to."""
        rows.delete()

    def _stored_rows(self) -> QuerySet[Any]:
        return self.fk.model._default_manager.filter(**{self.fk.name: self.instance.pk})

    def _changes(self, form: forms.ModelForm) -> bool:
        return self.distinct_field in form.changed_data
