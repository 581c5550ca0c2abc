"""The form that takes files of outside scores for a stored set."""

from typing import Any

from django import forms

from evalhub.importing.forms import ReadingForm, SeveralFiles
from evalhub.importing.score_uploads import Described
from scoring.formats.limits import MAX_NAME_CHARACTERS

_DIRECTIONS = {"higher": True, "lower": False}


class _FilesField(forms.FileField):
    widget = SeveralFiles

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


def _text(label: str, placeholder: str, help_text: str = "", **attrs: str) -> forms.CharField:
    widget = forms.TextInput({"placeholder": placeholder, **attrs})
    return forms.CharField(
        label=label, required=False, max_length=MAX_NAME_CHARACTERS, widget=widget, help_text=help_text
    )


class ScoreForm(ReadingForm):
    pred_format = None  # type: ignore[assignment]
    file = _FilesField(label="Score files", allow_empty_file=True)
    score_name = _text("Name of the score", "As the file says")
    score_system = _text(
        "System",
        "Named in the file",
        "For a file that scores one system. NAME@2 is its second version.",
        list="system-names",
    )
    direction = forms.ChoiceField(
        label="Better when",
        required=False,
        choices=[("", "As stored, or else higher"), ("higher", "Higher"), ("lower", "Lower")],
    )
    note = _text("Where it came from", "The file's name")
    by_people = forms.BooleanField(label="These are ratings by people", required=False)

    def __init__(self, *args: Any, is_manager: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["columns"].widget.attrs["placeholder"] = "system=Model, id=Number"
        if not is_manager:
            del self.fields["by_people"]

    @property
    def described(self) -> Described:
        data = self.cleaned_data
        return Described(_DIRECTIONS.get(data["direction"]), data.get("by_people", False), data["note"])
