from typing import Any

from django import forms

from evalhub.judging.consents import CHANGED_TERMS, Terms
from evalhub.judging.overview import Overview
from scoring.errors import InputError
from scoring.judge.questions import Cost
from scoring.judge.rubrics import get_rubric

LARGEST_BUDGET = 10**15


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


class RubricForm(forms.Form):
    """What the judge is to be asked."""

    rubric = forms.CharField(
        widget=forms.Textarea({"rows": 11}),
        help_text="Say what counts, and what the scores from 0 to 100 mean.",
    )
    systems = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, error_messages={"required": "Choose at least one system."}
    )
    references = forms.BooleanField(label="Show the references to the judge", required=False)

    def __init__(self, *args: Any, overview: Overview, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = [row.name for row in overview.systems]
        self.fields["systems"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
        self.initial["systems"] = names
        if not overview.eval_set.reference_names:
            del self.fields["references"]
        elif overview.eval_set.hidden_references:
            self.fields["references"].label = "Send the hidden references to the judge"
            self.fields["references"].help_text = "Whoever runs its endpoint could then read them."

    def clean_rubric(self) -> str:
        # With a line break it is never taken for the name of a rubric.
        text = self.cleaned_data["rubric"] + "\n"
        try:
            get_rubric(text)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return text
