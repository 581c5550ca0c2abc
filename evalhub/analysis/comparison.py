"""Two systems on one slice: is the difference real, and on which examples does it arise?"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
from django.utils.functional import cached_property

from evalhub.analysis import reason_panel
from evalhub.analysis.averages import Average
from evalhub.analysis.examples import ExampleRow, OutputRow, load_rows
from evalhub.analysis.leaderboard import table_notes
from evalhub.analysis.right_and_wrong import RightAndWrong
from evalhub.analysis.selection import Selection
from evalhub.presentation.charts import Histogram
from evalhub.presentation.excerpts import excerpt, paired_excerpts
from evalhub.presentation.tables import Cell, Column, Table, mark_extremes
from scoring.data import CHOICES, Span
from scoring.formats.messages import TURNS
from scoring.metric import Floats, Mask, Measure
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.significance import Difference, advantages, compare
from scoring.text.alignment import telling_diff

_HISTOGRAM_BINS = 40


def difference_cells(measure: Measure, difference: Difference) -> list[Cell]:
    """The score of a, that of b, and a minus b."""
    scores = [Cell(value, decimals=measure.decimals) for value in (difference.a, difference.b)]
    delta = Cell(difference.delta, difference.low, difference.high, measure.decimals)
    return [*mark_extremes(scores, measure.higher_is_better), delta]


@dataclass(frozen=True)
class Outcome:
    """One measure's verdict. Wins and losses are a's."""

    measure: Measure
    difference: Difference
    advantages: Floats

    @property
    def wins(self) -> int:
        return int((self.advantages > 0).sum())

    @property
    def ties(self) -> int:
        return int((self.advantages == 0).sum())

    @property
    def losses(self) -> int:
        return int((self.advantages < 0).sum())

    @property
    def a_is_ahead(self) -> bool:
        return (self.difference.delta > 0) == self.measure.higher_is_better

    @property
    def scores(self) -> list[Cell]:
        return difference_cells(self.measure, self.difference)[:2]

    @property
    def delta(self) -> Cell:
        return difference_cells(self.measure, self.difference)[2]

    @property
    def p_value(self) -> Cell:
        return Cell(self.difference.p_value, decimals=3)


@dataclass(frozen=True)
class Diff:
    row: ExampleRow
    # How far it moves the difference in the corpus score, where examples are ranked by that.
    amount: str = ""

    @cached_property
    def reasons(self) -> object:
        return reason_panel.PANEL.load(self.row.outputs[0].selection, [self.row])

    @cached_property
    def shown(self) -> ExampleRow:
        """`row` with excerpts of very long texts."""
        row = self.row
        texts = paired_excerpts(*(output.prediction.text for output in row.outputs))
        sources = [(name, excerpt(text)) for name, text in row.sources]
        # The turns of a conversation are places in its whole text. An excerpt still has the speakers' names.
        facts = {name: fact for name, fact in row.example.facts.items() if name != TURNS or sources == row.sources}
        return replace(
            row,
            example=replace(row.example, facts=facts),
            sources=sources,
            references=[(name, excerpt(text)) for name, text in row.references],
            outputs=[_with_text(output, text) for output, text in zip(row.outputs, texts, strict=True)],
        )

    @property
    def is_shortened(self) -> bool:
        shown, whole = (
            (row.sources, row.references, [output.prediction.text for output in row.outputs])
            for row in (self.shown, self.row)
        )
        return shown != whole

    @cached_property
    def sides(self) -> list[tuple[OutputRow, OutputRow, list[Span]]]:
        """Each output, what is shown of it, and the words of that to mark. None are marked in multiple choice."""
        first, second = (output.prediction.text for output in self.shown.outputs)
        spans = ([], []) if CHOICES in self.row.example.facts else telling_diff(first, second)
        return list(zip(self.row.outputs, self.shown.outputs, spans, strict=True))

    @property
    def has_marks(self) -> bool:
        return any(spans for _, _, spans in self.sides)


def _with_text(output: OutputRow, text: str) -> OutputRow:
    prediction = copy(output.prediction)
    prediction.text = text
    return replace(output, prediction=prediction)


@dataclass(frozen=True)
class Comparison:
    selection: Selection
    a: str
    b: str

    @cached_property
    def measure(self) -> Measure:
        """By default the first that both have, since a reference has only scores from people or elsewhere."""
        results = self.selection.results
        shared = (each.name for each in results.headlines if all(results.score(name, each) for name in results.runs))
        return results.measure(self.selection.get("metric") or ("" if results.pending else next(shared, "")))

    @cached_property
    def average(self) -> Average:
        return Average(self.selection)

    @property
    def examples(self) -> int:
        """How many would be compared if both systems covered all."""
        return int(self.average.bootstrap.mask.sum())

    @cached_property
    def shared(self) -> Mask:
        """The examples on which both have a score under the compared measure."""
        systems, mask = self.selection.results.statistics(self.measure), self.average.bootstrap.mask
        return np.logical_and.reduce([mask, *(systems[name].covered for name in (self.a, self.b) if name in systems)])

    def scored_alone(self, system: str) -> int:
        """How many examples of the slice have a score for `system`, and none for the other."""
        covered = self.selection.results.statistics(self.measure)[system].covered
        return int((self.average.bootstrap.mask & covered & ~self.shared).sum())

    @property
    def shortage(self) -> str:
        return self.selection.resampling.shortage(self.average.bootstrap, self.shared)

    @property
    def caution(self) -> str:
        return self.average.caution(self.shared)

    @cached_property
    def plain(self) -> Outcome | None:
        """Beside a mean over tags: the outcome on all examples together."""
        return self._outcome(self.measure, self.selection.bootstrap) if self.average.tags else None

    @cached_property
    def outcome(self) -> Outcome | None:
        """`None` until both are scored, and where they share no example."""
        return self._outcome(self.measure, self.average.bootstrap)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        found = (self._outcome(measure, self.average.bootstrap) for measure in self.selection.results.measures.values())
        return [outcome for outcome in found if outcome]

    @cached_property
    def right_and_wrong(self) -> RightAndWrong | None:
        return RightAndWrong.of(self.selection, self.measure, self.a, self.b) if self.outcome else None

    def _outcome(self, measure: Measure, bootstrap: Bootstrap) -> Outcome | None:
        systems = self.selection.results.statistics(measure)
        if self.a not in systems or self.b not in systems:
            return None
        a, b = systems[self.a], systems[self.b]
        difference = compare(bootstrap, measure, a, b)
        return Outcome(measure, difference, advantages(measure, a, b, bootstrap.mask)) if difference else None

    def diffs(self, positions: Sequence[int]) -> list[Diff]:
        """Of examples that both systems have an output for."""
        return [Diff(row) for row in load_rows(self.selection, positions, outside=[self.measure])]

    def table(self) -> Table:
        columns = [Column("metric", "Metric"), Column(self.a, self.a), Column(self.b, self.b)]
        columns += [Column("delta", "Difference", has_interval=True), Column("p_value", "p")]
        columns += [Column(name, name.capitalize()) for name in ("wins", "ties", "losses")]
        rows: list[list[str | Cell]] = [
            [
                outcome.measure.label,
                *outcome.scores,
                outcome.delta,
                outcome.p_value,
                *(Cell(count, decimals=0) for count in (outcome.wins, outcome.ties, outcome.losses)),
            ]
            for outcome in self.outcomes
        ]
        notes = table_notes(self.selection, self.average, self.shared)
        if self.selection.partial:
            shared = self.selection.results.coverage.common(self.selection.mask).sum()
            notes.insert(1, f"Compared on the {shared} of them that both systems cover")
        return Table(columns, rows, notes, resampled_by=self.selection.resampling.csv_unit)

    def chart(self) -> Histogram | None:
        if self.outcome is None or not self.outcome.wins + self.outcome.losses:
            return None
        gaps = self.outcome.advantages
        reach = float(np.nanmax(np.abs(gaps)))
        edges = np.linspace(-reach, reach, _HISTOGRAM_BINS + 1)
        sides = {f"{self.a} is better": gaps[gaps > 0], f"{self.b} is better": gaps[gaps < 0]}
        return Histogram(
            f"Sentence {self.measure.label} gaps",
            f"Lead of {self.a} in sentence {self.measure.label} (ties left out)",
            edges.tolist(),
            {name: np.histogram(side, edges)[0].tolist() for name, side in sides.items()},
        )
