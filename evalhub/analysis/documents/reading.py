"""One document: its scores, its place in the list, and its examples as passages of running text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from django.utils.functional import cached_property

from evalhub.analysis.documents.listing import DocumentList, DocumentRow
from evalhub.analysis.documents.scores import with_extremes
from evalhub.analysis.examples import ExampleRow, OutputRow, load_rows
from evalhub.analysis.selection import Selection
from evalhub.presentation.tables import Cell
from scoring.errors import InputError
from scoring.metric import Measure

# Texts of different lengths drift apart, so all columns begin a new passage after about this much.
_PASSAGE_CHARACTERS = 500


class Document:
    """It is always shown whole. Its scores are those of its examples in the slice, as in the list."""

    def __init__(self, listing: DocumentList, name: str) -> None:
        if not name:
            raise InputError("Name a document in `name`.")
        self.listing = listing
        self.number = listing.documents.number_of(name)
        self._members = listing.documents.of_example == self.number
        self.positions = np.flatnonzero(self._members)
        self.place = listing.place_of(self.number)
        asked, systems = listing.selection, listing.choice.systems
        # Outputs and labels are loaded only for the systems that are shown.
        is_same = list(asked.results.runs) == systems
        self.selection = asked if is_same else Selection(asked.user, asked.eval_set, asked.params, systems)

    @cached_property
    def row(self) -> DocumentRow:
        return self.listing.rows([self.number])[0]

    @property
    def previous(self) -> str:
        return "" if self.place is None else self.listing.name_at(self.place - 1)

    @property
    def next(self) -> str:
        return "" if self.place is None else self.listing.name_at(self.place + 1)

    def scores(self, measures: Iterable[Measure]) -> dict[Measure, dict[str, Cell]]:
        """By measure and system. A measure that no system has on this document is left out."""
        found = {each: self._cells(each) for each in measures if not self.selection.results.is_whole(each)}
        return {measure: with_extremes(cells, measure) for measure, cells in found.items() if cells}

    def _cells(self, measure: Measure) -> dict[str, Cell]:
        mask, cells = self._members & self.selection.mask, {}
        for system, statistics in self.selection.results.statistics(measure).items():
            if (value := measure.score(statistics, mask)) is not None:
                covered = int((statistics.covered & mask).sum())
                fewer = covered if covered < self.row.examples else None
                cells[system] = Cell(value, decimals=measure.decimals, covered=fewer)
        return cells

    def examples(self, places: Iterable[int], outside: Sequence[Measure] | None = None) -> list[ExampleRow]:
        """`places` count within the document."""
        return load_rows(self.selection, self.positions[list(places)], outside)


@dataclass(frozen=True)
class Segment:
    """One example in one column."""

    row: ExampleRow
    in_slice: bool
    # `None` where the column has nothing for this example.
    text: str | None
    output: OutputRow | None = None


@dataclass(frozen=True)
class Column:
    # `source`, `reference`, `output` or `media`.
    role: str
    name: str
    lang: str = ""
    segments: Sequence[Segment] = ()

    def segment(self, row: ExampleRow, in_slice: bool) -> Segment:
        if self.role == "output":
            output = next((each for each in row.outputs if each.system == self.name), None)
            return Segment(row, in_slice, output.prediction.text if output else None, output)
        texts = {"source": row.sources, "reference": row.references}.get(self.role, [])
        return Segment(row, in_slice, dict(texts).get(self.name))


@dataclass(frozen=True)
class Passage:
    # How many examples of other documents stand between it and the passage before.
    skipped: int
    columns: list[Column]


@dataclass
class _Stretch:
    skipped: int
    rows: list[ExampleRow] = field(default_factory=list)
    characters: int = 0


def columns_of(selection: Selection, *, references: bool) -> list[Column]:
    eval_set = selection.eval_set
    return [
        *([Column("media", "")] if eval_set.media_names else []),
        *(Column("source", name, eval_set.source_lang) for name in eval_set.source_names),
        *(Column("reference", name, eval_set.lang) for name in eval_set.reference_names if references),
        *(Column("output", name, eval_set.lang) for name in selection.results.runs),
    ]


def passages(
    selection: Selection, rows: Sequence[ExampleRow], columns: Sequence[Column], *, running: bool
) -> list[Passage]:
    """Unless the text is `running`, each example is a passage."""
    stretches: list[_Stretch] = []
    for row in rows:
        skipped = row.position - stretches[-1].rows[-1].position - 1 if stretches else 0
        length = max((len(column.segment(row, True).text or "") for column in columns), default=0)
        if not (running and stretches) or skipped or stretches[-1].characters + length > _PASSAGE_CHARACTERS:
            stretches.append(_Stretch(skipped))
        stretches[-1].rows.append(row)
        stretches[-1].characters += length

    def filled(column: Column, own: list[ExampleRow]) -> Column:
        return replace(column, segments=[column.segment(row, bool(selection.mask[row.position])) for row in own])

    return [Passage(each.skipped, [filled(column, each.rows) for column in columns]) for each in stretches]
