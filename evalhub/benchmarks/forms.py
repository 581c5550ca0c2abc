from typing import Any

from django import forms

from evalhub.accounts.roles import Role
from evalhub.benchmarks.metric_checks import check_added_metrics, set_lacks
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.forms.editing import EditingForm
from scoring import registry
from scoring.data import Settings
from scoring.errors import InputError
from scoring.evaluation import needs
from scoring.formats.checks import checked_settings
from scoring.formats.tokenizer_names import TOKENIZERS
from scoring.metric import Metric, Need

TOKENIZER_CHOICES = [("", "By language or script"), *((name, name) for name in TOKENIZERS)]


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
            checked_settings(
                Settings(data["lang"], data["tokenize"], data["options"]), data["metrics"], self.instance.task.kind
            )
            check_added_metrics(self.instance, data["metrics"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
