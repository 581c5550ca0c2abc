"""The notes of runs as columns of a table, and as axes of a chart."""

import json
from collections.abc import Collection, Sequence
from decimal import Decimal

from evalhub.benchmarks.models import Run
from evalhub.presentation.tables import Cell, Column
from scoring.formats.run_notes import Note, is_number
from scoring.natural_order import natural_key

STEP = "step"
_ON_A_PAGE = 4


def note_text(note: Note | None) -> str:
    if isinstance(note, float):
        return f"{note:.0f}" if note.is_integer() and abs(note) < 1e15 else f"{note:.6g}"
    return json.dumps(note) if isinstance(note, int) else note or ""


class NoteColumns:
    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        names = {name for run in runs for name in run.notes}
        self.names = sorted(names, key=lambda name: (name != STEP, natural_key(name)))
        numeric = {name for run in runs for name, note in run.notes.items() if is_number(note)}
        self.numeric = [name for name in self.names if name in numeric]
        counters = [name for word in (STEP, "epoch") for name in self.numeric if _ends_in(name, word)]
        # The note that says how far training had got, if there is one.
        self.progress = next(iter(counters), "")

    def featured(self, axis: str) -> list[str]:
        """Those that fit on a page: the axis, and first of all the ones that tell runs apart."""
        noted = [run.notes for run in self._runs if run.notes]

        def is_constant(name: str) -> bool:
            return all(notes.get(name) == noted[0].get(name) for notes in noted)

        return sorted(self.names, key=lambda name: (name != axis, is_constant(name)))[:_ON_A_PAGE]

    def columns(self, taken: Collection[str]) -> list[Column]:
        """A note that is named like another column gets `note_` before its name."""
        columns, used = [], {*taken, *self.names}
        for name in self.names:
            own = name
            while name in taken and own in used:
                own = f"note_{own}"
            used.add(own)
            columns.append(Column(own, name))
        return columns

    def cells(self, run: Run) -> list[str | Cell]:
        return [self._cell(name, run.notes.get(name)) for name in self.names]

    def _cell(self, name: str, note: Note | None) -> str | Cell:
        if isinstance(note, str | bool):
            return note_text(note)
        if note is None:
            return Cell() if name in self.numeric else ""
        return Cell(note, decimals=max(0, -int(Decimal(note_text(note)).as_tuple().exponent)))


def _ends_in(name: str, word: str) -> bool:
    return name.casefold().removesuffix("s").endswith(word)


def number_of(run: Run, name: str) -> float | None:
    return note if is_number(note := run.notes.get(name)) else None
