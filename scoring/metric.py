"""A metric is a matrix: one row of numbers per example, and formulas that turn a sum of rows into scores."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from scoring.data import Example, Output
from scoring.execution.string_lists import is_string_list
from scoring.human.ratings import ErrorSpan

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Formula = Callable[[Floats], Floats]
T = TypeVar("T")


class Need(StrEnum):
    """What a metric cannot score without. References are a set's gold of any kind, such as relations."""

    REFERENCES = "references"
    SOURCES = "sources"
    MODEL = "model"


class Gold:
    """A set's examples, and whatever metrics derive from them, kept for the next metric and the next system."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self._derived: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.examples)

    def derive(self, build: Callable[..., T], *arguments: Hashable) -> T:
        """Return `build(self, *arguments)`, computed once."""
        key = (build, arguments)
        if key not in self._derived:
            self._derived[key] = build(self, *arguments)
        return self._derived[key]


@dataclass(frozen=True, slots=True)
class Remark:
    """What a metric says of one output beside its score."""

    # Why it got its score or, if the example is not covered, why it got none.
    reason: str = ""
    errors: tuple[ErrorSpan, ...] = ()


@dataclass(frozen=True, eq=False)
class Statistics:
    """One system under one metric: a row for every example, and which of the rows count."""

    rows: NDArray[Any]
    covered: Mask
    # Further numeric arrays, for measures that cannot be computed from the sum of the rows.
    detail: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    # By row. The site stores them apart from the matrix, so a loaded matrix has none.
    remarks: Mapping[int, Remark] = field(default_factory=dict)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (self.rows, self.covered, *self.detail.values()))

    def padded(self, size: int) -> "Statistics":
        """For a set that has grown to `size` examples. The new ones are not covered."""
        more = size - len(self.rows)
        return replace(self, rows=np.pad(self.rows, ((0, more), (0, 0))), covered=np.pad(self.covered, (0, more)))

    @classmethod
    def complete(cls, rows: NDArray[Any]) -> "Statistics":
        return cls(rows, np.ones(len(rows), dtype=bool))


@dataclass(frozen=True)
class Measure:
    """One number that a metric reports. Formulas take float sums in the last axis, under any leading axes."""

    name: str
    label: str
    of_totals: Formula | None = None
    # The formula for one example, where that differs from the corpus formula (sentence BLEU is smoothed).
    of_row: Formula | None = None
    # Scores a slice when that cannot be done from the sum of its rows. Such a score has no interval.
    # If `of_totals` is set too, this is used only for the matrices that have `detail`.
    of_slice: Callable[[Statistics, Mask], float] | None = None
    higher_is_better: bool = True
    decimals: int = 2
    # Whether 0 and full marks mean wrong and right, as long as no other value occurs. BLEU's 100 is only a high score.
    may_be_right_or_wrong: bool = False

    @property
    def scores_sentences(self) -> bool:
        return bool(self.of_row or self.of_totals)

    def adds_up(self, statistics: Statistics) -> bool:
        """Whether this system's score is `of_totals` of its summed rows, and so can be resampled."""
        return self.of_totals is not None and not (self.of_slice and statistics.detail)

    def score(self, statistics: Statistics, mask: Mask | None = None) -> float | None:
        """The score of the covered examples in `mask`; `None` when there are none or it is undefined."""
        chosen = statistics.covered if mask is None else statistics.covered & mask
        if not chosen.any():
            return None
        if self.of_totals and self.adds_up(statistics):
            value = float(self.of_totals(statistics.rows.compress(chosen, axis=0).sum(axis=0, dtype=np.float64)))
        else:
            value = self.of_slice(statistics, chosen) if self.of_slice else np.nan
        return None if np.isnan(value) else value

    def sentence_scores(self, statistics: Statistics) -> Floats:
        """A score per example; NaN where the example is not covered or the measure has none."""
        formula = self.of_row or self.of_totals
        if formula is None:
            return np.full(len(statistics.rows), np.nan)
        return np.where(statistics.covered, formula(statistics.rows.astype(np.float64)), np.nan)


