"""Which score of some files a name means. Only that one is computed."""

from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from scoring import registry
from scoring.data import Dataset
from scoring.errors import InputError
from scoring.evaluation.datasets import metrics_of, score_dataset
from scoring.evaluation.needs import dataset_lacks, offered
from scoring.evaluation.report import SetReport
from scoring.human.file_scores import human_scores
from scoring.human.formats.records import RatedDataset
from scoring.metric import Measure
from scoring.outside.checks import are_empty
from scoring.outside.metrics.outside import OUTSIDE
from scoring.stats.autorank import find_name


@dataclass(frozen=True)
class Choice:
    """A set with only the systems and the metric that are compared. A score that came with it needs no metric."""

    dataset: Dataset
    measure: str

    def scored(self) -> tuple[SetReport, Measure]:
        report = score_dataset(self.dataset, computes=bool(self.dataset.metrics))
        if self.measure not in report.matrices:
            raise InputError(f"has {self.measure} for neither of the two systems.", file=self.dataset.name)
        return report, next(each for each in report.measures if each.name == self.measure)


def choose_scores(datasets: Sequence[Dataset], systems: Container[str], asked: str) -> list[Choice | None]:
    """`None` for a set without the score.

    As on the leaderboard, a name means the score that came with the files, unless the set usually computes it too.
    """
    brought = [_brought(each) for each in datasets]
    is_brought = any(_filtered(asked, own) or find_name(asked, own) for own in brought)
    computable = [_computable(each, only_usual=is_brought) for each in datasets]
    found: list[Choice | None] = []
    for dataset, own, ours in zip(datasets, brought, computable, strict=True):
        if name := find_name(asked, ours):
            found.append(_choice(dataset, systems, *ours[name]))
        elif name := find_name(asked.removesuffix(OUTSIDE), own):
            found.append(_choice(dataset, systems, "", name))
        elif filtered := _filtered(asked, own):
            raise InputError(f"has {asked} under filters. Choose from: {', '.join(filtered)}.", file=dataset.name)
        else:
            found.append(None)
    if not any(found):
        metrics = (metric for ours in computable for metric, _ in ours.values())
        known = ", ".join(dict.fromkeys([*(name for own in brought for name in own), *metrics])) or "none"
        raise InputError(f"There is no score {asked!r} for these files. Choose from: {known}.")
    return found


def _brought(dataset: Dataset) -> list[str]:
    by_people = [each.measure for each in human_scores(dataset)] if isinstance(dataset, RatedDataset) else []
    return list(dict.fromkeys([*by_people, *(score.name for system in dataset.systems for score in system.scores)]))


def _filtered(asked: str, names: Sequence[str]) -> list[str]:
    """Such as a harness's `exact_match:strict-match`. Our own metric would read the whole reply, and give 0 to all."""
    return [name for name in names if name.lower().startswith(f"{asked.lower()}:")]


def _computable(dataset: Dataset, *, only_usual: bool) -> dict[str, tuple[str, str]]:
    """The names of a metric and a measure, by that measure's. A metric's name means its first measure."""
    names = list(offered(dataset.kind, dataset_lacks(dataset)))
    if only_usual:
        has_texts = not all(are_empty(system.outputs) for system in dataset.systems)
        usual = [each.name for each in metrics_of(dataset) if not each.sends_text]
        # The judge is meant only if it has a rubric or another option, as in `evalhub score`.
        usual += [name for name in dataset.settings.options if registry.metrics()[name].sends_text]
        names = [name for name in usual if has_texts and name in names]
    found: dict[str, tuple[str, str]] = {}
    for name in names:
        # A plug-in may not start without its options.
        with suppress(InputError, TypeError):
            measures = [each.name for each in registry.create_metric(name, dataset.settings).measures]
            found |= {name: (name, measures[0]), **{each: (name, each) for each in measures}}
    return found


def _choice(dataset: Dataset, systems: Container[str], metric: str, measure: str) -> Choice:
    # Ratings name their systems by position, so all of those stay. Only the compared ones need outputs.
    kept = [
        each if each.name in systems else replace(each, outputs=[None] * len(each.outputs))
        for each in dataset.systems
        if each.name in systems or isinstance(dataset, RatedDataset)
    ]
    return Choice(replace(dataset, systems=kept, metrics=(metric,) if metric else ()), measure)
