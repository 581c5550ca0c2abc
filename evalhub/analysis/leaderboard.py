"""Which system is better: every measure on the selected slice, with intervals and ties."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from django.utils.functional import cached_property

from evalhub.analysis import rankings
from evalhub.analysis.averages import Average
from evalhub.analysis.prepared import prepared
from evalhub.analysis.selection import Selection
from evalhub.analysis.sort_keys import SortKey
from evalhub.benchmarks.models import Run
from evalhub.presentation.charts import IntervalChart, Series, partial_name
from evalhub.presentation.ranks import autorank_cells, ranks_of
from evalhub.presentation.scores import axis_title, baseline_note, cells_with_ties, tested_against
from evalhub.presentation.tables import (
    Cell,
    Column,
    Rank,
    Table,
    cluster_starts,
    lack_intervals,
    shared_count,
    split_rows,
)
from scoring.errors import InputError
from scoring.metric import Mask, Measure
from scoring.natural_order import natural_key
from scoring.stats.autorank import AUTORANK, AutoRank
from scoring.stats.bootstrap import Bootstrap
from scoring.stats.disagreement import Disagreement
from scoring.stats.rankings import Standing
from scoring.stats.significance import Part

_MOST_TIES_LISTED = 500
# A row names its ties outright if they are so few, and have so few characters in all.
_FEW_TIES, _FEW_CHARACTERS = 3, 60


@dataclass(frozen=True)
class Row:
    system: str
    run: Run
    standing: Standing | None
    rank: Rank
    cells: dict[str, Cell]
    # By measure: "pending" or "failed" where a cell is empty for that reason.
    states: dict[str, str]
    # How many examples of the slice it covers, if it is partial there.
    covered: int | None
    # Beside a mean over tags: by measure, the score on all examples together.
    plain: dict[str, Cell]
    # True if it has all the outputs, and is partial only under the outside score that the rows are sorted by.
    lacks_scores: bool = False

    @property
    def is_partial(self) -> bool:
        return self.covered is not None

    @property
    def has_few_ties(self) -> bool:
        ties = self.rank.tied_with
        return len(ties) <= _FEW_TIES and sum(map(len, ties)) <= _FEW_CHARACTERS


@dataclass(frozen=True)
class Leaderboard:
    """Ranks and the chart follow `focus`, the measure that the rows are sorted by. Partial runs come last, by name."""

    measures: Sequence[Measure]
    focus: Measure
    sort: str
    rows: list[Row]
    notes: list[str]
    baseline: str
    average: Average
    # The examples that some system has a score on under `focus`.
    scored: Mask
    autorank: AutoRank | None

    @property
    def shortage(self) -> str:
        return self.average.selection.resampling.shortage(self.average.bootstrap, self.scored)

    @property
    def minimum(self) -> str:
        """Why some scores have no interval, although the one that ranks has."""
        cells = (cell for row in self.rows for cell in row.cells.values())
        return self.average.selection.resampling.minimum if lack_intervals(cells) and not self.shortage else ""

    @property
    def caution(self) -> str:
        return self.average.caution(self.scored)

    @cached_property
    def counts(self) -> dict[str, int | None]:
        """By measure, the number of examples that its heading gives."""
        return {each.name: shared_count(row.cells[each.name] for row in self.rows) for each in self.measures}

    @cached_property
    def plain_count(self) -> int | None:
        return shared_count(row.plain.get(self.focus.name, Cell()) for row in self.rows)

    @property
    def column_count(self) -> int:
        """On the page: rank, system, the measures, perhaps the plain mean, and the ties."""
        return len(self.measures) + (4 if self.average.tags else 3)

    @property
    def ranked_rows(self) -> list[Row]:
        return [row for row in self.rows if not row.is_partial]

    @property
    def rules(self) -> set[int]:
        """The ranked rows that start a cluster. There are lines only while the best are on top."""
        return cluster_starts([row.rank for row in self.ranked_rows]) if self.sort == best_first(self.focus) else set()

    @cached_property
    def lists_ties(self) -> bool:
        """Ties grow with the square of the systems, so a page with many fetches each list when it is opened."""
        return sum(len(row.rank.tied_with) for row in self.rows) <= _MOST_TIES_LISTED

    @property
    def partial_rows(self) -> list[Row]:
        return [row for row in self.rows if row.is_partial]

    @property
    def lacks_scores(self) -> bool:
        """Whether a system is unranked because an outside score covers less of it than of another."""
        return any(row.lacks_scores for row in self.rows)

    @property
    def has_scores(self) -> bool:
        return any(row.cells[self.focus.name].value is not None for row in self.rows)

    @property
    def tied_with_best(self) -> dict[str, list[str]]:
        """By measure, the systems that cannot be told from its best."""
        return {
            each.name: [row.system for row in self.rows if row.cells[each.name].tied_with_best]
            for each in self.measures
        }

    @property
    def autorank_json(self) -> dict[str, object]:
        if self.autorank is None:
            return {}
        values = {
            row.system: row.cells[AUTORANK.name].value for row in self.rows if row.system in self.autorank.systems
        }
        return {
            "autorank": values,
            "autorank_signature": self.autorank.signature,
            "autorank_notes": self.autorank.notes,
        }

    def first_systems(self, most: int | None) -> list[str]:
        """The first so many in the order of the rows, and the baseline."""
        return [row.system for at, row in enumerate(self.rows) if not most or at < most or row.system == self.baseline]

    def table(self, *, brief: bool = False) -> Table:
        """A `brief` one fits a page of a paper: where AutoRank ranks, its metrics go without intervals."""

        def cells(row: Row) -> list[str | Cell]:
            own = [*row.cells.values(), *row.plain.values()]
            if brief and self.focus is AUTORANK:
                own[1:] = [replace(cell, low=None, high=None) for cell in own[1:]]
            return [row.system, *own]

        columns = [Column(measure.name, measure.label, has_interval=True) for measure in self.measures]
        if self.average.tags:
            columns += [Column(f"{each.name}_plain", f"{each.label}, plain", has_interval=True) for each in columns]
        table = split_rows(
            [Column("system", "System"), *columns],
            ((row.is_partial, cells(row)) for row in self.rows),
            [*self.notes, *filter(None, [self.minimum])],
        )
        selection = self.average.selection
        return replace(
            table,
            resampled_by=selection.resampling.csv_unit,
            ranks=[] if rankings.declines_ranks(selection) else [row.rank for row in self.ranked_rows],
            ranks_trail=not selection.get("ranks"),
            rules=self.rules,
            references=selection.results.references,
            versions={row.system: row.run.version for row in self.rows},
        )

    def chart(self) -> IntervalChart:
        series = Series(self.focus.label, [row.cells[self.focus.name] for row in self.rows])
        names = [partial_name(row.system) if row.is_partial else row.system for row in self.rows]
        title = f"{self.focus.label} by system" + (", mean over tags" if self.average.tags else "")
        return IntervalChart(title, axis_title(self.focus), names, [series])


def best_first(measure: Measure) -> str:
    """The `sort` value that puts the best on top."""
    return f"-{measure.name}" if measure.higher_is_better else measure.name


def baseline_of(selection: Selection) -> str:
    """The system that `against` names, while it is shown. Its p-values would tell too much of hidden gold."""
    asked, shown = "" if selection.hides_gold else selection.get("against"), selection.results.runs
    if not asked or asked in shown:
        return asked
    if not selection.runs.has(asked):
        raise InputError(f"There is no system {asked!r} to test against.")
    # A newest version has two names, with and without its number.
    baseline = selection.run_named(asked)
    return next((name for name, run in shown.items() if run == baseline), "")


def slice_cells(
    selection: Selection, bootstrap: Bootstrap, measure: Measure, among: Collection[str] = ()
) -> dict[str, Cell]:
    """Of all systems, or of those that are compared `among` themselves. AutoRank is always taken over all."""
    if measure is AUTORANK:
        return autorank_cells(rankings.autorank_of(selection, bootstrap), baseline_of(selection), among)
    systems = {name: own for name, own in selection.results.statistics(measure).items() if not among or name in among}
    partial = selection.results.partial(measure, selection.mask if bootstrap.average else bootstrap.mask)
    cells = cells_with_ties(bootstrap, measure, systems, partial)
    return tested_against(baseline_of(selection), cells, bootstrap, measure, systems)


def measure_cells(selection: Selection, measure: Measure, average: Average | None = None) -> dict[str, Cell]:
    tags, bootstrap = (average.tags, average.bootstrap) if average else ((), selection.bootstrap)
    cells = prepared(
        selection.results,
        ("cells", rankings.measure_stamp(selection, measure), tags, baseline_of(selection)),
        lambda: slice_cells(selection, bootstrap, measure),
    )
    return {system: _rounded(cell) for system, cell in cells.items()} if selection.hides_gold else cells


def _rounded(cell: Cell) -> Cell:
    """From an unrounded score, someone could work out how many n-grams of a hidden reference match."""
    value, low, high = (number and round(number, cell.decimals) for number in (cell.value, cell.low, cell.high))
    return replace(cell, value=value, low=low, high=high)


def build_leaderboard(selection: Selection, *, all_measures: bool = True) -> Leaderboard:
    results, sort = selection.results, selection.get("sort")
    key = SortKey.of(sort, results.measures).key
    focus = rankings.focus_of(selection, selection.get("metric") if key in ("", "system") else key)
    measures = list(results.measures.values()) if all_measures else results.featured(focus)
    autorank = rankings.autorank_of(selection) if focus is AUTORANK or rankings.asks_for_autorank(selection) else None
    measures = [AUTORANK, *measures] if autorank else measures or [focus]
    covered = results.partial(focus, selection.mask)
    average = Average(selection)
    columns = {measure.name: measure_cells(selection, measure, average) for measure in measures}
    plain = {measure.name: measure_cells(selection, measure) for measure in measures if average.tags}
    ranking = rankings.ranking_of(average, focus)
    ranks = ranks_of(ranking)
    rows = [
        Row(
            system,
            run,
            ranking.standings.get(system),
            ranks.get(system, Rank()),
            {name: column.get(system, Cell()) for name, column in columns.items()},
            {measure.name: results.state(system, measure) for measure in measures},
            covered.get(system),
            {name: column.get(system, Cell()) for name, column in plain.items()},
            system in covered and system not in selection.partial,
        )
        for system, run in results.runs.items()
    ]
    sort = sort or best_first(focus)
    baseline = baseline_of(selection)

    def find_scored() -> Mask:
        matrices = autorank.systems if autorank and focus is AUTORANK else results.statistics(focus)
        return Part(average.bootstrap, focus, matrices).scored

    scored = prepared(results, ("scored", rankings.measure_stamp(selection, focus), average.tags), find_scored)
    notes = table_notes(selection, average, scored)
    if autorank:
        notes = [*notes, *autorank.notes, f"{AUTORANK.name}: {autorank.signature}"]
    if baseline:
        notes = [*notes, baseline_note(baseline, selection.partial)]
    ranked = _sorted([row for row in rows if not row.is_partial], sort, focus)
    partial = _sorted([row for row in rows if row.is_partial], "system", focus)
    return Leaderboard(measures, focus, sort, [*ranked, *partial], notes, baseline, average, scored, autorank)


def find_disagreements(selection: Selection) -> list[Disagreement]:
    """Pairs of systems that the headline measures, human ones too, rank differently. Empty while scores arrive."""
    results, average = selection.results, Average(selection)

    def compute() -> list[Disagreement]:
        ranking = {metric.measures[0].name for metric in results.metrics.values() if not metric.diagnostic}
        ranking -= {name for name, column in results.outside.items() if column.metric.self_reported}
        measures = [measure for measure in results.featured() if measure.name in ranking]
        matrices = {measure: rankings.ranked_matrices(selection, measure) for measure in measures}
        return selection.eval_set.task.get_kind().metric_choice.disagreements(average.bootstrap, matrices)

    return [] if results.pending else prepared(results, ("disagreements", selection.stamp, average.tags), compute)


def _sorted(rows: list[Row], sort: str, focus: Measure) -> list[Row]:
    falling = SortKey.of(sort, [focus.name]).falling
    if sort.removeprefix("-") == "system":
        return sorted(rows, key=lambda row: natural_key(row.system), reverse=falling)

    def order(row: Row) -> float:
        value = row.cells[focus.name].value
        return float("inf") if value is None else -value if falling else value

    return sorted(rows, key=order)


def table_notes(selection: Selection, average: Average | None = None, scored: Mask | None = None) -> list[str]:
    """`slice_notes` for a table with intervals. They also say how it was resampled, or why it was not."""
    scope, *signatures = slice_notes(selection)
    method = selection.resampling.notes(average.bootstrap if average else selection.bootstrap, scored)
    mean = filter(None, [average.note, average.caution(scored)] if average else [])
    return [scope, *mean, *signatures, *method]


def slice_notes(selection: Selection) -> list[str]:
    """What an exported table must say to be cited: its slice, its gold if that has changed, and its signatures."""
    scope = "".join(f"; {narrowing.label}" for narrowing in selection.narrowings)
    if selection.eval_set.revision > 1:
        scope += f"; gold revision {selection.eval_set.revision}"
    signatures = [f"{name}: {signature}" for name, signature in selection.results.signatures.items()]
    return [f"{selection.eval_set.name}, {selection.count} examples{scope}", *signatures]
