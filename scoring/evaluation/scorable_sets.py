"""Which of the sets in some files `evalhub score` and `scoring.evaluate` score."""

from collections.abc import Sequence
from dataclasses import replace

from scoring import registry
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.evaluation.needs import dataset_lacks, is_scorable, with_fed_metrics
from scoring.formats.inputs import ReadOptions
from scoring.outside.choosing import computed_metrics


def scorable_sets(sets: Sequence[Dataset], named: Sequence[str]) -> tuple[list[Dataset], list[str]]:
    """With warnings about the others. If none can be scored, some are kept, so that scoring them says why.

    `named` has the metrics that the user gave. Only those may send text, whatever a set's configuration file lists.
    """
    asked = {name.lower() for name in computed_metrics(named, sets)}
    listed = {name for each in sets for name in each.metrics} - asked
    sending = {name for name in listed if (metric := registry.find_metric(name)) and metric.sends_text}
    unasked = sorted({name for each in sets for name in each.metrics if name in sending})
    sets = [replace(each, metrics=tuple(name for name in each.metrics if name not in sending)) for each in sets]
    fed = with_fed_metrics(sets, list(map(dataset_lacks, sets)))
    bare = [each for each in fed if not each.systems]
    # They may name the file that was meant as outputs.
    warnings = [warning for each in bare for warning in each.warnings]
    if not named:
        warnings += [f"{name} sends the texts to a model, so it runs only if named (--metrics)." for name in unasked]
    datasets = [each for each in fed if each.systems] or bare[:1]
    if bare and datasets[0].systems:
        names = ", ".join(each.name for each in bare)
        warnings.append(f"These sets have no system's outputs, and are not scored: {names}.")
    scorable, others = list(filter(is_scorable, datasets)), [each.name for each in datasets if not is_scorable(each)]
    if scorable and others:
        warnings.append(f"These sets have neither references nor scores, and are not scored: {', '.join(others)}.")
    return scorable or datasets, warnings


def check_options_are_used(options: ReadOptions, datasets: Sequence[Dataset]) -> None:
    for what, given, metric in (("A rubric", options.rubric, "judge"), ("A COMET model", options.comet_model, "comet")):
        if given and not any(metric in dataset.metrics for dataset in datasets):
            raise InputError(f"{what} is for the metric {metric}. Name that too (--metrics {metric}).")
