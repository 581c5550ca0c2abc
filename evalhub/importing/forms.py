"""The forms that take files."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.forms.boundfield import BoundWidget
from django.utils.text import capfirst

from evalhub.accounts.models import User
from evalhub.accounts.roles import Right
from evalhub.benchmarks import access, ownership
from evalhub.benchmarks.forms import NORMALIZER_CHOICES, TOKENIZER_CHOICES, metric_choices
from evalhub.benchmarks.metric_checks import set_lacks
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.models.tasks import kind_choices
from evalhub.benchmarks.set_updates import appender_of
from evalhub.forms.advice import with_labels
from evalhub.importing.upload_files import ROLES, UploadedFile
from evalhub.importing.uploads import Upload, read_options
from evalhub.registration import family_of
from scoring import registry
from scoring.errors import InputError
from scoring.formats.base import Role
from scoring.formats.inputs import ReadOptions
from scoring.formats.limits import MAX_LANGUAGE_CHARACTERS, MAX_NAME_CHARACTERS
from scoring.metric import Need
from scoring.natural_order import sorted_by_name


def _as_choice(label: str) -> str:
    """Formats are labelled for use in a sentence, as in "a TREC run"."""
    return str(capfirst(label.removeprefix("a ").removeprefix("an ")))


def _format_choices(role: Role, kind: str = "") -> list[tuple[str, str]]:
    labels = {each.name: _as_choice(str(each)) for each in registry.formats(kind) if each.holds(role)}
    return [("", "Recognise it"), *sorted(labels.items(), key=lambda choice: choice[1].casefold())]


def _text_field(label: str, placeholder: str, longest: int = MAX_NAME_CHARACTERS, **more: Any) -> forms.CharField:
    widget = forms.TextInput({"placeholder": placeholder})
    return forms.CharField(label=label, required=False, max_length=longest, widget=widget, **more)


def _listed(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()]


class ReadingForm(forms.Form):
    """Base of the forms that take files. A field for an option of the reader has that option's name."""

    pred_format = forms.ChoiceField(
        label="Output format", required=False, choices=lambda: _format_choices(Role.OUTPUTS)
    )
    encoding = forms.CharField(
        label="Encoding",
        required=False,
        max_length=40,
        widget=forms.TextInput({"placeholder": "utf-8", "list": "encodings"}),
    )
    columns = _text_field("Columns", "src=English, ref=German, pred=Ours", 20_000, help_text="Of a table.")

    def refusal(self) -> str:
        """Its errors as one message."""
        labels = {field.name: f"{field.label}: " for field in self}
        return " ".join(f"{labels.get(name, '')}{errors[0]}" for name, errors in self.errors.items())