@dataclass(frozen=True, kw_only=True)
class Metric(ABC):
    """Subclasses are frozen dataclasses whose fields are the metric's options, checked in `__post_init__`."""

    name: ClassVar[str]
    label: ClassVar[str]
    summary: ClassVar[str] = ""
    citation: ClassVar[str] = ""
    kinds: ClassVar[tuple[str, ...]]
    # Each is a `Need`, or its value. A set offers only the metrics that it can feed.
    needs: ClassVar[tuple[str, ...]] = (Need.REFERENCES,)
    # True promises that an example is scored without a look at the others, which `rescore` relies on.
    # A metric that takes weights from the whole set (NIST, CIDEr) cannot promise that.
    scores_examples_alone: ClassVar[bool] = False
    # True for a metric that takes minutes and much memory, so that it waits in a queue of its own.
    neural: ClassVar[bool] = False
    # True for a metric that saves work by getting all systems at once, in `evaluate_together`.
    scores_systems_together: ClassVar[bool] = False
    # True for a metric that sends text to a service, which may charge for it. It runs only when somebody asks for it.
    sends_text: ClassVar[bool] = False
    # True for a metric that may fail on single examples. A run with too many of those is partial under it.
    may_leave_unscored: ClassVar[bool] = False
    # True for a metric that explains another, such as one kind of error. It is not used to rank systems.
    diagnostic: ClassVar[bool] = False
    # True promises that every example weighs in the headline, whatever the outputs. Precision cannot promise that:
    # for a system that answers one example, it is that example's precision.
    weighs_all_examples: ClassVar[bool] = False
    # True for a metric that does without numba while `scoring.execution.small_jobs.is_running()`.
    counts_small_jobs: ClassVar[bool] = False

    @property
    @abstractmethod
    def measures(self) -> tuple[Measure, ...]:
        """What the metric reports, the headline first."""

    @property
    def reads_references(self) -> bool:
        """If so, it does not score a run that is one of the set's references."""
        return Need.REFERENCES in self.needs

    def shown_measures(self, *, hides_gold: bool) -> tuple[Measure, ...]:
        """Without the gold, at most the headline: recall beside F1, or a diagnostic beside BLEU, gives precision."""
        if not hides_gold:
            return self.measures
        return self.measures[:1] if self.weighs_all_examples and not self.diagnostic else ()

    def check_trusted(self) -> None:  # noqa: B027
        """Refuse options that neither a set's files nor a site's users may choose, such as a file that can run code."""

    def for_set(self, gold: Gold) -> Self:
        """This metric with the options that a whole set settles, such as its language, so that all its parts agree."""
        return self

    @abstractmethod
    def statistics(self, gold: Gold, outputs: Sequence[Output], threads: int = 1) -> Statistics:
        """One row for each example of `gold`."""

    @abstractmethod
    def signature(self, gold: Gold) -> str:
        """Everything a reader needs to get the same number again."""

    def signature_of(self, gold: Gold, matrices: Iterable[Statistics]) -> str:
        """The signature of these results. A metric extends this if it has a rule that only some outputs call for."""
        return self.signature(gold)

    def warnings(self, gold: Gold) -> list[str]:
        """Reasons why these options would give misleading scores on this set."""
        return []

    def evaluate(self, gold: Gold, outputs: Sequence[Output | None], threads: int = 1) -> Statistics:
        """`statistics` for a system that may leave examples out."""
        if is_string_list(outputs):
            return self.statistics(gold, outputs, threads)
        present = np.array([output is not None for output in outputs], dtype=bool)
        result = self.statistics(gold, [output or Output() for output in outputs], threads)
        return replace(result, covered=result.covered & present)

    def evaluate_together(
        self, gold: Gold, systems: Mapping[str, Sequence[Output | None]], threads: int = 1
    ) -> dict[str, Statistics]:
        """`evaluate` for several systems. A metric that `scores_systems_together` does it in one go."""
        return {name: self.evaluate(gold, outputs, threads) for name, outputs in systems.items()}

    def rescore(
        self, stored: Statistics, positions: Sequence[int], gold: Gold, outputs: Sequence[Output | None]
    ) -> Statistics:
        """What a full `evaluate` would give now that some examples changed. `gold` and `outputs` hold only those."""
        if not self.scores_examples_alone:
            raise NotImplementedError(f"{self.name} must score the whole set again; see `scores_examples_alone`.")
        if not len(set(positions)) == len(positions) == len(gold) == len(outputs):
            raise ValueError("Give one example and one output for each of the distinct positions.")
        return self.splice(stored, np.asarray(positions, dtype=np.intp), self.evaluate(gold, outputs))

    def splice(self, stored: Statistics, positions: NDArray[np.intp], fresh: Statistics) -> Statistics:
        """A copy of `stored` with the rows of `fresh` at `positions`. A metric that keeps `detail` extends this."""
        rows, covered = stored.rows.astype(np.result_type(stored.rows, fresh.rows)), stored.covered.copy()
        rows[positions], covered[positions] = fresh.rows, fresh.covered
        replaced = set(positions.tolist()) if stored.remarks else set()
        remarks = {at: remark for at, remark in stored.remarks.items() if at not in replaced}
        remarks.update((int(positions[row]), remark) for row, remark in fresh.remarks.items())
        return Statistics(rows, covered, remarks=remarks)


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Element-wise division that gives 0 where the denominator is 0."""
    return np.divide(numerator, denominator, out=np.zeros(np.shape(numerator)), where=denominator != 0)


def mean_of_totals(totals: Floats) -> Floats:
    """The formula for rows of `(value, 1)`."""
    return ratio(totals[..., 0], totals[..., 1])
