from typing import Any

from django import forms

from evalhub.accounts.roles import Role
from evalhub.benchmarks.metric_checks import check_added_metrics, check_trusted_options, set_lacks
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.forms.editing import EditingForm
from scoring import registry
from scoring.data import Settings
from scoring.errors import InputError
from scoring.evaluation import needs
from scoring.formats import normalizer_names
from scoring.formats.checks import checked_settings
from scoring.formats.tokenizer_names import TOKENIZERS
from scoring.metric import Metric, Need

TOKENIZER_CHOICES = [("", "By language or script"), *((name, name) for name in TOKENIZERS)]
NORMALIZER_CHOICES = [
    (normalizer_names.NONE, "none: the texts as they are"),
    (normalizer_names.BASIC, "basic: without case and punctuation"),
    (normalizer_names.ENGLISH, "english: also one spelling of words and numbers"),
    (normalizer_names.MULTILINGUAL, "multilingual: basic, for Hindi, Thai, Chinese and the like"),
]


def metric_choices(kind: str | None = None) -> list[tuple[str, str]]:
    """A label says what its metric needs, unless that is only references."""
    return [(name, _label(metric)) for name, metric in registry.metrics(kind).items()]


def _label(metric: type[Metric]) -> str:
    is_usual = set(metric.needs) == {Need.REFERENCES}
    return metric.label if is_usual else f"{metric.label} ({needs.in_words(metric)})"


class TaskForm(EditingForm, forms.ModelForm):
    class Meta:
        model = Task
        fields = ["name", "description", "public", "open_submissions", "daily_limit", "hide_new_references"]
        widgets = {"description": forms.Textarea({"rows": 3})}


class MemberForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150)
    role = forms.ChoiceField(choices=Role.choices)


class SetForm(EditingForm, forms.ModelForm):
    """Checks a set's settings. `scheduling.save_set` stores them, and rescores what they outdate."""

    metrics = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    tokenize = forms.ChoiceField(label="Tokeniser", required=False, choices=TOKENIZER_CHOICES)

    class Meta:
        model = EvalSet
        fields = ["name", "description", "hidden_references", "metrics", "source_lang", "lang", "tokenize", "options"]
        widgets = {"description": forms.Textarea({"rows": 3}), "options": forms.Textarea({"rows": 2})}
        help_texts = {"options": 'JSON, for example {"bleu": {"lowercase": true}}.'}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The set's own metrics lead, in their order, which a form post then keeps.
        labels, lacking = dict(metric_choices(self.instance.task.kind)), set_lacks(self.instance)
        offered = needs.offered(self.instance.task.kind, lacking)
        ordered = dict.fromkeys(name for name in [*self.instance.metrics, *offered] if name in labels)
        self.fields["metrics"].choices = [(name, labels[name]) for name in ordered]  # type: ignore[attr-defined]
        if why_fixed := self.instance.task.get_kind().metric_choice.why_fixed:
            self.fields["metrics"].disabled = True
            self.fields["metrics"].help_text = why_fixed
        if Need.REFERENCES in lacking:
            self.fields["metrics"].required = False
            which = "The other metrics need" if ordered else "Every metric needs"
            self.fields["metrics"].help_text = f"{which} references, and this set has none."

    def clean_options(self) -> Any:
        return self.cleaned_data["options"] or {}

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        data = self.cleaned_data
        try:
            settings = checked_settings(
                Settings(data["lang"], data["tokenize"], data["options"]), data["metrics"], self.instance.task.kind
            )
            check_added_metrics(self.instance, data["metrics"])
            check_trusted_options(self.instance, data["metrics"], settings)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class SetPageForm(SetForm):
    """Has a field of its own for the option `normalize`, which WER, its parts and CER share."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not registry.metrics(self.instance.task.kind).keys() >= set(normalizer_names.ERROR_RATES):
            return
        options = self.instance.options
        named = {options.get(name, {}).get("normalize", normalizer_names.NONE) for name in normalizer_names.ERROR_RATES}
        # Where the metrics differ, only their options can say so.
        if len(named) == 1:
            self.fields["normalize"] = forms.ChoiceField(
                label="Normaliser for WER and CER", required=False, choices=NORMALIZER_CHOICES, show_hidden_initial=True
            )
            self.initial.update(normalize=named.pop(), options=normalizer_names.without_normalizer(options))
            self.order_fields([name for name in self.fields if name != "options"])

    @property
    def changed_fields(self) -> list[str]:
        """Those of the set."""
        return ["options" if name == "normalize" else name for name in self.changed_data]

    def clean(self) -> None:
        super().clean()
        if self.errors or "normalize" not in self.fields:
            return
        options, name = self.cleaned_data["options"], self.cleaned_data["normalize"] or self.initial["normalize"]
        if name != normalizer_names.NONE or normalizer_names.named_normalizer(self.instance.options):
            unnamed = [each for each in normalizer_names.ERROR_RATES if "normalize" not in options.get(each, {})]
            self.cleaned_data["options"] = normalizer_names.with_normalizer(options, name, unnamed)
