"""Each output of the examples page, aligned with its reference as the set's WER or CER counts it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from evalhub.analysis.examples import ExampleRow, OutputRow
from evalhub.analysis.extensions import Panel
from evalhub.analysis.selection import Selection
from evalhub.analysis.word_errors.choice import PARAMETER, Choice
from evalhub.analysis.word_errors.stored import StoredErrors
from evalhub.benchmarks.caching import cached
from evalhub.presentation.word_errors import AlignedText, unit_name
from evalhub.scores.aligned_runs import aligning_metric
from evalhub.scores.scored_texts import run_form, scored_sample
from scoring.data import Example
from scoring.errors import InputError
from scoring.evaluation.unicode_forms import OneForm
from scoring.formats.normalizer_names import NONE
from scoring.metric import Gold
from scoring.text.alternatives import ALTERNATIVES
from scoring.text.metrics.error_rates import ErrorRate
from scoring.text.word_errors import Alignment, align

ERRORS, NGRAMS = VIEWS = ("errors", "ngrams")
# A page with less text is aligned on the spot, which is quicker than reading the words of whole runs.
ON_THE_SPOT_CHARACTERS = 200_000


@dataclass(frozen=True)
class WordErrors:
    metric: ErrorRate
    view: str
    default_view: str
    # By the id of the prediction.
    texts: dict[int, AlignedText] = field(default_factory=dict)
    # Only a page with much text reads what the workers have stored.
    stored: StoredErrors | None = None

    @property
    def unit(self) -> str:
        return unit_name(self.metric)


def _load(selection: Selection, rows: Sequence[ExampleRow]) -> WordErrors | None:
    eval_set = selection.eval_set
    if not (metric := aligning_metric(eval_set)):
        return None
    choices = [Choice.parse(value) for value in selection.getlist(PARAMETER)]
    is_speech = metric.normalize != NONE or isinstance(eval_set.get_metrics()[0], ErrorRate)
    default = ERRORS if is_speech or choices else NGRAMS
    if (view := selection.get("align") or default) not in VIEWS:
        raise InputError(f"The parameter `align` must be {' or '.join(VIEWS)}, not {view!r}.")
    if view != ERRORS or selection.get("plain"):
        return WordErrors(metric, view, default)

    runs = selection.results.runs
    outputs = [
        (row, output) for row in rows for output in row.outputs if runs[output.system].is_scored_by(metric, eval_set)
    ]
    size = sum(len(output.prediction.text) + _size(row.example) for row, output in outputs)
    stored = StoredErrors(eval_set, runs) if size > ON_THE_SPOT_CHARACTERS else None
    found = _from_workers(stored, outputs) if stored else _on_the_spot(selection, metric, rows)
    marked = [(choice.confusion, set(choice.runs(selection).values())) for choice in choices]
    separator, part = " " if unit_name(metric) == "word" else "", _asked_part(selection)
    texts = {
        output.prediction.pk: AlignedText(
            alignment, separator, {confusion for confusion, own in marked if runs[output.system] in own}, part
        )
        for output, alignment in found
    }
    return WordErrors(metric, view, default, texts, stored)


def _size(example: Example) -> int:
    """Finding the closest wording of a line with alternatives takes many times as long as aligning it."""
    return sum(map(len, example.references)) + 10 * sum(map(len, example.facts.get(ALTERNATIVES, ())))


def _asked_part(selection: Selection) -> int | None:
    asked = selection.get("part")
    if asked and not (asked.isdecimal() and len(asked) < 10 and int(asked) > 0):
        raise InputError(f"The part must be a whole number above 0, not {asked!r}.")
    return int(asked) if asked else None


def _from_workers(
    stored: StoredErrors, outputs: Sequence[tuple[ExampleRow, OutputRow]]
) -> Iterator[tuple[OutputRow, Alignment]]:
    for row, output in outputs:
        if output.system in stored.ready:
            yield output, stored.alignment(output.system, row.position)


def _on_the_spot(
    selection: Selection, named: ErrorRate, rows: Sequence[ExampleRow]
) -> Iterator[tuple[OutputRow, Alignment]]:
    eval_set = selection.eval_set

    def settle() -> tuple[ErrorRate, OneForm]:
        sample = scored_sample(eval_set)
        return named.for_set(sample.gold), replace(sample, gold=Gold([]))

    metric, forms = cached(("aligning", eval_set.stamp, named), settle)
    gold = forms.converted(row.example for row in rows)
    for system, run in selection.results.runs.items():
        if run.is_scored_by(metric, eval_set):
            own = [next((output for output in row.outputs if output.system == system), None) for row in rows]
            stored = [each.prediction.to_output() if each else None for each in own]
            outputs = forms.outputs(stored, run_form(eval_set, run))
            yield from ((each, found) for each, found in zip(own, align(metric, gold, outputs), strict=True) if each)


PANEL = Panel(
    _load,
    "analysis/word_errors/waiting.html",
    "analysis/word_errors/output.html",
    {"controls": "analysis/word_errors/control.html", "legend": "analysis/word_errors/legend.html"},
    replaces_highlights=lambda data: data.view == ERRORS,
    progress=lambda data: data.stored.progress if data.stored and data.stored.pending else "",
)