class UploadForm(ReadingForm):
    """The files themselves are read from the request, which alone keeps their folders."""

    task_name = _text_field("Name of the new task", "Named after the set")
    public = forms.BooleanField(label="Public: anyone may read its scores and examples", required=False)
    hide_references = forms.BooleanField(label="Hide the references from all but managers", required=False)
    replace_references = forms.BooleanField(
        label="Replace changed references",
        required=False,
        help_text="History keeps a stored set's earlier ones.",
    )
    set_name = _text_field("Set name", "Named after its folder or file")
    kind = forms.ChoiceField(label="Kind", required=False, choices=lambda: [("", "Recognise it"), *kind_choices()])
    lang = _text_field("Output language", "de, zh, ja …", MAX_LANGUAGE_CHARACTERS)
    source_lang = _text_field("Source language", "en, en-GB …", MAX_LANGUAGE_CHARACTERS)
    tokenize = forms.ChoiceField(label="Tokeniser", required=False, choices=[("", "Automatic"), *TOKENIZER_CHOICES[1:]])
    normalize = forms.ChoiceField(
        label="Normaliser for WER and CER", required=False, choices=[("", "Automatic"), *NORMALIZER_CHOICES]
    )
    gold_format = forms.ChoiceField(label="Gold format", required=False, choices=lambda: _format_choices(Role.GOLD))
    num_refs = forms.IntegerField(
        label="References per line", required=False, min_value=1, widget=forms.NumberInput({"placeholder": "1"})
    )
    only_references = _text_field("Only these references", "A, B", 2000)
    reference = _text_field(
        "System to use as the reference", "refA", help_text="For ratings, so that the others get metrics too."
    )
    lower_is_better = _text_field("Scores that are better when lower", "MetricX, errors", 2000)
    score_name = _text_field("Name of the score", "Named after its file")
    score_system = _text_field("System that it scores", "Named in its file")
    remove_bpe = forms.BooleanField(label="Join the subwords of references", required=False)
    show_columns = forms.BooleanField(required=False, widget=forms.HiddenInput)
    metrics = forms.MultipleChoiceField(
        label="Metrics",
        required=False,
        choices=metric_choices,
        widget=forms.CheckboxSelectMultiple,
        help_text="With no metric ticked, the set's configuration file decides, or else the usual ones are used.",
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        may_create = access.may_create_tasks(user)
        tasks = access.tasks_for(user, Right.MANAGE)
        field = self.fields["task"] = forms.ModelChoiceField(
            tasks,
            required=not may_create,
            to_field_name="slug",
            empty_label="A new task" if may_create else None,
        )
        unchosen = [("", field.empty_label)] if may_create else []
        field.widget.choices = [*unchosen, *((task.slug, str(task)) for task in sorted_by_name(tasks))]

    def clean_only_references(self) -> list[str]:
        return _listed(self.cleaned_data["only_references"])

    def clean_lower_is_better(self) -> list[str]:
        return _listed(self.cleaned_data["lower_is_better"])

    def read_options(self) -> ReadOptions:
        """Those of its fields that are valid. A task that is chosen decides the kind."""
        data = self.cleaned_data
        return read_options(data | {"kind": data["task"].kind} if data.get("task") else data)

    def upload(self, files: Sequence[UploadedFile]) -> Upload:
        if not self.is_valid():
            raise InputError(self.refusal())
        data = self.cleaned_data
        chosen = data["set_name"], data["hide_references"], data["replace_references"]
        of_scores = {name: data[name] for name in ("score_name", "score_system")}
        return Upload(files, self.read_options(), *chosen, task=data["task"], **of_scores)

    def metric_groups(self) -> dict[str, list[BoundWidget]]:
        """The boxes of `metrics`, under the kinds of task that they score."""
        names: dict[str, set[str]] = {}
        for kind in registry.kinds().values():
            names.setdefault(family_of(kind.name) or kind.label, set()).update(registry.metrics(kind.name))
        boxes = self["metrics"].subwidgets
        return {heading: [box for box in boxes if box.data["value"] in own] for heading, own in names.items()}


# The options whose fields have other names.
FIELD_NAMES = {"task": "task_name", "set": "set_name"}
# By option, what the upload page has for it. The roles of files are choices there, and no fields of the form.
UPLOAD_FIELDS = {**UploadForm.base_fields, **{role: forms.Field(label=label) for role, label in ROLES.items()}}
UPLOAD_FIELDS |= {option: UPLOAD_FIELDS[name] for option, name in FIELD_NAMES.items()}


def as_on_upload_page(message: str) -> str:
    """For a message about an upload that another page shows."""
    return with_labels(message, UPLOAD_FIELDS, "on the upload page")


class SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class AdditionForm(ReadingForm):
    """A field for files is named after their role. The files themselves are read from the request."""

    gold = forms.Field(label="References", required=False, widget=SeveralFiles)
    source = forms.Field(label="Sources or media", required=False, widget=SeveralFiles)
    documents = forms.Field(
        label="Documents",
        required=False,
        widget=forms.FileInput,
        help_text="A document's name per line, or WMT's .docs file. Intervals follow at once, and nothing is rescored.",
    )
    replace_references = forms.BooleanField(
        label="Replace changed references or documents", required=False, help_text="History keeps the earlier ones."
    )
    field_order = ["gold", "source", "documents", "replace_references", "gold_format", "encoding", "columns"]

    def __init__(self, eval_set: EvalSet, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = _format_choices(Role.GOLD, eval_set.task.kind)
        self.fields["gold_format"] = forms.ChoiceField(label="Format", required=False, choices=choices)
        self.fields["gold"].help_text = f"For the set's {eval_set.size:,} examples, in their order."
        self.fields["source"].help_text = (
            "The images, audio or video that the set names, loose or zipped."
            if eval_set.media_names
            else "A text file with a line for each example. If its lines name images, audio or video, add those too."
        )
        self.fields["columns"].widget.attrs["placeholder"] = "ref=German"
        del self.fields["pred_format"]
        if "csv" not in dict(choices):
            del self.fields["columns"]
        if Need.REFERENCES in set_lacks(eval_set):
            self.fields["gold"].help_text += " All systems are then scored with the usual metrics."
        self.order_fields(self.field_order)


class RunForm(ReadingForm):
    file = forms.FileField(label="Outputs")
    system = forms.CharField(
        label="System",
        required=False,
        max_length=MAX_NAME_CHARACTERS,
        widget=forms.TextInput({"placeholder": "Named after the file", "list": "system-names"}),
        help_text="Under an existing name, changed outputs become a new version. The newest is the one that is ranked.",
    )
    field_order = ["file", "system", "owner", "pred_format", "encoding", "columns"]

    def __init__(self, user: User, eval_set: EvalSet, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        task = eval_set.task
        if Right.MANAGE in access.rights_in(user, task) and ownership.submitted_systems(task).exists():
            self.fields["owner"] = forms.CharField(
                label="Owner",
                required=False,
                max_length=150,
                help_text="Only to add a version to a submitter's system: their user name.",
            )
        self.fields["file"].help_text = f"The set has {eval_set.size:,} examples. {task.get_kind().files.outputs_help}"
        choices = _format_choices(Role.OUTPUTS, task.kind)
        self.fields["pred_format"] = forms.ChoiceField(label="Format", required=False, choices=choices)
        self.fields["columns"].widget.attrs["placeholder"] = "pred=Ours, id=Number"
        if not registry.format_names(Role.OUTPUTS, task.kind):
            del self.fields["pred_format"]
        if "csv" not in dict(choices):
            del self.fields["columns"]
        if appender_of(task):
            self.fields["file"].label, self.fields["file"].help_text = "Log", "What the set has already is skipped."
            self.fields["system"].widget = forms.HiddenInput()
        self.order_fields(self.field_order)
