"""One measure for every tag of the selected slice."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from evalhub.analysis.leaderboard import Leaderboard, slice_cells, table_notes
from evalhub.analysis.prepared import prepared
from evalhub.analysis.rankings import measure_stamp
from evalhub.analysis.selection import Selection
from evalhub.presentation.charts import IntervalChart, Series, chart_names
from evalhub.presentation.scores import axis_title, baseline_note
from evalhub.presentation.tables import Cell, Column, Table, lack_intervals
from scoring.metric import Measure

TAGS_SHOWN = 60
SYSTEMS_SHOWN = 30
# More systems than these do not fit side by side on a laptop.
_MOST_ABREAST = 8


@dataclass(frozen=True)
class TagRow:
    tag: str
    examples: int
    cells: dict[str, Cell]
    by_machine: bool
    # The systems that are partial on this tag.
    partial: list[str]


@dataclass(frozen=True)
class TagScores:
    measure: Measure
    systems: Sequence[str]
    rows: list[TagRow]
    # How many smaller tags a limit left out.
    omitted: int
    notes: list[str]
    # The systems that are partial on the whole slice. They come last.
    partial: Collection[str]
    resampled_by: str
    # Why some scores have no interval, if some have none.
    minimum: str

    @property
    def has_system_rows(self) -> bool:
        """On the page, many systems trade places with fewer tags."""
        return len(self.systems) > max(_MOST_ABREAST, len(self.rows))

    def without_machine_tags(self) -> "TagScores":
        """An export leaves the machine's tags out, unless the set has no others."""
        return replace(self, rows=[row for row in self.rows if not row.by_machine] or self.rows)

    def table(self) -> Table:
        columns = [Column("tag", "Tag"), Column("examples", "Examples")]
        columns += [Column(system, system, has_interval=True) for system in self.systems]
        rows: list[list[str | Cell]] = [
            [row.tag, Cell(row.examples, decimals=0), *(row.cells.get(system, Cell()) for system in self.systems)]
            for row in self.rows
        ]
        notes = [self.measure.label, *self.notes, *filter(None, [self.minimum])]
        return Table(columns, rows, notes, resampled_by=self.resampled_by)

    def chart(self) -> IntervalChart:
        series = [
            Series(name, [row.cells.get(system, Cell()) for row in self.rows])
            for system, name in zip(self.systems, chart_names(self.systems, self.partial), strict=True)
        ]
        return IntervalChart(
            f"{self.measure.label} by tag", axis_title(self.measure), [row.tag for row in self.rows], series
        )


def tag_scores_of_page(selection: Selection, board: Leaderboard) -> TagScores:
    return build_tag_scores(selection, board, TAGS_SHOWN, SYSTEMS_SHOWN)


def build_tag_scores(
    selection: Selection, board: Leaderboard, limit: int | None = None, most_systems: int | None = None
) -> TagScores:
    """For the board's focus and order of systems. People's tags come before the machine's, and the largest first."""
    counts, machine, measure = selection.tag_counts, selection.tags.machine, board.focus
    tags = sorted(counts, key=lambda tag: (tag in machine, -counts[tag]))
    if selection.results.is_whole(measure):
        tags = []
    systems = board.first_systems(most_systems)
    among = frozenset(systems if len(systems) < len(board.rows) else ())

    def row(tag: str) -> TagRow:
        bootstrap = selection.resampling.bootstrap(selection.mask & selection.tags.mask(tag))
        cells = slice_cells(selection, bootstrap, measure, among)
        return TagRow(tag, counts[tag], cells, tag in machine, [*selection.results.partial(measure, bootstrap.mask)])

    rows = prepared(
        selection.results,
        ("tag scores", measure_stamp(selection, measure), board.baseline, limit, among),
        lambda: [*map(row, tags[:limit])],
    )
    partial = [each.system for each in board.partial_rows if each.system in systems]
    notes = [*table_notes(selection), *([baseline_note(board.baseline, partial)] if board.baseline else [])]
    resampling = selection.resampling
    minimum = resampling.minimum if lack_intervals(cell for each in rows for cell in each.cells.values()) else ""
    return TagScores(measure, systems, rows, len(tags) - len(rows), notes, partial, resampling.csv_unit, minimum)
