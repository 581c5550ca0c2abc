"""Does adapting help? The report of a slice, with its tables and charts."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.http import HttpResponse
from django.utils.functional import cached_property

from evalhub.analysis.leaderboard import table_notes
from evalhub.analysis.selection import Selection
from evalhub.benchmarks.caching import cached
from evalhub.kinds.interactive.filters import load_index
from evalhub.presentation.charts import Series
from evalhub.presentation.downloads import table_file
from evalhub.presentation.listings import Linked, Listing, count_cell
from evalhub.presentation.tables import Cell, Column, Table
from evalhub.presentation.timelines import Timeline
from scoring.interactive import report
from scoring.interactive.events import ADAPTED, UNADAPTED
from scoring.interactive.report import MEASURES, Block, Outcome
from scoring.stats.intervals import MIN_GROUPS
from scoring.stats.significance import Difference

_TITLES = {"wpa": "Word prediction accuracy", "cpa": "Character prediction accuracy"}


@dataclass(frozen=True)
class Finding:
    name: str
    title: str
    difference: Difference | None

    @property
    def cells(self) -> list[Cell]:
        """Unadapted, adapted, and the difference."""
        if not (found := self.difference):
            return [Cell(decimals=1)] * 3
        return [Cell(found.b, decimals=1), Cell(found.a, decimals=1), Cell(found.delta, found.low, found.high, 1)]


def _findings(outcome: Outcome) -> list[Finding]:
    notes = {"cpa": ", first letters only"} if outcome.first_letters_only else {}
    return [Finding(name, _TITLES[name] + notes.get(name, ""), outcome.differences.get(name)) for name in MEASURES]


def _columns(first: Column, *, first_letters_only: bool) -> list[Column]:
    columns = [first, Column("segments", "Segments")]
    for name, measure in MEASURES.items():
        label = f"{measure.label} (first letters)" if first_letters_only and name == "cpa" else measure.label
        columns += [Column(f"{name}_{variant}", f"{label} {variant}") for variant in (UNADAPTED, ADAPTED)]
        columns.append(Column(f"{name}_difference", "Difference", has_interval=True))
    return columns


def _cells(outcome: Outcome) -> list[Cell]:
    return [count_cell(outcome.segments), *(cell for finding in _findings(outcome) for cell in finding.cells)]


@dataclass(frozen=True)
class Section:
    """One backend."""

    selection: Selection
    block: Block
    period: str

    @property
    def findings(self) -> list[Finding]:
        return _findings(self.block.outcome)

    @property
    def verdict(self) -> str:
        """By words, unless only characters show a difference, as in text without spaces."""
        if self.block.outcome.segments < MIN_GROUPS:
            return f"Too few segments for an interval or a verdict: they need at least {MIN_GROUPS}"
        clear = [each for each in self.findings if each.difference and each.difference.significant]
        if not clear:
            return "No clear difference between the adapted and the unadapted model"
        gains = {each.name: each.cells[2].value or 0.0 for each in clear}
        if len({gain > 0 for gain in gains.values()}) > 1:
            return "Words and characters disagree about whether adapting helps"
        gain = gains[clear[0].name]
        what = clear[0].title.partition(",")[0].lower()
        effect, move = ("helps", "rises") if gain > 0 else ("hurts", "falls")
        return f"Adapting {effect}: {what} {move} by {abs(gain):.1f} points"

    def _examples(self, start: date) -> str:
        """The slice's examples in one period."""
        first = max([start.isoformat(), *self.selection.getlist("start_date")])
        last = min([report.last_day(start, self.period).isoformat(), *self.selection.getlist("end_date")])
        return self.selection.url("examples", start_date=first, end_date=last, backend=self.block.backend)

    @property
    def charts(self) -> list[Timeline]:
        charts = []
        for place, finding in enumerate(self.findings if len(self.block.periods) > 1 else ()):
            rows = [
                [replace(cell, href=self._examples(start)) for cell in _findings(outcome)[place].cells]
                for start, outcome in self.block.periods.items()
            ]
            series = [Series(name, [row[at] for row in rows]) for at, name in ((1, ADAPTED), (0, UNADAPTED))]
            title, axis = f"{finding.title} by {self.period}", f"{MEASURES[finding.name].label} (%)"
            charts.append(Timeline(title, axis, list(self.block.periods), series))
        return charts

    @property
    def listing(self) -> Listing:
        columns = _columns(Column("start", "From"), first_letters_only=self.block.outcome.first_letters_only)
        rows: list[list[str | Cell]] = [
            [Linked(start.isoformat(), self._examples(start)), *_cells(outcome)]
            for start, outcome in self.block.periods.items()
        ]
        note = "Days are in UTC. A difference is adapted minus unadapted, in points, with its 95% interval."
        note += f" Intervals are resampled by segment, and need at least {MIN_GROUPS}."
        return Listing("periods", f"By {self.period}", Table(columns, rows, table_notes(self.selection)), note)


class Adaptation:
    # For its selection, whatever `systems` says: a blank name means all.
    ALL_SYSTEMS = ("",)

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.index = load_index(selection.eval_set)
        self.period = selection.get("period") or report.usual_period(self.index, selection.mask)

    @cached_property
    def sections(self) -> list[Section]:
        """None until both variants are scored."""
        selection, results = self.selection, self.selection.results
        # Both metrics have the same matrix.
        matrices = (results.statistics(measure) for measure in results.measures.values() if measure.name in MEASURES)
        variants = next((each for each in matrices if {ADAPTED, UNADAPTED} <= each.keys()), {})
        if not variants and (selection.mask & self.index.paired).any():
            return []
        blocks = cached(
            ("adaptation", selection.stamp, self.period),
            lambda: list(report.blocks(self.index, variants, selection.mask, self.period)),
        )
        return [Section(selection, block, self.period) for block in blocks]

    def to_json(self) -> dict[str, Any]:
        backends = [section.block.to_json() for section in self.sections]
        return {"pending": self.selection.results.pending, "period": self.period, "backends": backends}

    def file(self, file_format: str) -> HttpResponse:
        outcomes = {section.block.backend: section.block.outcome for section in self.sections}
        first_letters_only = any(outcome.first_letters_only for outcome in outcomes.values())
        columns = _columns(Column("backend", "Backend"), first_letters_only=first_letters_only)
        rows: list[list[str | Cell]] = [[backend, *_cells(outcome)] for backend, outcome in outcomes.items()]
        table = Table(columns, rows, table_notes(self.selection))
        return table_file(f"{self.selection.eval_set.slug}-adaptation", file_format, table)
