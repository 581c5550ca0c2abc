"""One measure across all sets of a task."""

from dataclasses import replace
from functools import cached_property

from django.http import HttpResponse, QueryDict

from evalhub.accounts.models import Visitor
from evalhub.analysis import common
from evalhub.analysis.leaderboard import measure_cells
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.models import EvalSet, Task
from evalhub.presentation.downloads import table_file
from evalhub.presentation.tables import Cell, Column, Table
from scoring.errors import InputError
from scoring.metric import Measure


class AcrossSets:
    """`metric` is by default the first of the first set. A set that is not scored with it gets an empty column.

    `common=all` narrows each set to the examples that all of its systems cover, unless its gold is hidden.
    """

    def __init__(self, user: Visitor, task: Task, params: QueryDict) -> None:
        self.task, metric = task, params.get("metric", "")
        if (asked := params.get(common.PARAMETER, "")) not in ("", common.ALL):
            raise InputError(f"Across sets, `{common.PARAMETER}` can only be `{common.ALL}`, not {asked!r}.")
        self.is_common = bool(asked)
        sets = sorted(task.sets.live(), key=lambda eval_set: eval_set.name.casefold())
        self.selections = [self._select(user, eval_set) for eval_set in sets]
        self.measures = {name: each for one in self.selections for name, each in one.results.measures.items()}
        if metric and metric not in self.measures:
            known = ", ".join(self.measures) or "no metric"
            raise InputError(f"No set of this task is scored with {metric!r}. It has: {known}.")
        self.measure: Measure | None = self.measures.get(metric or next(iter(self.measures), ""))
        self.pending = sum(selection.results.pending for selection in self.selections)

    def _select(self, user: Visitor, eval_set: EvalSet) -> Selection:
        whole = Selection(user, eval_set, QueryDict(), without_gold=True)
        if self.is_common and common.offer(whole, whole.results):
            return Selection(user, eval_set, QueryDict(f"{common.PARAMETER}={common.ALL}"))
        return whole

    @property
    def offers_common(self) -> bool:
        return any(common.offer(selection, selection.results) for selection in self.selections)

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

    @cached_property
    def partial(self) -> set[str]:
        """The systems that are partial on some set."""
        return {system for selection in self.selections for system in selection.partial}

    @property
    def rows(self) -> list[tuple[str, list[Cell]]]:
        """By name, with the `partial` ones last."""
        scored = {system for cells in self.columns.values() for system in cells}
        systems = sorted(scored, key=lambda system: (system in self.partial, system.casefold()))
        return [(system, [cells.get(system, Cell()) for cells in self.columns.values()]) for system in systems]

    def file(self, file_format: str) -> HttpResponse:
        columns = [Column(eval_set.slug, eval_set.name, has_interval=True) for eval_set in self.columns]
        notes = [f"{self.task.name}: {self.measure.label}"] if self.measure else []
        notes += [
            f"{each.eval_set.name}: the {each.count} examples that all systems cover"
            for each in self.selections
            if each.narrowings
        ]
        table = Table([Column("system", "System"), *columns], [[name, *cells] for name, cells in self.rows], notes)
        return table_file(f"{self.task.slug}-scores", file_format, table)
