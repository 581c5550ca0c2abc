"""How systems have changed: the scores of every version, on the selected slice."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from evalhub.accounts.models import Visitor
from evalhub.analysis import common
from evalhub.analysis.leaderboard import table_notes
from evalhub.analysis.results import Results
from evalhub.analysis.selection import Selection
from evalhub.benchmarks import access
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, Run, Score
from evalhub.presentation.history import HistoryChart
from evalhub.presentation.scores import axis_title, score_cells
from evalhub.presentation.tables import Cell, Column, Table, mark_extremes, split_rows
from evalhub.scores.matrices import load_statistics
from scoring.metric import Measure
from scoring.stats.units import EXAMPLE


@dataclass(frozen=True)
class Version:
    """`name` is `SYSTEM@VERSION`, which goes on meaning this run when a newer one comes."""

    name: str
    run: Run
    # By measure. Best and worst are marked among the versions of its system.
    cells: dict[str, Cell]
    states: dict[str, str]
    # The version before it. One that is partial is passed over, unless there is no other.
    previous: "Version | None"
    # The change in the focus measure since `previous`. Empty if either is partial.
    change: str
    is_partial: bool
    is_newest: bool


class History:
    """Every version of the chosen systems. The chart and the changes follow `focus`."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._name_of = selection.runs.name_of
        chosen = {run.system_id for run in selection.results.runs.values()}
        every = [*selection.runs.earlier.values(), *selection.runs.newest.values()]
        runs = sorted((run for run in every if run.system_id in chosen), key=lambda run: run.version or 0)
        self.results = Results(selection.eval_set, {self._name_of(run): run for run in runs})
        self.focus = self.results.measure(selection.get("metric"))
        self.measures = self.results.featured(self.focus) or [self.focus]
        self._partial = self.results.partial(self.focus, selection.mask)
        self._partial_by = {each.name: self.results.partial(each, selection.mask) for each in self.measures}
        self.offer = common.offer(selection, self.results)
        # Oldest first.
        self.systems = {
            name: self._versions([run for run in runs if run.system_id == newest.system_id])
            for name, newest in selection.runs.newest.items()
            if newest.system_id in chosen
        }

    def _versions(self, runs: list[Run]) -> list[Version]:
        columns = {
            measure.name: mark_extremes([self._cell(run, measure) for run in runs], measure.higher_is_better)
            for measure in self.measures
        }
        versions: list[Version] = []
        for at, run in enumerate(runs):
            cells = {name: column[at] for name, column in columns.items()}
            states = {measure.name: self.results.state(self._name_of(run), measure) for measure in self.measures}
            previous = min(reversed(versions), key=lambda each: each.is_partial, default=None)
            change = _change(cells[self.focus.name], previous.cells[self.focus.name]) if previous else ""
            name = self._name_of(run)
            versions.append(Version(name, run, cells, states, previous, change, name in self._partial, run == runs[-1]))
        return versions

    def _cell(self, run: Run, measure: Measure) -> Cell:
        return replace(self._estimate(run, measure), partial=self._name_of(run) in self._partial_by[measure.name])

    def _estimate(self, run: Run, measure: Measure) -> Cell:
        score, selection = self.results.score(self._name_of(run), measure), self._selection
        if score is None:
            return Cell()
        # A run may have hundreds of versions, and these need none of their matrices. A stored interval is by example.
        is_stored = measure.name not in self.results.outside and measure in self.results.headlines
        is_stored &= score.low is not None and selection.resampling.unit == EXAMPLE
        if is_stored and selection.count == selection.eval_set.size == score.covered:
            return Cell(score.value, score.low, score.high, measure.decimals)
        resampled = selection.eval_set.stamp, selection.resampling.unit
        key: Hashable = ("version", score.stamp, measure.name, selection.mask_digest, *resampled)
        return cached(key, lambda: self._sliced(score, measure))

    def _sliced(self, score: Score, measure: Measure) -> Cell:
        return score_cells(self._selection.bootstrap, measure, {"": load_statistics(score)}).get("", Cell())

    @property
    def versions(self) -> list[Version]:
        return [version for versions in self.systems.values() for version in versions]

    @property
    def whole_versions(self) -> list[list[Version]]:
        """For each system that has any."""
        groups = ([each for each in versions if not each.is_partial] for versions in self.systems.values())
        return [group for group in groups if group]

    @property
    def partial_versions(self) -> list[Version]:
        """By system, and newest first."""
        return [each for versions in self.systems.values() for each in reversed(versions) if each.is_partial]

    @property
    def latest_change(self) -> Version | None:
        """The most recent version that has an earlier one."""
        return max((each for each in self.versions if each.previous), key=lambda each: each.run.pk, default=None)

    @property
    def has_scores(self) -> bool:
        return any(version.cells[self.focus.name].value is not None for version in self.versions)

    def chart(self) -> HistoryChart:
        lines = {
            system: {
                each.run.version or 0: replace(
                    each.cells[self.focus.name], href=self._selection.url("examples", systems=each.name)
                )
                for each in versions
            }
            for system, versions in self.systems.items()
        }
        return HistoryChart(f"{self.focus.label} over versions", axis_title(self.focus), lines)

    def table(self) -> Table:
        columns = [Column("system", "System"), Column("version", "Version"), Column("created_at", "Stored")]
        columns += [Column(measure.name, measure.label, has_interval=True) for measure in self.measures]
        rows = ((each.is_partial, _row(each)) for each in self.versions)
        table = split_rows(columns, rows, table_notes(self._selection))
        references = {self.results.runs[name].system.name for name in self.results.references}
        return replace(table, resampled_by=self._selection.resampling.csv_unit, references=references)


def _row(version: Version) -> list[str | Cell]:
    run = version.run
    return [run.system.name, str(run.version), run.created_at.isoformat(timespec="seconds"), *version.cells.values()]


def _change(now: Cell, before: Cell) -> str:
    if now.value is None or before.value is None or now.partial or before.partial:
        return ""
    return f"{now.value - before.value:+z.{now.decimals}f}"


def has_versions(eval_set: EvalSet, user: Visitor) -> bool:
    return eval_set.runs.live().filter(access.seen_systems(user), version__gt=1).exists() or eval_set.folders.exists()
