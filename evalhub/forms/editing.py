"""A form that edits something stored saves only what its user changed, however long ago the page was drawn."""

import copy
from typing import Any

from django import forms

_CHANGED_MEANWHILE = "This was changed to “{}” after you opened the page. Save again to replace that with your value."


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
            self.add_error(name, _CHANGED_MEANWHILE.format(stored))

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
                    conflicts[bound.name] = ", ".join(stored)
            data.setlist(bound.html_initial_name, stored)
        self.data = data
        return conflicts


def _texts(value: Any) -> list[str]:
    """A field's value as a browser sends it, apart from the line ends that browsers change."""
    values = value if isinstance(value, list | tuple) else [value]
    return [str(each).replace("\r\n", "\n") for each in values if each not in (None, "")]
