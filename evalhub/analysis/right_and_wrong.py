"""Right-or-wrong scores on a set's pages: the filters `right` and `wrong`, and the table whose cells they open."""

from dataclasses import dataclass
from functools import partial
from urllib.parse import unquote

from evalhub.analysis.results import Results
from evalhub.analysis.selection import Filter, Selection
from evalhub.analysis.text_filters import escaped, joined
from evalhub.benchmarks.caching import cached
from scoring.errors import InputError
from scoring.metric import Mask, Measure
from scoring.stats.right_or_wrong import TwoByTwo, full_marks, is_right_or_wrong, two_by_two, verdicts

RIGHT, WRONG = SIDES = ("right", "wrong")
_MOST_PARTS = 50


def says_right_or_wrong(results: Results, measure: Measure) -> bool:
    """Whether it does for all the chosen systems, on the whole set."""

    def compute() -> bool:
        found = (results.sentence_scores(system, measure) for system in results.runs)
        return is_right_or_wrong(measure, [scores for scores in found if scores is not None])

    return measure.may_be_right_or_wrong and cached(("right or wrong", results.stamp, measure.name), compute)


@dataclass(frozen=True)
class TableCell:
    count: int
    href: str
    # The system that alone is right here, if one is.
    only: str = ""


@dataclass(frozen=True)
class RightAndWrong:
    """The two-by-two table of a slice, with a in its rows and b in its columns."""

    selection: Selection
    measure: Measure
    a: str
    b: str
    counts: TwoByTwo

    @classmethod
    def of(cls, selection: Selection, measure: Measure, a: str, b: str) -> "RightAndWrong | None":
        """`None` unless both have scores, and those say only right or wrong."""
        of_a, of_b = (selection.results.sentence_scores(system, measure) for system in (a, b))
        counts = None if of_a is None or of_b is None else two_by_two(measure, of_a, of_b, selection.mask)
        return cls(selection, measure, a, b, counts) if counts else None

    @property
    def rows(self) -> list[list[TableCell]]:
        counts = self.counts
        return [
            [self._cell(counts.both_right, RIGHT, RIGHT), self._cell(counts.only_a_right, RIGHT, WRONG, self.a)],
            [self._cell(counts.only_b_right, WRONG, RIGHT, self.b), self._cell(counts.both_wrong, WRONG, WRONG)],
        ]

    def only_right(self, system: str) -> dict[str, list[str]]:
        """The parameters that narrow the slice to where only `system` is right."""
        return self._parameters(*((RIGHT, WRONG) if system == self.a else (WRONG, RIGHT)))

    def _cell(self, count: int, of_a: str, of_b: str, only: str = "") -> TableCell:
        return TableCell(count, self.selection.url("examples", **self._parameters(of_a, of_b)), only)

    def _parameters(self, of_a: str, of_b: str) -> dict[str, list[str]]:
        found = {side: self.selection.getlist(side) for side in SIDES}
        for side, system in ((of_a, self.a), (of_b, self.b)):
            found[side].append(joined(self.measure.name, escaped(system)))
        return {"systems": [self.a, self.b], **found}


def _measure_and_system(selection: Selection, value: str) -> tuple[str, str]:
    """Our links escape the colons in names. One typed by hand need not: the longest end that names a system is it."""
    parts = [unquote(part) for part in value.split(":")]
    if len(parts) < 2 or len(parts) > _MOST_PARTS or not parts[0]:
        raise InputError(f"The filter {value!r} should name a score and a system, like 'exact_match:GPT-4'.")
    splits = [(":".join(parts[:at]), ":".join(parts[at:])) for at in range(1, len(parts))]
    return next((split for split in splits if selection.runs.has(split[1])), splits[-1])


def _mask(side: str, selection: Selection, value: str) -> Mask:
    name, system = _measure_and_system(selection, value)
    results = Results(selection.eval_set, {system: selection.runs.get(system)})
    measure = results.measure(name)
    if (scores := results.sentence_scores(system, measure)) is None:
        raise InputError(f"{system} has no {measure.label} scores yet.")
    if not measure.may_be_right_or_wrong or full_marks([scores]) is None:
        raise InputError(f"{measure.label} says more than right or wrong. Filter by a range of it with `score`.")
    return verdicts(measure, scores)[SIDES.index(side)]


def _describe(side: str, value: str) -> str:
    name, _, system = value.partition(":")
    return f"{side.capitalize()}: {value}" if ":" in system else f"{unquote(system)} is {side} by {unquote(name)}"


FILTERS = [
    Filter(
        side,
        partial(_mask, side),
        partial(_describe, side),
        f"`METRIC:SYSTEM`: only examples that the system has {side}, by a score that is always 0 or full marks.",
    )
    for side in SIDES
]
