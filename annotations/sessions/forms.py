import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from annotations.models import AnnotationSession
from annotations.rating.model_errors import sources_of
from annotations.rating.protocols.base import SHOW_REFERENCE
from annotations.rating.protocols.registry import get_protocol, protocol_of, protocols
from annotations.sessions import documents, plans, services
from annotations.taxonomies.queries import taxonomy_choices
from evalhub.accounts.models import User
from evalhub.accounts.services import get_user
from evalhub.analysis.documents.index import has_documents
from evalhub.analysis.selection import Selection
from evalhub.analysis.starting_systems import starting_systems
from evalhub.benchmarks.models import EvalSet
from evalhub.benchmarks.run_names import Runs
from evalhub.forms.editing import EditingForm
from scoring.errors import InputError

_USUAL_SAMPLE = 50
_USUAL_DOCUMENTS = 20
_DOCUMENT_SIZES = ("sample_documents", "first_segments")
MAX_GUIDELINES = 50_000


def _guidelines() -> forms.CharField:
    hint = "What counts as an error, and how to decide close cases. Raters see this beside their work."
    widget = forms.Textarea({"rows": 4, "placeholder": hint, "dir": "auto"})
    return forms.CharField(required=False, max_length=MAX_GUIDELINES, widget=widget)


def _offer_models(form: forms.Form, eval_set: EvalSet, chosen: Sequence[str] = ()) -> None:
    """Adds the field `suggested_by`, if any model has marked errors in the set."""
    if choices := {name: name for name in chosen} | sources_of(eval_set):
        hint = "Raters accept one with a key, and the report warns that they were swayed."
        if eval_set.hidden_references:
            hint += " The references are hidden, so only managers get suggestions."
        form.fields["suggested_by"] = forms.MultipleChoiceField(
            label="Suggest the errors that a model marked",
            choices=list(choices.items()),
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text=hint,
            show_hidden_initial=isinstance(form, EditingForm),
        )


class UserNames(forms.CharField):
    def clean(self, value: Any) -> list[User]:
        try:
            return [get_user(name) for name in re.findall(r"[^\s,;]+", super().clean(value))]
        except InputError as error:
            raise forms.ValidationError(f"{error} Newcomers join by the invitation link.") from error


