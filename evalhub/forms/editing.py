"""A form that edits something stored saves only what its user changed, however long ago the page was drawn."""

import copy
import re
from typing import Any

from django import forms
from django.http import QueryDict

_CHANGED_MEANWHILE = "This was {} after you opened the page. Save again to replace that with your value."
_DELETED_MEANWHILE = "A row that you changed was deleted after you opened the page. Save again to go on without it."


class EditingForm(forms.BaseForm):
    """Put it first among a form's bases. A form without a model takes the stored values as `initial`.

    Each field travels with the value that the page showed. One that was left alone takes the value that is stored now,
    so `changed_data` names just what the save changes. One that two people changed is refused, once.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Checking a form writes to its instance, and the page that shows a refusal must show what is stored.
        if instance := kwargs.get("instance"):
            kwargs["instance"] = copy.copy(instance)
        super().__init__(*args, **kwargs)
        is_new = isinstance(self, forms.BaseModelForm) and not instance
        for field in self.fields.values():
            field.show_hidden_initial = not (is_new or field.disabled or isinstance(field.widget, forms.MultiWidget))

    def full_clean(self) -> None:
        conflicts = self._catch_up() if self.is_bound else {}
        super().full_clean()
        for name, stored in conflicts.items():
            self.add_error(name, _CHANGED_MEANWHILE.format(f"changed to “{stored}”" if stored else "emptied"))

    def _catch_up(self) -> dict[str, str]:
        """Make the posted data what a fresh page would have sent. Returns the stored values that both sides changed."""
        watched = [bound for bound in self if bound.field.show_hidden_initial]
        comes_from_page = any(bound.html_initial_name in self.data for bound in watched)
        data: Any = copy.copy(self.data)
        conflicts = {}
        for bound in watched:
            stored = _texts(bound.field.prepare_value(bound.initial))
            if comes_from_page:
                shown, entered = _texts(data.getlist(bound.html_initial_name)), _texts(bound.data)
                if set(entered) == set(shown):
                    data.setlist(bound.html_name, stored)
                elif set(stored) not in (set(shown), set(entered)):
                    conflicts[bound.name] = ", ".join(_labels(bound.field, stored))
            data.setlist(bound.html_initial_name, stored)
        self.data = data
        return conflicts


class EditingFormSet(forms.BaseInlineFormSet):
    """Put it first among a formset's bases. It leaves out the rows that were deleted after the page was drawn.

    Django would refuse each of them for good, with an error that no page shows.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._lost_a_change = False
        if self.is_bound and (deleted := self._deleted_rows()):
            self._leave_out(deleted)

    def clean(self) -> None:
        super().clean()
        if self._lost_a_change:
            raise forms.ValidationError(_DELETED_MEANWHILE)

    def _deleted_rows(self) -> set[int]:
        rows = self.get_queryset()
        stored, key = {str(row.pk) for row in rows}, rows.model._meta.pk.name
        shown = range(min(self.initial_form_count(), self.total_form_count()))
        return {row for row in shown if self.data.get(f"{self.prefix}-{row}-{key}", "") not in stored}

    def _leave_out(self, deleted: set[int]) -> None:
        posted: Any = self.data
        data = QueryDict(mutable=True)
        for key, values in posted.lists():
            if not (match := re.fullmatch(rf"((?:initial-)?{re.escape(str(self.prefix))})-(\d+)-(.+)", key)):
                data.setlist(key, values)
            elif (row := int(match[2])) not in deleted:
                data.setlist(f"{match[1]}-{row - sum(each < row for each in deleted)}-{match[3]}", values)
            elif _texts(values) != _texts(posted.getlist(key.removeprefix("initial-"))):
                self._lost_a_change = True
        counts: Any = self.management_form.cleaned_data
        for count in ("TOTAL_FORMS", "INITIAL_FORMS"):
            data[f"{self.prefix}-{count}"] = str(counts[count] - len(deleted))
        self.data = data
        del self.management_form


def _labels(field: forms.Field, values: list[str]) -> list[str]:
    """As the page shows them, where they are choices."""
    if isinstance(field, forms.ModelChoiceField):
        return [str(each) for each in field.queryset.filter(pk__in=values)]  # type: ignore[union-attr]
    labels = {str(value): str(label) for value, label in getattr(field, "choices", ())}
    return [labels.get(value, value) for value in values]


def _texts(value: Any) -> list[str]:
    """A field's value as a browser sends it, apart from the line ends that browsers change."""
    values = value if isinstance(value, list | tuple) else [value]
    return [str(each).replace("\r\n", "\n") for each in values if each not in (None, "")]
