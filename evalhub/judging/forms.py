from typing import Any

from django import forms

from evalhub.judging.consents import Terms
from scoring.judge.questions import Cost

LARGEST_BUDGET = 10**15
CHANGED_TERMS = "What would be sent, or where, has changed since you saw it. Read it again before you agree."


class ConsentForm(forms.Form):
    """Takes a budget for `terms`. `judging/consent.html` draws it as `consent_form`."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    requests = forms.IntegerField(label="Budget in requests", min_value=0, max_value=LARGEST_BUDGET)
    tokens = forms.IntegerField(label="Budget in tokens", min_value=0, max_value=LARGEST_BUDGET)

    def __init__(self, *args: Any, terms: Terms, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.terms, budget = terms, terms.default_budget
        self.initial.update(requests=budget.requests, tokens=budget.tokens)

    def clean(self) -> None:
        if self.cleaned_data.get("seen") != self.terms.fingerprint:
            raise forms.ValidationError(CHANGED_TERMS)

    @property
    def budget(self) -> Cost:
        return Cost(self.cleaned_data["requests"], self.cleaned_data["tokens"])
