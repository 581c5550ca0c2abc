"""The documents of a slice in the order that `sort` asks for, with their scores."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.http import StreamingHttpResponse
from django.utils.functional import cached_property
from numpy.typing import NDArray

from evalhub.analysis.documents.choice import BY_SCORE, Choice
from evalhub.analysis.documents.index import load_documents
from evalhub.analysis.documents.scores import DocumentScores, gaps, system_scores, with_extremes
from evalhub.analysis.ordering import alphabetical_ranks
from evalhub.benchmarks.caching import cached
from evalhub.presentation.exports import Format, by_name, choose
from evalhub.presentation.tables import Cell, csv_lines
from scoring.errors import InputError
from scoring.execution.chunks import chunked
from scoring.metric import Measure

SORTS = ("index", "name", "size", "gap", f"{BY_SCORE}SYSTEM")
_OPENING_CHARACTERS = 160


@dataclass(frozen=True)
class DocumentRow:
    name: str
    tags: list[str]
    size: int
    # How many of its examples are in the slice.
    examples: int
    opening: str
    measure: Measure
    cells: dict[str, Cell]
    gap: Cell

    @property
    def marked_cells(self) -> list[Cell]:
        return list(with_extremes(self.cells, self.measure).values())

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "tags": self.tags,
            "size": self.size,
            "examples": self.examples,
            "opening": self.opening,
            "scores": {name: self._json(cell) for name, cell in self.cells.items() if cell.value is not None},
            "gap": None if self.gap.value is None else self._json(self.gap),
        }

    def _json(self, cell: Cell) -> dict[str, float | None]:
        return {"score": cell.value, "covered": cell.covered or self.examples}


class DocumentList:
    def __init__(self, choice: Choice) -> None:
        self.choice = choice
        self.selection = choice.selection
        self.documents = load_documents(self.selection.eval_set)
        self.counts = self.documents.counts(self.selection.mask)
        self.sort = self.selection.get("sort") or "index"
        values = self._sort_values(self.sort.removeprefix("-"))
        numbers = np.flatnonzero(self.counts)
        # Equal values keep the set's order, and documents without a value come last, in either direction.
        keys = -values[numbers] if self.sort.startswith("-") else values[numbers]
        self.order = numbers[np.argsort(keys, kind="stable")]

    def __len__(self) -> int:
        return len(self.order)

    def _sort_values(self, key: str) -> NDArray[Any]:
        if key == "index":
            return self.documents.starts
        if key == "size":
            return self.counts
        if key == "name":
            stamp = self.selection.eval_set.stamp
            return cached(("document name ranks", stamp), lambda: alphabetical_ranks(self.documents.names))
        if key == "gap":
            return self._gaps.values
        if self.choice.sorted_system:
            return system_scores(self.selection, self.choice.measure, self.choice.sorted_system).values
        raise InputError(f"Documents cannot be sorted by {key!r}. Choose from: {', '.join(SORTS)}.")

    @cached_property
    def _gaps(self) -> DocumentScores:
        pair = self.choice.pair
        return gaps(self.selection, self.choice.measure, *pair) if pair else DocumentScores.none(self.documents)

    @cached_property
    def _columns(self) -> dict[str, DocumentScores]:
        return {name: system_scores(self.selection, self.choice.measure, name) for name in self.choice.systems}

    @property
    def loose_examples(self) -> int:
        """How many examples of the slice are in no document."""
        return self.selection.count - int(self.counts.sum())

    def place_of(self, number: int) -> int | None:
        """Where a document stands in the list, if the slice holds any of it."""
        return next(iter(np.flatnonzero(self.order == number).tolist()), None)

    def name_at(self, place: int) -> str:
        """Empty beyond either end of the list."""
        return self.documents.names[self.order[place]] if 0 <= place < len(self) else ""

    def page(self, places: Iterable[int]) -> list[DocumentRow]:
        return self.rows(self.order[list(places)].tolist())

    def rows(self, numbers: list[int]) -> list[DocumentRow]:
        documents, measure = self.documents, self.choice.measure
        tags, openings = documents.tags.names_at(numbers), self._openings(numbers)
        rows = []
        for number, opening in zip(numbers, openings, strict=True):
            name, size, count = documents.names[number], int(documents.sizes[number]), int(self.counts[number])
            cells = {system: column.cell(number, measure, count) for system, column in self._columns.items()}
            gap = self._gaps.cell(number, measure, count)
            rows.append(DocumentRow(name, tags[number], size, count, opening, measure, cells, gap))
        return rows

    def _openings(self, numbers: list[int]) -> list[str]:
        """The start of each document's first source or, without one, of its first reference."""
        starts = self.documents.starts[numbers].tolist()
        stored = self.selection.eval_set.examples.filter(position__in=starts)
        texts = {
            position: next(filter(None, [*sources, *references]), "")
            for position, sources, references in stored.values_list("position", "sources", "references")
        }
        return [_shortened(texts[start]) for start in starts]


def _shortened(text: str) -> str:
    return text if len(text) <= _OPENING_CHARACTERS else f"{text[:_OPENING_CHARACTERS]}…"


def _csv_rows(listing: DocumentList) -> Iterator[Sequence[object]]:
    choice = listing.choice
    columns = [*choice.systems, *([f"lead of {choice.pair[0]} over {choice.pair[1]}"] if choice.pair else [])]
    scored = [heading for name in columns for heading in (name, f"{name} covered")]
    yield ["document", "tags", "examples", "opening", "metric", *scored]
    metric = choice.measure.name if choice.has_scores else ""
    for places in chunked(range(len(listing))):
        for row in listing.page(places):
            values: list[object] = [row.name, "; ".join(row.tags), row.examples, row.opening, metric]
            for cell in [*row.cells.values(), row.gap][: len(columns)]:
                values += [cell.value, 0 if cell.value is None else cell.covered or row.examples]
            yield values


FORMATS = by_name(Format[DocumentList]("csv", "CSV", "csv", lambda listing: csv_lines(_csv_rows(listing))))


def export(listing: DocumentList, file_format: str) -> StreamingHttpResponse:
    return choose(FORMATS, file_format).stream(listing, f"{listing.selection.eval_set.slug}-documents")
