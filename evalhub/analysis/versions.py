"""How systems have changed: the scores of every version, on the selected slice."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace

from django.db.models import Q
from django.utils.functional import cached_property

from evalhub.accounts.models import Visitor
from evalhub.analysis import common
from evalhub.analysis.checkpoints import curves_of
from evalhub.analysis.leaderboard import table_notes
from evalhub.analysis.note_columns import NoteColumns, note_text, number_of
from evalhub.analysis.results import Results
from evalhub.analysis.selection import Selection
from evalhub.benchmarks import access
from evalhub.benchmarks.caching import cached
from evalhub.benchmarks.models import EvalSet, Run, Score
from evalhub.presentation.history import HistoryChart, Point
from evalhub.presentation.legends import SHOWN_AT_FIRST
from evalhub.presentation.scores import axis_title, score_cells
from evalhub.presentation.tables import Cell, Column, Table, mark_extremes, split_rows
from evalhub.scores.matrices import load_together
from scoring.metric import Measure, Statistics
from scoring.stats.units import EXAMPLE

VERSION = "version"
_MOST_LEVELS = 5


@dataclass(frozen=True)
class Version:
    """`name` is `SYSTEM@VERSION`, which goes on meaning this run when a newer one comes."""

    name: str
    run: Run
    # By measure. Best and worst are marked among the versions of its curve.
    cells: dict[str, Cell]
    states: dict[str, str]
    # The version before it. One that is partial or was sent no such score is passed over, unless there is no other.
    previous: "Version | None"
    # The change in the focus measure since `previous`. Empty if either is partial.
    change: str
    is_partial: bool
    is_newest: bool
    # The text of each note that has a column, with whether that is numeric; and the other notes by their names.
    notes: list[tuple[str, bool]]
    further_notes: list[tuple[str, str]]


@dataclass(frozen=True)
class Curve:
    name: str
    versions: list[Version]


def every_version(selection: Selection) -> Results:
    """Of the chosen systems, oldest first."""
    chosen = {run.system_id for run in selection.results.runs.values()}
    every = [*selection.runs.earlier.values(), *selection.runs.newest.values()]
    runs = sorted((run for run in every if run.system_id in chosen), key=lambda run: run.version or 0)
    return Results(selection.eval_set, {selection.runs.name_of(run): run for run in runs})


class History:
    """Every version of the chosen systems. The chart and the changes follow `focus`."""

    def __init__(self, selection: Selection, results: Results | None = None) -> None:
        self._selection = selection
        self._name_of = selection.runs.name_of
        self.results = results or every_version(selection)
        runs = list(self.results.runs.values())
        self.focus = self.results.measure(selection.get("metric"))
        self.measures = self.results.featured(self.focus) or [self.focus]
        self._partial = self.results.partial(self.focus, selection.mask)
        self._partial_by = {each.name: self.results.partial(each, selection.mask) for each in self.measures}
        self.offer = common.offer(selection, self.results)
        self._matrices: dict[Measure, dict[str, Statistics]] = {}
        self._notes = NoteColumns(runs)
        self.axis = self._choose_axis(selection.get("x"))
        self.note_names = self._notes.featured(self.axis)
        by_system: dict[str, list[Run]] = {name: [] for name in selection.runs.newest}
        for run in runs:
            by_system[run.system.name].append(run)
        self.curves = [Curve(name, self._versions(own)) for name, own in self._joined(by_system)]
        version_of = {each.run: each for curve in self.curves for each in curve.versions}
        # Oldest first.
        self.systems = {name: [version_of[run] for run in own] for name, own in by_system.items() if own}

    @property
    def axes(self) -> list[str]:
        """What the chart can run along, if there is a choice."""
        return list(dict.fromkeys([*self._notes.numeric, VERSION])) if self._notes.numeric else []

    def _choose_axis(self, asked: str) -> str:
        """A numeric note, or empty for the version. A note that the chosen systems lack gives the default."""
        numeric = self._notes.numeric
        if asked in numeric or asked == VERSION:
            return asked if asked in numeric else ""
        has_second_version = any(run.version != 1 for run in self.results.runs.values())
        return self._notes.progress or next(iter([] if has_second_version else numeric), "")

    def _place(self, run: Run) -> float | None:
        return number_of(run, self.axis) if self.axis else run.version

    def _joined(self, by_system: dict[str, list[Run]]) -> list[tuple[str, list[Run]]]:
        """The runs of each curve, in order. It is a system's versions, or systems that are one checkpoint each."""
        # Checkpoints keep the order of training on an axis such as the loss.
        note = self._notes.progress or self.axis
        places = {
            name: {at for run in own if (at := number_of(run, note)) is not None} for name, own in by_system.items()
        }
        single = {name: min(own) for name, own in places.items() if len(own) == 1}
        families = curves_of(single, in_training=bool(self._notes.progress)) if self.axis else {}
        curves = [
            (family, [run for name in sorted(names, key=single.__getitem__) for run in by_system[name]])
            for names, family in families.items()
        ]
        joined = {name for names in families for name in names}
        return curves + [(name, own) for name, own in by_system.items() if own and name not in joined]

    def _versions(self, runs: list[Run]) -> list[Version]:
        columns = {
            measure.name: mark_extremes([self._cell(run, measure) for run in runs], measure.higher_is_better)
            for measure in self.measures
        }
        versions: list[Version] = []
        previous = None
        for at, run in enumerate(runs):
            name, is_newest = self._name_of(run), run == self._selection.runs.newest[run.system.name]
            cells = {measure: column[at] for measure, column in columns.items()}
            states = {measure.name: self.results.state(name, measure) for measure in self.measures}
            change = _change(cells[self.focus.name], previous.cells[self.focus.name]) if previous else ""
            notes = {key: note_text(note) for key, note in sorted(run.notes.items())}
            shown = [(notes.pop(key, ""), key in self._notes.numeric) for key in self.note_names]
            is_partial, further = name in self._partial, list(notes.items())
            versions.append(Version(name, run, cells, states, previous, change, is_partial, is_newest, shown, further))
            if previous is None or self._is_passed_over(previous) or not self._is_passed_over(versions[-1]):
                previous = versions[-1]
        return versions

    def _is_passed_over(self, version: Version) -> bool:
        name = self.focus.name
        return version.is_partial or (version.cells[name].value is None and not version.states[name])

    def _cell(self, run: Run, measure: Measure) -> Cell:
        return replace(self._estimate(run, measure), partial=self._name_of(run) in self._partial_by[measure.name])

    def _estimate(self, run: Run, measure: Measure) -> Cell:
        name, selection = self._name_of(run), self._selection
        if (score := self.results.score(name, measure)) is None:
            return Cell()
        if self._is_stored(score, measure):
            return Cell(score.value, score.low, score.high, measure.decimals)
        resampled = selection.eval_set.stamp, selection.resampling.unit
        key: Hashable = ("version", score.stamp, measure.name, selection.mask_digest, *resampled)
        return cached(key, lambda: self._sliced(name, measure))

    def _is_stored(self, score: Score, measure: Measure) -> bool:
        """Then hundreds of versions need none of their matrices. A stored interval is by example."""
        selection = self._selection
        is_stored = measure.name not in self.results.outside and measure.name in (
            each.name for each in self.results.headlines
        )
        is_stored &= score.low is not None and selection.resampling.unit == EXAMPLE
        return is_stored and selection.count == selection.eval_set.size == score.covered

    def _sliced(self, name: str, measure: Measure) -> Cell:
        if measure not in self._matrices:
            scores = {each: score for each in self.results.runs if (score := self.results.score(each, measure))}
            needed = {each: score for each, score in scores.items() if not self._is_stored(score, measure)}
            self._matrices[measure] = load_together(needed)
        return score_cells(self._selection.bootstrap, measure, {"": self._matrices[measure][name]}).get("", Cell())

    @property
    def versions(self) -> list[Version]:
        return [version for curve in self.curves for version in curve.versions]

    @property
    def rows(self) -> list[tuple[str | None, Version]]:
        """As the page lists them: by curve, and newest first. Partial versions come last, with no curve's name."""
        rows = [(None if each.is_partial else own.name, each) for own in self.curves for each in reversed(own.versions)]
        return sorted(rows, key=lambda row: row[0] is None)

    @property
    def lacks_scores(self) -> bool:
        """Whether a version is partial though it has all its outputs."""
        return bool(self._partial.keys() - self.results.coverage.partial(self._selection.mask).keys())

    @property
    def latest_change(self) -> Version | None:
        """The most recent version that has an earlier one."""
        return max((each for each in self.versions if each.previous), key=lambda each: each.run.pk, default=None)

    @property
    def has_scores(self) -> bool:
        return any(version.cells[self.focus.name].value is not None for version in self.versions)

    @property
    def note_headings(self) -> list[tuple[str, bool]]:
        """Each with whether it is numeric."""
        return [(name, name in self._notes.numeric) for name in self.note_names]

    @property
    def has_further_notes(self) -> bool:
        return len(self._notes.names) > len(self.note_names)

    @property
    def width(self) -> int:
        """How many columns of the page hold scores or notes."""
        return len(self.measures) + len(self.note_names) + self.has_further_notes

    @property
    def has_chart(self) -> bool:
        return bool(self.latest_change or self.axis)

    @cached_property
    def _levels(self) -> list[Version]:
        """The newest versions of the systems that have no place on the axis, if they are few enough to draw."""
        newest = [own[-1] for own in self.systems.values() if all(self._place(each.run) is None for each in own)]
        scored = [each for each in newest if each.cells[self.focus.name].value is not None and not each.is_partial]
        return scored if len(scored) <= _MOST_LEVELS else []

    @property
    def undrawn(self) -> int:
        return sum(self._place(each.run) is None for each in self.versions) - len(self._levels)

    def _interest(self, curve: Curve) -> tuple[bool, float]:
        """A chart starts with its first lines only. Those are the ones with several points, and of these the best."""
        cells = [each.cells[self.focus.name] for each in curve.versions if self._place(each.run) is not None]
        sign = -1 if self.focus.higher_is_better else 1
        scores = [sign * cell.value for cell in cells if cell.value is not None and not cell.partial]
        return len(cells) < 2, min(scores, default=math.inf)

    def chart(self) -> HistoryChart:
        def cell(version: Version) -> Cell:
            return replace(version.cells[self.focus.name], href=self._selection.url("examples", systems=version.name))

        def point(version: Version, place: float) -> Point:
            label = f"{version.name}, {self.axis} {note_text(place)}" if self.axis else f"Version {place}"
            return Point(place, label, cell(version))

        lines = []
        for curve in sorted(self.curves, key=self._interest) if len(self.curves) > SHOWN_AT_FIRST else self.curves:
            points = [point(each, place) for each in curve.versions if (place := self._place(each.run)) is not None]
            if points:
                lines.append((curve.name, sorted(points, key=lambda each: each.x)))
        title = f"{self.focus.label} by {self.axis}" if self.axis else f"{self.focus.label} over versions"
        levels = {each.run.system.name: cell(each) for each in self._levels}
        return HistoryChart(title, axis_title(self.focus), lines, self.axis, levels)

    def table(self) -> Table:
        first = [Column("system", "System"), Column("version", "Version"), Column("created_at", "Stored")]
        scores = [Column(measure.name, measure.label, has_interval=True) for measure in self.measures]
        taken = {each.name + end for each in scores for end in ("", "_low", "_high", "_n", "_partial")}
        taken |= {"partial", "reference", "resampled_by", *(each.name for each in first)}
        rows = ((each.is_partial, self._row(each)) for each in self.versions)
        table = split_rows([*first, *self._notes.columns(taken), *scores], rows, table_notes(self._selection))
        references = {self.results.runs[name].system.name for name in self.results.references}
        return replace(table, resampled_by=self._selection.resampling.csv_unit, references=references)

    def _row(self, version: Version) -> list[str | Cell]:
        run = version.run
        stored = run.created_at.isoformat(timespec="seconds")
        return [run.system.name, str(run.version), stored, *self._notes.cells(run), *version.cells.values()]


def _change(now: Cell, before: Cell) -> str:
    if now.value is None or before.value is None or now.partial or before.partial:
        return ""
    return f"{now.value - before.value:+z.{now.decimals}f}"


def has_versions(eval_set: EvalSet, user: Visitor) -> bool:
    runs = eval_set.runs.live().filter(access.seen_systems(user))
    return runs.filter(Q(version__gt=1) | ~Q(notes={})).exists() or eval_set.folders.exists()
