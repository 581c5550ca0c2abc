"""Scoring sets that have the judge among their metrics, which costs money and may stop."""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace

import numpy as np

from evalhub.cli.judge_options import is_judged
from scoring.data import Dataset
from scoring.evaluation.coverage import Coverage
from scoring.evaluation.outside_scores import covered_by_all
from scoring.evaluation.report import SetReport
from scoring.judge.budget import Stopped

_LEFT_OUT = "judge was left out, because it stopped."


def without_dropped_outputs(dataset: Dataset, compared: Container[str] = ()) -> Dataset:
    """So that nothing is paid for what `--common` drops. By default all systems are compared, under all scores."""
    if not is_judged([dataset]):
        return dataset
    outputs = {name: own for name, own in dataset.outputs_by_system.items() if not compared or name in compared}
    counted = np.ones(len(dataset.examples), dtype=bool) if compared else covered_by_all(dataset)
    is_common = Coverage.of_outputs(dataset.kind, outputs).common(counted)
    systems = [
        replace(system, outputs=[each if kept else None for each, kept in zip(system.outputs, is_common, strict=True)])
        for system in dataset.systems
    ]
    return replace(dataset, systems=systems)


def scored_despite_a_stop(
    datasets: Iterable[Dataset], score_set: Callable[[Dataset], SetReport]
) -> tuple[list[SetReport], Stopped | None]:
    """Once the judge has stopped, that set and the later ones are scored under their other metrics."""
    reports, stop = [], None
    for dataset in datasets:
        if stop is None or not is_judged([dataset]):
            try:
                reports.append(score_set(dataset))
                continue
            except Stopped as stopped:
                stop = stopped
        if others := tuple(name for name in dataset.metrics if name != "judge"):
            reports.append(score_set(replace(dataset, metrics=others, warnings=[*dataset.warnings, _LEFT_OUT])))
    return reports, stop
