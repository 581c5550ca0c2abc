"""Outside scores among the metrics that a user names."""

from collections.abc import Sequence
from dataclasses import replace

from scoring import registry
from scoring.data import Dataset, SystemOutputs
from scoring.formats.names import spelt_as
from scoring.outside.checks import are_empty


def computed_metrics(names: Sequence[str], datasets: Sequence[Dataset]) -> tuple[str, ...]:
    """Those of `names` that mean no outside score of these sets."""
    outside = _outside_scores(names, datasets)
    return tuple(name for name in names if name not in outside)


def with_named_scores(names: Sequence[str], datasets: Sequence[Dataset]) -> list[Dataset]:
    """Where `names` mean some outside scores, the systems keep only those."""
    if not (kept := set(_outside_scores(names, datasets).values())):
        return list(datasets)

    def narrowed(system: SystemOutputs) -> SystemOutputs:
        return replace(system, scores=[score for score in system.scores if score.name in kept])

    return [replace(dataset, systems=list(map(narrowed, dataset.systems))) for dataset in datasets]


def _outside_scores(names: Sequence[str], datasets: Sequence[Dataset]) -> dict[str, str]:
    """By the name as it was given. `bleu` means our own metric wherever there are texts to compute it from."""
    systems = [system for dataset in datasets for system in dataset.systems]
    known = {score.name for system in systems for score in system.scores}
    own = registry.metrics() if not all(are_empty(system.outputs) for system in systems) else ()
    spelt = {name: spelt_as(name, known) for name in names if name.lower() not in own}
    return {name: score for name, score in spelt.items() if score in known}
