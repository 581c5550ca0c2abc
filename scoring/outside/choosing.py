"""Outside scores among the metrics that a user names."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.data import Dataset, SystemOutputs
from scoring.evaluation.needs import dataset_lacks, offered
from scoring.formats.names import spelt_as
from scoring.outside.checks import are_empty
from scoring.outside.metrics.outside import OUTSIDE


def computed_metrics(names: Sequence[str], datasets: Sequence[Dataset]) -> tuple[str, ...]:
    """Those of `names` that mean no outside score of these sets."""
    outside = _outside_scores(names, datasets)
    return tuple(name for name in names if name not in outside)


def with_named_scores(names: Sequence[str], datasets: Sequence[Dataset]) -> list[Dataset]:
    """Where `names` mean some outside scores, the systems keep only those."""
    if not (kept := set(_outside_scores(names, datasets).values())):
        return list(datasets)

    def narrowed(system: SystemOutputs) -> SystemOutputs:
        return replace(system, scores=[score for score in system.scores if _unmarked(score.name) in kept])

    return [replace(dataset, systems=list(map(narrowed, dataset.systems))) for dataset in datasets]


def _outside_scores(names: Sequence[str], datasets: Sequence[Dataset]) -> dict[str, str]:
    """By the name as it was given. `bleu` means our own metric wherever it can be computed, `bleu (outside)` never.

    A metric that runs a model is meant only if no outside score is spelt just so: `comet` is ours, and `COMET` is not.
    """
    known = {_unmarked(score.name) for dataset in datasets for system in dataset.systems for score in system.scores}
    if not (names and known):
        return {}
    with_texts = [each for each in datasets if not all(are_empty(system.outputs) for system in each.systems)]
    # A name that may mean a score in the files costs nobody money, unless the metric's options show that it is meant.
    own = {
        name: metric
        for each in with_texts
        for name, metric in offered(each.kind, dataset_lacks(each)).items()
        if not metric.sends_text or name in each.settings.options
    }

    def is_own(name: str) -> bool:
        metric = own.get(name.lower())
        return metric is not None and not (metric.neural and name != metric.name and name in known)

    spelt = {name: spelt_as(_unmarked(name), known) for name in names if not is_own(name)}
    return {name: score for name, score in spelt.items() if score in known}


def _unmarked(name: str) -> str:
    return name.removesuffix(OUTSIDE)