class SessionForm(forms.Form):
    """Its initial values come from the slice and systems that the lead was looking at."""

    name = forms.CharField(max_length=200, help_text="Raters see it, so leave the systems' names out.")
    systems = forms.MultipleChoiceField(
        widget=forms.CheckboxSelectMultiple, error_messages={"required": "Choose at least one system."}
    )
    tag = forms.ChoiceField(label="Examples", required=False)
    sample = forms.IntegerField(
        label="Random sample of", required=False, min_value=1, widget=forms.NumberInput({"placeholder": "all of them"})
    )
    whole_documents = forms.BooleanField(
        label="Rate whole documents",
        required=False,
        help_text="Raters get one system's document on a page, and rate it segment by segment, as in WMT.",
    )
    sample_documents = forms.IntegerField(
        label="Documents to sample",
        required=False,
        min_value=1,
        widget=forms.NumberInput({"placeholder": "all of them"}),
    )
    first_segments = forms.IntegerField(
        label="Only the first segments",
        required=False,
        min_value=1,
        max_value=documents.MAX_SEGMENTS,
        widget=forms.NumberInput({"placeholder": "all of them"}),
        help_text="Of each document.",
    )
    seed = forms.IntegerField(required=False, min_value=0, max_value=plans.MAX_SEED)
    protocol = forms.ChoiceField(choices=lambda: [(name, each.label) for name, each in protocols().items()])
    taxonomy = forms.ChoiceField(label="Error classes")
    guidelines = _guidelines()
    members = forms.ModelMultipleChoiceField(
        User.objects.none(), label="Members of this task", required=False, widget=forms.CheckboxSelectMultiple
    )
    others = UserNames(label="Other accounts", required=False, help_text="User names, with commas between.")
    overlap = forms.IntegerField(
        label="Raters per item", min_value=1, max_value=plans.MAX_OVERLAP, help_text="Agreement needs two or more."
    )
    invite = forms.BooleanField(
        label="Make an invitation link", required=False, help_text="Whoever has it can make an account and join."
    )
    blind = forms.BooleanField(required=False, help_text="Raters see no system names, scores or others' labels.")
    suggestions = forms.BooleanField(
        label="Suggest errors", required=False, help_text="Faster, but it sways raters. The report shows their fate."
    )
    checks = forms.TypedChoiceField(
        label="Attention checks",
        coerce=float,
        required=False,
        choices=[("", "None"), *((str(1 / every), f"With one example in {every}") for every in (20, 10, 5, 2))],
        help_text="A damaged copy of an output, mixed in with the rest. It counts in no score. "
        "With one in 5, a rater meets one within 5 examples, unless their outputs are very short.",
    )

    def __init__(self, data: QueryDict | None, selection: Selection) -> None:
        eval_set = selection.eval_set
        initial: dict[str, Any] = {
            "name": f"Study {eval_set.sessions.filter(standing=False).count() + 1} of {eval_set.name}"[:200],
            "systems": selection.chosen_systems or starting_systems(selection).systems,
            "sample": _USUAL_SAMPLE if selection.count > _USUAL_SAMPLE else None,
            "sample_documents": _USUAL_DOCUMENTS,
            "seed": services.new_seed(),
            "protocol": next(iter(protocols())),
            "taxonomy": eval_set.task.get_kind().taxonomy,
            "overlap": 2,
            "invite": True,
            "blind": True,
        }
        super().__init__(data, initial=initial)
        self.selection = selection
        fields: dict[str, Any] = self.fields
        fields["systems"].choices = [(name, name) for name in dict.fromkeys([*selection.names, *initial["systems"]])]
        everything = f"{'This slice' if selection.narrowings else 'The whole set'} ({selection.count:,})"
        fields["tag"].choices = [("", everything), *((tag, f"Tag: {tag} ({n:,})") for tag, n in selection.tag_choices)]
        _offer_models(self, eval_set)
        self.offers_documents = has_documents(eval_set)
        fields["taxonomy"].choices = taxonomy_choices(eval_set.task)
        members = User.objects.filter(is_active=True, pk__in=eval_set.task.memberships.values("user"))
        fields["members"].queryset = (members | User.objects.filter(pk=selection.user.pk or 0)).order_by("username")
        for protocol in protocols().values():
            for option in protocol.options:
                fields[f"{protocol.name}_{option.name}"] = forms.BooleanField(
                    label=option.label, help_text=option.help, initial=option.default, required=False
                )

    @property
    def protocols(self) -> list[tuple[Any, list[forms.BoundField]]]:
        idle = () if self.selection.eval_set.reference_names else (SHOW_REFERENCE,)
        offered = (each for each in protocols().values() if each.suits(self.selection.eval_set))
        return [
            (each, [self[f"{each.name}_{option.name}"] for option in each.options if option not in idle])
            for each in offered
        ]

    def clean(self) -> None:
        data = self.cleaned_data
        self.plan: plans.Plan | None = None
        seen = list(self.selection.results.runs)
        self.slice_query = self.selection.slice_query(tag=data.get("tag", ""), systems=seen)
        self.people = list({*data.get("members", ()), *data.get("others", ())})
        # The page hides the sizes of the other way to sample.
        for name in ("sample",) if data["whole_documents"] else _DOCUMENT_SIZES:
            data[name] = None
            self.errors.pop(name, None)
        if self.errors.keys() & {"systems", "tag", "sample", "seed", "protocol", "overlap", *_DOCUMENT_SIZES}:
            return
        whole = documents.WholeDocuments(*map(data.get, _DOCUMENT_SIZES)) if data["whole_documents"] else None
        try:
            chosen = plans.select(self.selection.user, self.selection.eval_set, self.slice_query)
            sizes = {name: data[name] for name in ("systems", "sample", "seed", "overlap")}
            self.plan = plans.plan(chosen, get_protocol(data["protocol"]), **sizes, whole=whole)
        except InputError as error:
            self.add_error(None, str(error))

    def warnings(self) -> list[str]:
        data = self.cleaned_data
        # More raters may join by the link, so a small team is no reason to warn.
        needed = 1 if data["invite"] else data.get("overlap", 1)
        found = plans.warnings(self.selection.eval_set.task, self.people, blind=data["blind"], overlap=needed)
        if self.plan:
            shows_reference = bool(data.get(f"{data['protocol']}_{SHOW_REFERENCE.name}"))
            found += plans.reference_warnings(self.selection.eval_set, self.plan.runs, shows_reference=shows_reference)
        if data["blind"] and self.selection.user in self.people:
            found.append("You are a rater too, so the report is withheld from you until you close it or stop rating.")
        return found

    def arguments(self) -> dict[str, Any]:
        """For `create_session`."""
        data, protocol = self.cleaned_data, get_protocol(self.cleaned_data["protocol"])
        same = "name systems sample seed protocol taxonomy guidelines overlap invite blind suggestions"
        return {
            **{name: data[name] for name in (*same.split(), "whole_documents", *_DOCUMENT_SIZES)},
            "slice_query": self.slice_query,
            "options": {option.name: data[f"{protocol.name}_{option.name}"] for option in protocol.options},
            "annotators": self.people,
            "suggested_by": data.get("suggested_by", ()),
            "check_share": data["checks"] or 0,
        }


class ExtensionForm(EditingForm, forms.Form):
    examples = forms.IntegerField(label="More examples", required=False, min_value=1, help_text="Drawn at random.")
    more_documents = forms.IntegerField(required=False, min_value=1, help_text="Drawn at random.")
    overlap = forms.IntegerField(label="Raters per item", required=False, min_value=1, max_value=plans.MAX_OVERLAP)
    whole_set = forms.BooleanField(
        label="Draw them from the whole set", required=False, help_text="The session is then no random sample."
    )
    systems = forms.MultipleChoiceField(label="More systems", required=False, widget=forms.CheckboxSelectMultiple)
    annotators = UserNames(label="More people", required=False, help_text="User names, with commas between.")

    def __init__(self, data: QueryDict | None, session: AnnotationSession) -> None:
        super().__init__(data, initial={"overlap": session.overlap})
        rated = set(session.runs.all())
        fields: dict[str, Any] = self.fields
        fields["overlap"].widget.attrs["min"] = session.overlap
        # A ticked system stays a choice, although somebody else may have added it meanwhile.
        ticked = data.getlist("systems") if data else []
        newest = Runs.of(session.eval_set).newest
        others = [name for name, run in newest.items() if run not in rated or name in ticked]
        if others and protocol_of(session).rates_outputs:
            fields["systems"].choices = [(name, name) for name in others]
        else:
            del fields["systems"]
        del fields["examples" if session.whole_documents else "more_documents"]
        if not session.slice_query:
            del fields["whole_set"]


class DescriptionForm(EditingForm, forms.Form):
    name = forms.CharField(max_length=200)
    guidelines = _guidelines()

    def __init__(self, data: QueryDict | None, session: AnnotationSession) -> None:
        super().__init__(data, initial={name: getattr(session, name) for name in (*self.base_fields, "suggested_by")})
        if protocol_of(session).takes_spans(session):
            _offer_models(self, session.eval_set, session.suggested_by)
