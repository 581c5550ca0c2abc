"""Scores a dataset that was read from files, with its metrics, its ratings and its outside scores."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np

from scoring import registry
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.evaluation.coverage import Coverage
from scoring.evaluation.evaluate import MetricResult, ProgressListener, evaluate_set
from scoring.evaluation.left_out import LeftOut
from scoring.evaluation.needs import check_scorable
from scoring.evaluation.outside_scores import covered_by_all, is_by_people, outside_results
from scoring.evaluation.references import reference_systems
from scoring.evaluation.report import SetReport, tag_masks
from scoring.execution import small_jobs
from scoring.human.file_scores import human_scores
from scoring.human.formats.records import RatedDataset
from scoring.metric import Gold, Mask, Metric
from scoring.outside.shared_names import names_of
from scoring.stats.averages import tags_to_average
from scoring.stats.units import Resampling


def metrics_of(dataset: Dataset) -> list[Metric]:
    names = dataset.metrics or registry.get_kind(dataset.kind).default_metrics(dataset.examples)
    return [registry.create_metric(name, dataset.settings) for name in names]


def as_one_job(datasets: Sequence[Dataset]) -> AbstractContextManager[None]:
    """Around the scoring of several sets, so that the kernels are loaded for the first or for none."""
    metrics = [metric for each in datasets for metric in metrics_of(each)]

    def characters() -> int:
        return sum(
            small_jobs.characters_to_compare(each.examples, each.outputs_by_system.values()) for each in datasets
        )

    return small_jobs.running(small_jobs.suits(metrics, characters))


def score_dataset(
    dataset: Dataset,
    threads: int | None = None,
    on_progress: ProgressListener = lambda metric, system, share: None,
    *,
    common: bool = False,
    unit: str = "",
    average: Sequence[str] = (),
    computes: bool = True,
    beside: Sequence[Metric] = (),
) -> SetReport:
    """Score it under the metrics that it names, or else under those of its kind. Scores by people come first.

    Without `computes`, it has only the scores that came with it.
    `beside` has the metrics of other sets in the same table, which its outside scores must be told from.
    """
    if not dataset.systems:
        raise InputError("has no system's outputs to score (pred_SYSTEM.txt, or --pred).", file=dataset.name)
    kind = registry.get_kind(dataset.kind)
    by_people = human_scores(dataset) if isinstance(dataset, RatedDataset) else {}
    check_scorable(dataset)
    metrics = metrics_of(dataset) if computes else []
    for metric in (each for each in metrics if each.name not in dataset.vouched):
        metric.check_trusted()
    gold, coverage = Gold(dataset.examples), Coverage.of_outputs(dataset.kind, dataset.outputs_by_system)
    mask = scored_examples(dataset, coverage, common=common)
    resampling, tags = Resampling.of_examples(dataset.examples, unit), _averaged_tags(dataset, mask, average)
    results = [MetricResult(human, gold, range(len(gold)), systems) for human, systems in by_people.items()]
    left_out = LeftOut(metrics)
    results += evaluate_set(
        gold,
        metrics,
        dataset.outputs_by_system,
        references=reference_systems(dataset),
        threads=threads,
        on_progress=on_progress,
        on_failure=left_out.note,
    )
    partial = coverage.partial(mask)
    headlines = {
        result.measure: {system: matrix for system, matrix in result.systems.items() if system not in partial}
        for result in results
        if not result.metric.diagnostic
    }
    outside = outside_results(dataset, gold, taken=names_of([*metrics, *beside]) | {each.measure for each in by_people})
    shown = [*results, *outside]
    report = SetReport(
        dataset,
        measures=[measure for result in shown for measure in result.metric.measures],
        matrices={measure.name: result.systems for result in shown for measure in result.metric.measures},
        metrics={measure.name: result.metric for result in shown for measure in result.metric.measures},
        mask=mask,
        coverage=coverage,
        resampling=resampling,
        average=list(tags),
        signatures={human.measure: human.signature(gold) for human in by_people}
        | {result.metric.name: result.signature for result in results[len(by_people) :]}
        | {result.measure.name: result.signature for result in outside},
        outside={result.measure.name for result in outside if not is_by_people(result)},
        warnings=[
            *dataset.warnings,
            *left_out.warnings,
            *dict.fromkeys(warning for result in results for warning in result.warnings),
            *kind.metric_choice.warnings(resampling.bootstrap(mask, list(tags.values())), headlines),
        ],
    )
    return _narrowed_to_shared(report, average) if common and report.unscored else report


def scored_examples(dataset: Dataset, coverage: Coverage, *, common: bool) -> Mask:
    """All examples, or with `common` those that all systems cover."""
    everything = np.ones(len(dataset.examples), dtype=bool)
    mask = coverage.common(everything) & covered_by_all(dataset) if common else everything
    if common and not mask.any():
        raise InputError("has no example that all systems cover.", file=dataset.name)
    return mask


def _narrowed_to_shared(report: SetReport, average: Sequence[str]) -> SetReport:
    """On which examples a metric fails shows only once it has run."""
    if not report.shared.any():
        cause = " ".join(["has no example that is scored for all systems.", *report.unscored_notes])
        raise InputError(cause, file=report.dataset.name)
    tags = _averaged_tags(report.dataset, report.shared, average)
    return replace(report, mask=report.shared, average=list(tags), warnings=[*report.warnings, *report.unscored_notes])


def _averaged_tags(dataset: Dataset, mask: Mask, asked: Sequence[str]) -> dict[str, Mask]:
    masks = tag_masks(dataset.examples, mask) if asked else {}
    try:
        return {tag: masks[tag] for tag in tags_to_average(asked, masks)}
    except InputError as error:
        raise InputError(str(error), file=dataset.name) from error
