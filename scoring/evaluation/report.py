"""A dataset's scores as `evalhub score` reports them: ranked, by tag, and with intervals."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from scoring.data import Dataset, Example
from scoring.errors import InputError
from scoring.evaluation.coverage import Coverage, covering_less, too_little_scored, too_many_unscored
from scoring.evaluation.outside_scores import covered_by_all
from scoring.evaluation.references import reference_systems
from scoring.evaluation.unscored import Causes, causes_of, unscored_notes
from scoring.formats.names import spelt_as
from scoring.human.metrics.model_labelled import ModelLabelled
from scoring.metric import Mask, Measure, Metric, Statistics
from scoring.natural_order import in_natural_order, natural_key
from scoring.stats.bootstrap import Bootstrap, Estimate
from scoring.stats.significance import Difference, compare
from scoring.stats.units import Resampling

R = TypeVar("R", bound="SetReport")


@dataclass(frozen=True)
class Resampled:
    """The interval of each score, and each system's difference from the system `against`.

    The dictionaries are keyed by system, and then by measure.
    """

    against: str
    estimates: dict[str, dict[str, Estimate | None]]
    differences: dict[str, dict[str, Difference | None]]

    def to_json(self) -> dict[str, Any]:
        def fields(values: Mapping[str, Mapping[str, object]], *names: str) -> dict[str, Any]:
            return {
                system: {
                    measure: each and {name: getattr(each, name) for name in names} for measure, each in own.items()
                }
                for system, own in values.items()
            }

        return {
            "intervals": fields(self.estimates, "low", "high"),
            "against": self.against,
            "differences": fields(self.differences, "delta", "low", "high", "p_value"),
        }


@dataclass(frozen=True)
class SetReport:
    """The scores of the examples in `mask`."""

    dataset: Dataset
    measures: list[Measure]
    # By measure's name, then by system.
    matrices: dict[str, dict[str, Statistics]]
    mask: Mask
    coverage: Coverage
    signatures: dict[str, str]
    warnings: list[str]
    resampling: Resampling
    # By measure's name.
    metrics: Mapping[str, Metric]
    resampled: Resampled | None = None
    # The names of the measures that tools elsewhere computed.
    outside: Collection[str] = ()
    # The tags that each score is the mean over. Without any, it is the score of all examples together.
    average: Sequence[str] = ()

    @cached_property
    def bootstrap(self) -> Bootstrap:
        masks = tag_masks(self.dataset.examples, self.mask) if self.average else {}
        return self.resampling.bootstrap(self.mask, [masks[tag] for tag in self.average])

    @property
    def size(self) -> int:
        return int(self.mask.sum())

    @cached_property
    def scores(self) -> dict[str, dict[str, float | None]]:
        """By system, then by measure."""
        return {
            system.name: {
                each.name: self.bootstrap.score(each, self.matrices[each.name][system.name]) for each in self.measures
            }
            for system in self.dataset.systems
        }

    @cached_property
    def covered(self) -> dict[str, int]:
        """For each system, the largest number of examples that one of its scores covers."""
        return {
            system: max(int((own[system].covered & self.mask).sum()) for own in self.matrices.values())
            for system in self.scores
        }

    @cached_property
    def partial(self) -> dict[str, int]:
        """The systems that are not ranked."""
        return self.partial_in(self.measures[0]) if self.measures else self.coverage.partial(self.mask)

    def partial_in(self, measure: Measure) -> dict[str, int]:
        """The partial runs, and the systems that the metric often failed on, or a tool or a model covers less."""
        partial = self.coverage.partial(self.mask)
        if measure.name in self._fallible:
            return too_many_unscored(self._fallible[measure.name], self.mask) | partial
        if measure.name not in self.outside and not isinstance(self.metrics.get(measure.name), ModelLabelled):
            return partial
        return partial | too_little_scored(self.matrices[measure.name], self.mask, partial)

    @cached_property
    def _fallible(self) -> dict[str, dict[str, Statistics]]:
        return _fallible(self.dataset, self.metrics, self.matrices)

    @cached_property
    def unscored(self) -> dict[str, Causes]:
        """By measure, why its metric left outputs unscored."""
        found = {name: causes_of(systems, self.mask) for name, systems in self._fallible.items()}
        return {name: causes for name, causes in found.items() if causes}

    @property
    def unscored_notes(self) -> list[str]:
        return [note for name, own in self.unscored.items() for note in unscored_notes(self.metrics[name].label, own)]

    @cached_property
    def shared(self) -> Mask:
        """The examples of `mask` that all systems cover."""
        return _scored_for_all(self._fallible, self.coverage.common(self.mask) & covered_by_all(self.dataset))

    @property
    def is_narrowed(self) -> bool:
        """Whether some systems lack examples of the set, and none lacks any of `mask`."""
        is_uneven = self.coverage.answered or not _scored_for_all(self._fallible, covered_by_all(self.dataset)).all()
        return bool(is_uneven) and not (self.partial or self.partly_scored)

    @cached_property
    def partly_scored(self) -> dict[str, dict[str, int]]:
        """By measure, the systems with unscored outputs or fewer outside scores than others, and how many they have."""
        found = {
            each.name: {
                system: count for system, count in covering_less(self.matrices[each.name], self.mask).items() if count
            }
            for each in self.measures
            if each.name in self.outside
        }
        for name, causes in self.unscored.items():
            found[name] = {system: int((self.matrices[name][system].covered & self.mask).sum()) for system in causes}
        return {name: systems for name, systems in found.items() if systems}

    @property
    def ranking(self) -> list[str]:
        """The systems, best first by the first measure. Partial runs follow, by name."""
        headline = self.measures[0]

        def rank(system: str) -> float:
            value = self.scores[system][headline.name]
            if value is None:
                return float("inf")
            return -value if headline.higher_is_better else value

        return [*sorted(in_natural_order(self.scores.keys() - self.partial.keys()), key=rank), *self.partial]

    @cached_property
    def plain(self) -> Self:
        """Without the mean over tags, and without intervals."""
        return replace(self, average=(), resampled=None)

    def signature(self, measure: Measure) -> str:
        return self.signatures.get(measure.name) or self.signatures.get(self.metrics[measure.name].name, "")

    def by_tag(self) -> dict[str, Self]:
        """Each tag as a corpus of its own, the largest first."""
        masks = tag_masks(self.dataset.examples, self.mask)
        reports = {tag: replace(self, mask=mask, average=()) for tag, mask in masks.items()}
        return {
            tag: resample(each, self.resampled.against) if self.resampled else each for tag, each in reports.items()
        }

    def scores_json(self) -> dict[str, Any]:
        resampled = self.resampled.to_json() | self.resampling.to_json(self.bootstrap) if self.resampled else {}
        if self.average:
            resampled |= {"average": self.average, "plain": self.plain.scores}
        coverage: dict[str, Any] = {"partial": list(self.partial), "covered": self.covered}
        if self.partly_scored:
            coverage["partly_scored"] = self.partly_scored
        if self.unscored:
            coverage["unscored"] = self.unscored
        if references := reference_systems(self.dataset):
            coverage["references"] = references
        return {"examples": self.size, "systems": self.scores, **coverage, **resampled}

    def to_json(self) -> dict[str, Any]:
        about = {"signatures": self.signatures, "warnings": self.warnings}
        return {"set": self.dataset.name, "kind": self.dataset.kind, **self.scores_json(), **about}


def tag_masks(examples: Sequence[Example], mask: Mask) -> dict[str, Mask]:
    """The examples of each tag within `mask`, with the largest tag first."""
    positions = defaultdict(list)
    for at in np.flatnonzero(mask).tolist():
        for tag in examples[at].tags:
            positions[tag].append(at)
    tags = sorted(positions, key=lambda tag: (-len(positions[tag]), natural_key(tag)))
    return {tag: np.bincount(positions[tag], minlength=len(examples)) > 0 for tag in tags}


def _fallible(
    dataset: Dataset, metrics: Mapping[str, Metric], matrices: Mapping[str, dict[str, Statistics]]
) -> dict[str, dict[str, Statistics]]:
    """By measure, the matrices of metrics that may fail on single examples, for the systems that they should score."""
    references = reference_systems(dataset)
    return {
        name: {
            system: own
            for system, own in matrices[name].items()
            if not (metric.reads_references and system in references)
        }
        for name, metric in metrics.items()
        if metric.may_leave_unscored
    }


def _scored_for_all(fallible: Mapping[str, Mapping[str, Statistics]], mask: Mask) -> Mask:
    return np.all([mask, *(own.covered for systems in fallible.values() for own in systems.values())], axis=0)


def resample(report: R, against: str = "") -> R:
    """The paired bootstrap of the site's pages. Systems are tested against the best, unless another is named."""
    against = spelt_as(against, report.scores) or report.ranking[0]
    if against not in report.scores:
        raise InputError(f"has no system {against!r}. It has {', '.join(report.scores)}.", file=report.dataset.name)
    bootstrap = report.bootstrap
    result = Resampled(against, {}, {})
    for measure in report.measures:
        matrices = report.matrices[measure.name]
        for system, statistics in matrices.items():
            result.estimates.setdefault(system, {})[measure.name] = bootstrap.estimate(measure, statistics)
            if system != against:
                difference = compare(bootstrap, measure, statistics, matrices[against])
                result.differences.setdefault(system, {})[measure.name] = difference
    return replace(report, resampled=result)


def resample_sets(reports: Sequence[R], against: str = "") -> list[R]:
    """A model may not have run on every task. A set without `against` is tested against its best, if another has it."""
    having = [spelt_as(against, report.scores) in report.scores for report in reports]
    return [
        resample(each, against if has or not any(having) else "") for each, has in zip(reports, having, strict=True)
    ]
