"""The one function that evaluates a set. The commands, the worker, the notebook and `scoring.score` all call it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from scoring.data import Output
from scoring.errors import InputError
from scoring.evaluation.unicode_forms import form_to_convert_to, in_one_form, output_form
from scoring.execution import progress, small_jobs
from scoring.execution.threads import available_threads
from scoring.metric import Gold, Measure, Metric, Statistics

# It is given the metric, the system's name, and the share of that system's outputs that is scored.
ProgressListener = Callable[[Metric, str, float], object]


@dataclass(frozen=True)
class MetricResult:
    """What one metric found. The signature and the warnings take time, so they are worked out when asked for."""

    metric: Metric
    gold: Gold
    # The examples of `gold` that the matrices have a row for.
    positions: Sequence[int]
    # A matrix for each system, by its name.
    systems: dict[str, Statistics]
    # What was done to the texts before they were scored.
    notes: Sequence[str] = ()

    @property
    def measure(self) -> Measure:
        """The metric's main measure."""
        return self.metric.measures[0]

    @cached_property
    def signature(self) -> str:
        return self.metric.signature_of(self.gold, self.systems.values())

    @cached_property
    def warnings(self) -> list[str]:
        return [*self.notes, *self.metric.warnings(self.gold)]


def evaluate_set(
    gold: Gold,
    metrics: Iterable[Metric],
    systems: Mapping[str, Sequence[Output | None]],
    *,
    positions: Sequence[int] | None = None,
    references: Collection[str] = (),
    threads: int | None = None,
    unicode_form: str | None = None,
    on_progress: ProgressListener = lambda metric, system, share: None,
    on_failure: Callable[[Metric, InputError], object] | None = None,
) -> list[MetricResult]:
    """Score each system's outputs, one per example, under each metric.

    `gold` keeps what the metrics prepare from the references, so pass the same one for further systems.
    With `positions`, a metric scores only those examples, unless their scores depend on the others.
    The systems named in `references` are the set's own, so a metric that reads references covers none of their outputs.
    The texts are scored in `unicode_form`, by default the one that suits them. With an empty one they stay as they are.
    By default there is one thread per core. Only slow metrics report their progress.
    A metric that fails raises its `InputError`. With `on_failure` it is reported there instead, and has no result.
    """
    threads = threads or available_threads()
    if unicode_form is None:
        unicode_form = form_to_convert_to(gold, systems.values())
    scored = gold.derive(in_one_form, unicode_form)
    forms = {name: output_form(own) if scored.form else "" for name, own in systems.items()}
    converted = {name: own for name, own in systems.items() if scored.converts(forms[name])}
    gold, systems = scored.gold, {name: scored.outputs(own, forms[name]) for name, own in systems.items()}
    metrics = list(metrics)
    is_small = small_jobs.suits(metrics, partial(small_jobs.characters_to_compare, gold.examples, systems.values()))
    results = []
    for metric in (each.for_set(gold) for each in metrics):
        scored_positions: Sequence[int] = range(len(gold))
        scored_gold, outputs = gold, systems
        if positions is not None and metric.scores_examples_alone:
            scored_positions = positions
            scored_gold = Gold([gold.examples[at] for at in positions])
            outputs = {name: [own[at] for at in positions] for name, own in systems.items()}
        if metric.reads_references and metric.scores_systems_together:
            # Such a metric takes time or money for each output.
            outputs = {name: [None] * len(own) if name in references else own for name, own in outputs.items()}
        matrices: dict[str, Statistics] = {}
        batches = [outputs] if metric.scores_systems_together else [{name: own} for name, own in outputs.items()]
        try:
            for batch in batches:
                title = next(iter(batch)) if len(batch) == 1 else f"{len(batch)} systems"
                with progress.listening(partial(on_progress, metric, title)), small_jobs.running(is_small):
                    matrices.update(metric.evaluate_together(scored_gold, batch, threads))
            for name in matrices:
                if name in references and metric.reads_references:
                    matrices[name] = replace(matrices[name], covered=np.zeros(len(scored_gold), dtype=bool))
                if name in converted and matrices[name].remarks:
                    given = [converted[name][at] for at in scored_positions]
                    matrices[name] = _with_offsets_in(given, outputs[name], matrices[name])
        except InputError as error:
            if on_failure is None:
                raise
            on_failure(metric, error)
        else:
            results.append(MetricResult(metric, gold, scored_positions, matrices, scored.notes(forms)))
    return results


def _with_offsets_in(given: Sequence[Output | None], scored: Sequence[Output | None], matrix: Statistics) -> Statistics:
    """For outputs that were scored in another Unicode form than they came in."""
    from scoring.evaluation.remarks import located_in

    remarks = {
        at: located_in(remark, (given[at] or Output()).text, (scored[at] or Output()).text)
        for at, remark in matrix.remarks.items()
    }
    return replace(matrix, remarks=remarks)
