"""The dashboard of one set, and that of all sets of a task. Pages and REST share them."""

from dataclasses import dataclass, replace

from django.http import HttpResponse, QueryDict
from django.utils.functional import cached_property

from evalhub.accounts.models import Visitor
from evalhub.analysis.leaderboard import table_notes
from evalhub.analysis.selection import Selection
from evalhub.benchmarks import access
from evalhub.benchmarks.models import Task
from evalhub.kinds.oie.access import require_open_ie
from evalhub.kinds.oie.dashboard import scores
from evalhub.kinds.oie.dashboard.error_report import ErrorReport
from evalhub.kinds.oie.dashboard.grids import Grid
from evalhub.presentation.bars import BarChart
from evalhub.presentation.charts import Chart
from evalhub.presentation.downloads import table_file
from evalhub.presentation.radar import RadarChart
from evalhub.presentation.tables import Cell, Column, Table
from scoring.errors import InputError
from scoring.natural_order import sorted_by_name


class Dashboard:
    def __init__(self, selection: Selection) -> None:
        require_open_ie(selection.eval_set.task)
        self.selection = selection
        self.measure = scores.checked_measure(selection.get("measure"))
        self.errors = ErrorReport(selection)

    @cached_property
    def grids(self) -> dict[str, Grid]:
        selection = self.selection
        grids = [
            scores.strategy_grid(selection, self.measure),
            self.errors.count_grid(),
            self.errors.impact_grid(beta=2 if self.measure == "f2" else 1),
            *(scores.metric_grid(selection, metric) for metric in selection.results.metrics.values()),
        ]
        return {grid.name: grid for grid in grids}

    @property
    def has_scores(self) -> bool:
        return bool(self.selection.results.signatures)

    @property
    def strategy_chart(self) -> Chart:
        label = scores.MEASURES[self.measure]
        return self.grids["strategies"].chart(f"{label} with 95% intervals", label)

    @property
    def error_charts(self) -> list[Chart]:
        grid, source = self.grids["errors"], self.errors.source.capitalize()
        places = [column.label for column in grid.columns]
        return [
            RadarChart(f"{source} errors: profile", places, grid.series()),
            BarChart(f"{source} errors: counts", "Tuples", places, grid.series()),
        ]

    @property
    def curves(self) -> list[tuple[Grid, Chart]]:
        metrics = scores.curve_metrics(self.selection)
        return [(self.grids[metric.name], scores.curve_chart(self.selection, metric)) for metric in metrics]

    def file(self, file_format: str) -> HttpResponse:
        name, eval_set = self.selection.get("table") or "strategies", self.selection.eval_set
        if name not in self.grids:
            raise InputError(f"There is no table named {name!r}. Choose from: {', '.join(self.grids)}.")
        table = self.grids[name].table(table_notes(self.selection))
        table = replace(table, resampled_by=self.selection.resampling.csv_unit)
        source = f"{self.errors.source}-" if name in ("errors", "impact") else ""
        return table_file(f"{eval_set.slug}-{source}{name}", file_format, table)


@dataclass(frozen=True)
class SetScores:
    selection: Selection
    grid: Grid


class TaskDashboard:
    def __init__(self, user: Visitor, task: Task, measure: str) -> None:
        require_open_ie(task)
        self.task = task
        self.measure = scores.checked_measure(measure)
        sets = [each for each in sorted_by_name(task.sets.live().defer("report")) if not access.hides_gold(user, each)]
        self.selections = [Selection(user, eval_set, QueryDict()) for eval_set in sets]
        self.sets = [SetScores(each, scores.strategy_grid(each, self.measure)) for each in self.selections]
        self.columns = list(dict.fromkeys(column for each in self.sets for column in each.grid.columns))
        self.pending = sum(each.results.pending for each in self.selections)

    @property
    def charts(self) -> list[Chart]:
        """One for each metric, with the sets that have it."""
        systems = list(dict.fromkeys(system for each in self.sets for system in each.grid.systems))
        label, charts = scores.MEASURES[self.measure], []
        for column in self.columns:
            having = [each for each in self.sets if each.grid.cells.get(column.name)]
            sets = [Column(each.selection.eval_set.slug, each.selection.eval_set.name) for each in having]
            cells = {each.selection.eval_set.slug: each.grid.cells[column.name] for each in having}
            if having:
                charts.append(Grid("", "", systems, sets, cells).chart(f"{column.label} {label} by set", label))
        return list(charts)

    def file(self, file_format: str) -> HttpResponse:
        rows: list[list[str | Cell]] = [
            [each.selection.eval_set.name, system, *(cells.get(column.name, Cell()) for column in self.columns)]
            for each in self.sets
            for system, cells in each.grid.rows
        ]
        notes = [f"{self.task.name}: {scores.MEASURES[self.measure]} by strategy"]
        notes += [note for each in self.sets for note in table_notes(each.selection)]
        table = Table([Column("set", "Set"), Column("system", "System"), *self.columns], rows, notes)
        return table_file(f"{self.task.slug}-strategies", file_format, table)
