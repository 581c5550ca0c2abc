"""One measure across all sets of a task."""

from dataclasses import replace
from functools import cached_property

from django.http import HttpResponse, QueryDict

from evalhub.accounts.models import Visitor
from evalhub.analysis.leaderboard import measure_cells
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.presentation.downloads import table_file
from evalhub.presentation.tables import Cell, Column, Table
from scoring.errors import InputError
from scoring.metric import Measure


class AcrossSets:
    """`metric` is by default the first of the first set. A set that is not scored with it gets an empty column."""

    def __init__(self, user: Visitor, task: Task, metric: str = "") -> None:
        self.task = task
        sets = sorted(task.sets.live(), key=lambda eval_set: eval_set.name.casefold())
        self.selections = [Selection(user, eval_set, QueryDict(), without_gold=True) for eval_set in sets]
        self.measures = {name: each for one in self.selections for name, each in one.results.measures.items()}
        if metric and metric not in self.measures:
            known = ", ".join(self.measures) or "no metric"
            raise InputError(f"No set of this task is scored with {metric!r}. It has: {known}.")
        self.measure: Measure | None = self.measures.get(metric or next(iter(self.measures), ""))
        self.pending = sum(selection.results.pending for selection in self.selections)

    @cached_property
    def columns(self) -> dict[EvalSet, dict[str, Cell]]:
        """By set and system, each cell leading to its examples."""
        return {selection.eval_set: self._cells(selection) for selection in self.selections}

    def _cells(self, selection: Selection) -> dict[str, Cell]:
        if not self.measure or self.measure.name not in selection.results.measures:
            return {}
        page = "leaderboard" if selection.hides_gold else "examples"
        cells = measure_cells(selection, selection.results.measures[self.measure.name])
        return {name: replace(cell, href=selection.url(page, systems=name)) for name, cell in cells.items()}

    @property
    def rows(self) -> list[tuple[str, list[Cell]]]:
        systems = sorted({system for cells in self.columns.values() for system in cells}, key=str.casefold)
        return [(system, [cells.get(system, Cell()) for cells in self.columns.values()]) for system in systems]

    def file(self, file_format: str) -> HttpResponse:
        columns = [Column(eval_set.slug, eval_set.name, has_interval=True) for eval_set in self.columns]
        notes = [f"{self.task.name}: {self.measure.label}"] if self.measure else []
        table = Table([Column("system", "System"), *columns], [[name, *cells] for name, cells in self.rows], notes)
        return table_file(f"{self.task.slug}-scores", file_format, table)
