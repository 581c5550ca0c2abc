"""The two shapes of Open IE score: counts of tuples, and sums that depend on a confidence threshold."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from scoring.data import Output
from scoring.metric import Floats, Gold, Measure, Metric, Statistics, ratio
from scoring.oie import counts, curves
from scoring.oie.tokens import plain
from scoring.oie.tuples import REPLACED, BenchmarkTuple, benchmark_gold, benchmark_system, repeats_facts
from scoring.text.options import check_flags
from scoring.version import __version__

# A confidence, then the precision sum, the tuples kept and the recall sum at or above it.
Step = tuple[float, float, float, float]


@dataclass(frozen=True, kw_only=True)
class TupleMetric(Metric):
    kinds = ("oie",)
    scores_examples_alone = True
    weighs_all_examples = True
    takes_wordings: ClassVar[bool] = False
    # The choices that the signature names.
    rules: ClassVar[str]

    def signature(self, gold: Gold) -> str:
        return f"{self.name}|{self.rules}|evalhub:{__version__}"

    def warnings(self, gold: Gold) -> list[str]:
        if not self.takes_wordings and any(map(repeats_facts, gold.examples)):
            return [f"{self.label} counts every wording of a fact as a relation of its own. Use benchie for this gold."]
        return []

    def splice(self, stored: Statistics, positions: NDArray[np.intp], fresh: Statistics) -> Statistics:
        detail = counts.splice_detail(stored.detail, positions, fresh.detail)
        return replace(super().splice(stored, positions, fresh), detail=detail)


@dataclass(frozen=True, kw_only=True)
class CountMetric(TupleMetric):
    """Its statistics are described in `scoring.oie.counts`."""

    columns: ClassVar[tuple[str, ...]]

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (
            Measure(f"{self.name}_f1", f"{self.label} F1", counts.f_score),
            Measure(f"{self.name}_p", f"{self.label} precision", counts.precision),
            Measure(f"{self.name}_r", f"{self.label} recall", counts.recall),
            Measure(f"{self.name}_f2", f"{self.label} F2", partial(counts.f_score, beta=2)),
        )

    @abstractmethod
    def count(self, gold: Gold, outputs: Sequence[Output]) -> Iterable[tuple[Sequence[int], Iterable[int]]]:
        """For each example, its row and the positions of the gold relations that were found."""

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        rows = np.zeros((len(gold), len(self.columns)), dtype=np.int32)
        found: list[tuple[int, int]] = []
        for index, (row, positions) in enumerate(self.count(gold, outputs)):
            rows[index] = row
            found.extend((index, position) for position in sorted(positions))
        example, relation = np.array(found, dtype=np.int32).reshape(-1, 2).T.copy()
        return replace(Statistics.complete(rows), detail={"example": example, "relation": relation})


@dataclass(frozen=True, kw_only=True)
class PublishedMetric(TupleMetric):
    """A benchmark's own scorer. Those compare code points, so to them a no-break space makes another word."""

    verbatim: Annotated[bool, "Whether to compare code points, as the published scorer does."] = False

    def __post_init__(self) -> None:
        check_flags(self, "verbatim")

    def spell(self, text: str) -> str:
        return text if self.verbatim else plain(text)

    def signature(self, gold: Gold) -> str:
        return f"{self.name}|{self.rules}|verbatim:{'yes' if self.verbatim else 'no'}|evalhub:{__version__}"


@dataclass(frozen=True, kw_only=True)
class ThresholdMetric(PublishedMetric):
    """Its statistics are described in `scoring.oie.curves`."""

    @property
    def measures(self) -> tuple[Measure, ...]:
        return (
            Measure(f"{self.name}_f1", f"{self.label} F1", _f1),
            Measure(f"{self.name}_p", f"{self.label} precision", _precision),
            Measure(f"{self.name}_r", f"{self.label} recall", _recall),
            Measure(f"{self.name}_auc", f"{self.label} AUC", of_slice=_area),
        )

    @abstractmethod
    def steps(self, gold: Sequence[BenchmarkTuple], system: Sequence[BenchmarkTuple]) -> Iterable[Step]:
        """One sentence's sums at each of its confidences, highest first."""

    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        rows = np.zeros((len(gold), len(curves.COLUMNS)))
        steps: list[tuple[float, ...]] = []
        for index, (example, output) in enumerate(zip(gold.examples, outputs, strict=True)):
            # The published scorers do not know of a sentence without gold, so its tuples are not counted.
            if tuples := benchmark_gold(example):
                rows[index, 3] = len(tuples)
                sides = self._spelt(tuples), self._spelt(benchmark_system(output))
                steps.extend((index, *step) for step in self.steps(*sides))
        table = np.array(steps, dtype=np.float64).reshape(-1, 5)
        detail: dict[str, NDArray[Any]] = {
            "example": table[:, 0].astype(np.int32),
            "confidence": table[:, 1].copy(),
            "sums": table[:, 2:].copy(),
        }
        return curves.at_best_threshold(replace(Statistics.complete(rows), detail=detail))

    def _spelt(self, tuples: Iterable[BenchmarkTuple]) -> list[BenchmarkTuple]:
        return [
            BenchmarkTuple(self.spell(predicate), [*map(self.spell, arguments)], confidence)
            for predicate, arguments, confidence in tuples
        ]

    def evaluate(self, gold: Gold, outputs: Sequence[Output | None], threads: int = 1) -> Statistics:
        # Gold of examples that the system leaves out must have no say in the threshold.
        return curves.at_best_threshold(super().evaluate(gold, outputs, threads))

    def splice(self, stored: Statistics, positions: NDArray[np.intp], fresh: Statistics) -> Statistics:
        return curves.at_best_threshold(super().splice(stored, positions, fresh))

    def warnings(self, gold: Gold) -> list[str]:
        messages = super().warnings(gold)
        if replaced := sum(bool(example.facts.get(REPLACED) and example.relations) for example in gold.examples):
            messages.append(
                f"{self.label} keeps one of the sentences that differ only in spaces and punctuation, "
                f"as its published scorer does. That leaves out {replaced:,}."
            )
        return messages


def _precision(totals: Floats) -> Floats:
    return 100 * ratio(totals[..., 0], totals[..., 1])


def _recall(totals: Floats) -> Floats:
    return 100 * ratio(totals[..., 2], totals[..., 3])


def _f1(totals: Floats) -> Floats:
    return curves.harmonic_mean(_precision(totals), _recall(totals))


def _area(statistics: Statistics, mask: NDArray[np.bool_]) -> float:
    return curves.curve(statistics, mask).area
