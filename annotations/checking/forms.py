from typing import Any

from django import forms
from django.http import QueryDict

from annotations.checking.model_sessions import ModelJudge
from annotations.checking.starting import ANSWERS, CheckPlan, plan_check
from evalhub.analysis.selection import Selection
from scoring.errors import InputError


class CheckForm(forms.Form):
    """Every field has a default, so a button that sends only the judge's name starts a check."""

    margin = forms.FloatField(
        label="Wanted precision, ± points",
        required=False,
        widget=forms.NumberInput({"step": "any", "min": 0}),
        help_text="Of each system's corrected score, with 95% confidence. Half the margin takes four times the work.",
    )
    protocol = forms.ChoiceField(label="People give", required=False, choices=list(ANSWERS.items()))
    systems = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: QueryDict, selection: Selection) -> None:
        self.selection, self.usual = selection, plan_check(selection, judge=data.get("judge", ""))
        self.plan: CheckPlan | None = None
        filled = data.copy()
        filled["margin"] = data.get("margin") or f"{self.usual.margin:g}"
        filled.setdefault("protocol", self.usual.protocol.name)
        filled.setlist("systems", data.getlist("systems") or self.usual.systems)
        super().__init__(filled)
        fields: dict[str, Any] = self.fields
        fields["systems"].choices = [(name, name) for name in self.usual.systems]
        if ModelJudge.of(self.usual.judge):
            del fields["protocol"]
        if len(self.usual.systems) == 1 or self.usual.protocol.outputs_per_item > 1:
            del fields["systems"]

    def clean(self) -> None:
        if not self.errors:
            try:
                self.plan = plan_check(self.selection, judge=self.usual.judge.measure.name, **self.cleaned_data)
            except InputError as error:
                self.add_error(None, str(error))
