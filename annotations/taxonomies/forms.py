from typing import Any

from django import forms
from django.http import QueryDict
from django.template.loader import render_to_string

from annotations.models import ErrorClass, Severity
from annotations.models.taxonomies import MAX_NAME
from annotations.taxonomies.tree import TaxonomyTree
from evalhub.forms.editing import EditingForm
from scoring.human.formats.mqm_reader import CHECK, NO_ERROR
from scoring.human.weights import fold

# Those of the built-in taxonomies, which show on light and on dark pages.
COLOURS = {
    "#d6453d": "Red",
    "#c98209": "Amber",
    "#12937a": "Green",
    "#1d8fc4": "Sky",
    "#3b74e0": "Blue",
    "#9256d9": "Violet",
    "#c03a7d": "Pink",
    "#7a8396": "Grey",
}
_WEIGHT = "weight_"
_MAX_WEIGHT = 1_000_000


class NameField(forms.CharField):
    """A name that an exported file can hold, and gives back as it was."""

    def __init__(self) -> None:
        super().__init__(max_length=MAX_NAME, widget=forms.TextInput({"dir": "auto", "autofocus": True}))

    def clean(self, value: Any) -> str:
        name = " ".join(super().clean(value).split())
        if fold(name) in (fold(NO_ERROR), fold(CHECK)):
            raise forms.ValidationError("In MQM files, this name means that there is no error. Choose another.")
        return name


class WeightsForm(EditingForm, forms.Form):
    """The weight of each severity."""

    def __init__(self, data: QueryDict | None, tree: TaxonomyTree) -> None:
        super().__init__(data)
        self.fields.update(self.own_fields(tree))
        for field in self.fields.values():
            field.show_hidden_initial = True

    def own_fields(self, tree: TaxonomyTree) -> dict[str, forms.Field]:
        return {_WEIGHT + slug: _weight_field(each.name, each.weight) for slug, each in tree.severities.items()}

    @property
    def weight_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(_WEIGHT)]

    @property
    def changed_weights(self) -> dict[str, Any]:
        changed = (name for name in self.changed_data if name.startswith(_WEIGHT))
        return {name.removeprefix(_WEIGHT): self.cleaned_data[name] for name in changed}


class ClassForm(WeightsForm):
    """One class, with the weights that it has in place of the severities'."""

    name = NameField()
    parent = forms.ChoiceField(label="Parent", required=False, help_text="It inherits that class's colour and weights.")
    description = forms.CharField(
        required=False,
        max_length=5000,
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
        help_text="Raters see it when they point at the class, and a model that rates is given it.",
    )
    hotkey = forms.RegexField(
        r"^[a-zA-Z]$",
        label="Key",
        required=False,
        max_length=1,
        error_messages={"invalid": "Use a letter from a to z."},
    )
    colour = forms.ChoiceField(required=False, widget=forms.RadioSelect)

    def __init__(self, data: QueryDict | None, tree: TaxonomyTree, edited: ErrorClass | None) -> None:
        self.edited = edited
        super().__init__(data, tree)
        fields: dict[str, Any] = self.fields
        below = tree.family(edited.slug) if edited else []
        above = tree.lineages[edited.slug][1:] if edited else ()
        parents = (slug for slug, each in tree.classes.items() if each not in below)
        fields["parent"].choices = [
            ("", "None"),
            *((slug, tree.path(slug) + ("" if slug in tree.offered else " (retired)")) for slug in parents),
        ]
        own = {edited.colour: "Its own"} if edited and edited.colour else {}
        fields["colour"].choices = [
            ("", "Inherited"),
            *((colour, _swatch(colour, name)) for colour, name in (own | COLOURS).items()),
        ]
        taken = {each.hotkey for each in tree.offered.values() if each != edited}
        free = " ".join(key for key in "abcdefghijklmnopqrstuvwxyz" if key not in taken)
        fields["hotkey"].help_text = f"These letters are free: {free}" if free else "All letters are taken."
        self.initial = {"colour": ""}
        if edited:
            self.initial = {name: getattr(edited, name) for name in ("name", "description", "hotkey", "colour")}
            self.initial["parent"] = above[0].slug if above else ""

    def own_fields(self, tree: TaxonomyTree) -> dict[str, forms.Field]:
        own = self.edited.weights if self.edited else {}
        above = [each.slug for each in tree.lineages[self.edited.slug][1:2]] if self.edited else []
        fields = {}
        for slug, severity in tree.severities.items():
            field = fields[_WEIGHT + slug] = _weight_field(severity.name, own.get(slug), required=False)
            field.widget.attrs["placeholder"] = f"{tree.penalty(above, slug):g}"
        return fields

    def clean_name(self) -> str:
        if "/" in (name := self.cleaned_data["name"]) and "name" in self.changed_data:
            raise forms.ValidationError("In files, a slash separates a class from its parent. Leave it out.")
        return name

    def clean_hotkey(self) -> str:
        return self.cleaned_data["hotkey"].lower()

    @property
    def changes(self) -> dict[str, Any]:
        """As `editing.save_class` takes them."""
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name in self.declared_fields}
        return {**changed, "weights": self.changed_weights}


class SeverityForm(EditingForm, forms.Form):
    """A stored severity's weight is changed beside the others', in `WeightsForm`."""

    name = NameField()
    hotkey = forms.RegexField(
        r"^[0-9]$", label="Key", required=False, max_length=1, error_messages={"invalid": "Use a digit."}
    )

    def __init__(self, data: QueryDict | None, tree: TaxonomyTree, edited: Severity | None) -> None:
        super().__init__(data, initial={"name": edited.name, "hotkey": edited.hotkey} if edited else {})
        taken = {each.hotkey for each in tree.severities.values() if each != edited}
        free = " ".join(key for key in "1234567890" if key not in taken)
        self.fields["hotkey"].help_text = f"These digits are free: {free}" if free else "All digits are taken."
        if not edited:
            self.fields["weight"] = _weight_field("Weight", None)
            self.fields["weight"].help_text = "What one such error adds to the MQM penalty."

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


def _weight_field(label: str, weight: float | None, *, required: bool = True) -> forms.Field:
    shown = int(weight) if weight is not None and weight == int(weight) else weight
    return forms.FloatField(label=label, initial=shown, min_value=0, max_value=_MAX_WEIGHT, required=required)


def _swatch(colour: str, name: str) -> str:
    return render_to_string("annotations/taxonomies/swatch.html", {"colour": colour, "name": name})
