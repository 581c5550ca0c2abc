"""Scores all texts of a set in one Unicode form, since é as one character does not match e with a mark.

Only a file that is wholly in another form is converted, so a few stray lines score as in the standard tools.
The texts that are stored, shown and exported stay as they came.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, filterfalse, islice, zip_longest
from typing import Final
from unicodedata import is_normalized, normalize

from scoring.data import Example, Output
from scoring.execution.sampling import sample
from scoring.execution.string_lists import is_string_list, lone_references, references_of, texts_of
from scoring.metric import Gold

COMPOSED: Final = "NFC"
DECOMPOSED: Final = "NFD"
# Vietnamese keyboards, for one, compose some marks and not others.
_PARTLY_COMPOSED = "partly"
# A file is decomposed if this share of the lines that show any form are. It is composed if most of them are.
_WHOLLY = 0.9


def form_of(texts: Iterable[str]) -> str:
    """The form of one file's texts. It is empty if they are the same in both, or mixed."""
    telling = list(filterfalse(str.isascii, texts))
    if all(is_normalized(COMPOSED, text) for text in telling):
        return "" if all(is_normalized(DECOMPOSED, text) for text in telling) else COMPOSED
    lines = Counter(filter(None, map(_form_of_line, telling)))
    if lines[DECOMPOSED] + lines[_PARTLY_COMPOSED] >= _WHOLLY * lines.total():
        return _PARTLY_COMPOSED if lines[_PARTLY_COMPOSED] else DECOMPOSED
    return COMPOSED if lines[COMPOSED] > lines.total() / 2 else ""


def _form_of_line(text: str) -> str:
    composed, is_decomposed = normalize(COMPOSED, text), is_normalized(DECOMPOSED, text)
    # Bengali and Hindi are often typed with letters that are more composed than NFC allows.
    if len(composed) >= len(text):
        return "" if is_decomposed else COMPOSED
    return DECOMPOSED if is_decomposed else _PARTLY_COMPOSED


def reference_forms(gold: Gold) -> list[str]:
    return list(map(form_of, _sampled_references(gold)))


def output_form(outputs: Sequence[Output | None]) -> str:
    return form_of(_sampled(outputs))


def _sampled_references(gold: Gold) -> Iterable[Sequence[str]]:
    """For each file of references."""
    if (texts := lone_references(gold.examples)) is not None:
        return [sample(texts)]
    return zip_longest(*sample(references_of(gold.examples)), fillvalue="")


def _sampled(outputs: Sequence[Output | None]) -> Iterable[str]:
    """Structured outputs are left out, since their text is only what is shown."""
    if is_string_list(outputs):
        return sample(texts_of(outputs))
    return (output.text for output in sample(outputs) if output and output.data is None)


def common_form(gold: Gold, systems: Iterable[Sequence[Output | None]]) -> str:
    """The composed form, unless references and outputs are all decomposed and so agree as they are."""
    is_decomposed = set(gold.derive(reference_forms)) - {""} == {DECOMPOSED}
    return DECOMPOSED if is_decomposed and set(map(output_form, systems)) - {""} == {DECOMPOSED} else COMPOSED


def form_to_convert_to(gold: Gold, systems: Collection[Sequence[Output | None]]) -> str:
    """`common_form`, or none if a part of each file already shows that there is nothing to convert."""
    is_composed = gold.derive(_has_composed_references) and all(_is_composed(_sampled(own)) for own in systems)
    return "" if is_composed else common_form(gold, systems)


def _has_composed_references(gold: Gold) -> bool:
    return all(map(_is_composed, _sampled_references(gold)))


def _is_composed(texts: Iterable[str]) -> bool:
    """True only if `form_of` would say so or nothing. It looks at a few lines, so False proves nothing."""
    telling = list(filterfalse(str.isascii, texts))
    enough = int((1 - _WHOLLY) * len(telling)) + 2
    composed = filter(partial(is_normalized, COMPOSED), telling[: 3 * enough])
    showing = filterfalse(partial(is_normalized, DECOMPOSED), composed)
    return not telling or len(list(islice(showing, enough))) == enough


@dataclass(frozen=True)
class OneForm:
    """A set as it is scored."""

    gold: Gold
    # Empty if nothing is converted.
    form: str = ""
    # The places of the references that were converted.
    places: tuple[int, ...] = ()

    def converts(self, own_form: str) -> bool:
        return bool(self.form) and own_form not in ("", self.form)

    def reference(self, text: str, place: int) -> str:
        return _converted(text, self.form) if place in self.places else text

    def converted(self, examples: Iterable[Example]) -> Gold:
        """Some or all of the set's stored examples, as they are scored."""
        return Gold(
            [replace(each, references=tuple(map(self.reference, each.references, count()))) for each in examples]
        )

    def output(self, text: str, own_form: str) -> str:
        return _converted(text, self.form) if self.converts(own_form) else text

    def outputs(self, outputs: Sequence[Output | None], own_form: str) -> Sequence[Output | None]:
        """`own_form` is that of the whole run, of which `outputs` may be a part."""
        if not self.converts(own_form):
            return outputs
        return [output and replace(output, text=_converted(output.text, self.form)) for output in outputs]

    def notes(self, own_forms: Mapping[str, str]) -> list[str]:
        """Says what was converted. `own_forms` has the form of each system's outputs."""
        converted = [f"The outputs of {system}" for system, own in own_forms.items() if self.converts(own)]
        if self.places:
            is_only = len(self.gold.examples[0].references) == 1
            converted.append("The references" if is_only else "Some of the references")
        return [
            f"{texts} are in another Unicode form, and were normalised to {self.form} for scoring."
            for texts in converted
        ]


def in_one_form(gold: Gold, form: str) -> OneForm:
    """Without `form`, or if the references show none, everything stays as it is."""
    forms = gold.derive(reference_forms) if form else []
    if not any(forms):
        return OneForm(gold)
    places = tuple(place for place, own in enumerate(forms) if own not in ("", form))
    scored = OneForm(gold, form, places)
    if not places:
        return scored
    return replace(scored, gold=scored.converted(gold.examples))


def _converted(text: str, form: str) -> str:
    return normalize(DECOMPOSED if form == DECOMPOSED else COMPOSED, text)
