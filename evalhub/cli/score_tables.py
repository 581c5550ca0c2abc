"""What `evalhub score` prints, other than JSON."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import click

from evalhub.presentation.ranks import autorank_cells, ranks_of
from evalhub.presentation.scores import baseline_note, covered_in, mark_rivals
from evalhub.presentation.tables import (
    PARTIAL_HEADING,
    Cell,
    Column,
    Rank,
    Table,
    cluster_starts,
    split_rows,
    stacked_csv,
    to_csv,
)
from scoring.evaluation.ranked_report import RankedReport
from scoring.evaluation.references import reference_systems
from scoring.metric import Measure
from scoring.stats.autorank import AUTORANK
from scoring.stats.averages import average_note, thin_tag_note

# With more measures than this, a row per system would wrap in a terminal, so the table is turned.
_MOST_COLUMNS = 8


def print_report(report: RankedReport, by_tag: Mapping[str, RankedReport], file_format: str) -> None:
    if file_format == "table":
        name = report.dataset.name
        _print_table(report, f"{name}, mean over {', '.join(report.average)}" if report.average else name)
        if report.average:
            _print_table(report.plain, f"{name}, plain mean")
        for tag, each in by_tag.items():
            _print_table(each, f"{name}, tag {tag}")
        if report.resampled:
            against = report.resampled.against
            shared = ", on the examples that both cover" if report.partial else ""
            key = f"Brackets hold 95% intervals. p is from a paired bootstrap against {against}{shared}."
            click.echo((report.resampling.shortage(report.bootstrap) or f"{key}\n{report.resampling.note}") + "\n")
        elif report.shows_ranks:
            click.echo((report.resampling.shortage(report.bootstrap) or report.resampling.note) + "\n")
        for caution in _cautions(report):
            click.echo(f"{caution}\n")
        if report.unscored_notes:
            click.echo("\n".join(report.unscored_notes) + "\n")
        for name, signature in report.all_signatures.items():
            click.secho(f"{name}: {signature}", dim=True)
        if report.resampled or report.shows_ranks:
            click.secho(f"tests: {report.resampling.signature}", dim=True)
        click.echo()
    else:
        from evalhub.presentation.latex import to_latex

        write = to_csv if file_format == "csv" else to_latex
        click.echo(write(_table(report, by_tag)), nl=False)


def print_csv_of_sets(reports: Sequence[tuple[RankedReport, Mapping[str, RankedReport]]]) -> None:
    """One table with a first column `set`. A column that a set lacks is empty there."""
    tables = {report.dataset.name: _table(report, by_tag) for report, by_tag in reports}
    click.echo(stacked_csv("set", tables), nl=False)


def _cautions(report: RankedReport) -> list[str]:
    """Why the intervals of a mean over tags are wide, under any of the scores."""
    if not (report.average and (report.resampled or report.shows_ranks)):
        return []
    scored = (report.part(measure).scored for measure in report.measures)
    notes = (thin_tag_note(report.average, report.bootstrap, report.resampling.unit, each) for each in scored)
    return [*filter(None, dict.fromkeys(notes))]


def _covers_part(report: RankedReport, system: str) -> bool:
    """A reference has only the scores that people gave, which says nothing of how many outputs it has."""
    is_whole_reference = system in reference_systems(report.dataset) and system not in report.partial
    return report.covered[system] < report.size and not is_whole_reference


def _row_name(report: RankedReport, system: str) -> str:
    notes = ["reference"] if system in reference_systems(report.dataset) else []
    if _covers_part(report, system):
        notes.append(f"on {report.covered[system]:,}")
    return f"{system} ({', '.join(notes)})" if notes else system


def _scope(report: RankedReport) -> str:
    """It follows the number of examples."""
    return " that all systems cover" if report.is_narrowed else ""


def measure_cells(report: RankedReport, measure: Measure) -> dict[str, Cell]:
    if measure is AUTORANK:
        return _autorank_cells(report)
    cells, partial = {}, report.partial_in(measure)
    for system, scores in report.scores.items():
        cell = Cell(scores[measure.name], decimals=measure.decimals, partial=system in partial)
        if report.resampled:
            if estimate := report.resampled.estimates[system][measure.name]:
                cell = replace(cell, low=estimate.low, high=estimate.high)
            if difference := report.resampled.differences.get(system, {}).get(measure.name):
                cell = replace(cell, p_value=difference.p_value)
        cells[system] = replace(cell, covered=covered_in(report.bootstrap, report.matrices[measure.name][system]))

    def shown_count(system: str) -> int | None:
        covered = report.covered[system] if _covers_part(report, system) else None
        return report.partly_scored.get(measure.name, {}).get(system, covered)

    # The best is chosen as on the site. A count is shown only where it sets a system apart.
    return {system: replace(cell, covered=shown_count(system)) for system, cell in mark_rivals(cells, measure).items()}


def _autorank_cells(report: RankedReport) -> dict[str, Cell]:
    if report.resampled:
        cells = autorank_cells(report.autorank, report.resampled.against)
        cells = {system: replace(cell, tied_with_best=False) for system, cell in cells.items()}
    else:
        cells = mark_rivals({system: Cell(value) for system, value in report.autorank.scores.items()}, AUTORANK)
    return {system: cells.get(system, Cell()) for system in report.scores}


def _ranks(report: RankedReport, systems: Sequence[str]) -> list[Rank]:
    found = ranks_of(report.tested) if report.shows_ranks else {}
    return [found.get(system, Rank()) for system in systems] if report.shows_ranks else []


def _table(report: RankedReport, by_tag: Mapping[str, RankedReport]) -> Table:
    """The tags follow the whole set in one table, with the systems in the same order."""
    columns = [Column("system", "System")]
    if by_tag:
        columns.insert(0, Column("tag", "Tag"))
    detailed = bool(report.resampled or report.partly_scored) or any(
        _covers_part(report, system) for system in report.scores
    )
    columns += [Column(measure.name, measure.label, has_interval=detailed) for measure in report.columns]
    beside = report.columns if report.average else []
    columns += [Column(f"{measure.name}_plain", f"{measure.label}, plain") for measure in beside]
    rows: list[tuple[bool, list[str | Cell]]] = []
    ranks: list[Rank] = []
    for tag, each in [("Mean over tags" if report.average else "All examples", report), *by_tag.items()]:
        ranks += _ranks(each, [system for system in report.ranking if system not in each.partial])
        cells = [measure_cells(each, measure) for measure in report.columns]
        cells += [measure_cells(each.plain, measure) for measure in beside]
        for system in report.ranking:
            names = [tag, system] if by_tag else [system]
            rows.append((system in each.partial, [*names, *(own[system] for own in cells)]))
    notes = [f"{report.dataset.name}, {report.size} examples{_scope(report)}"]
    if report.average:
        notes.append(average_note(report.average))
    notes += [*_cautions(report), *report.unscored_notes]
    if report.resampled:
        notes.append(baseline_note(report.resampled.against, report.partial))
    if is_tested := report.resampled or report.shows_ranks:
        notes += report.resampling.notes(report.bootstrap)
    notes += [*report.autorank.notes, *(f"{name}: {signature}" for name, signature in report.all_signatures.items())]
    # Under a tag the systems keep the order of the whole set, in which a rule would separate nothing.
    table = replace(split_rows(columns, rows, notes), ranks=ranks, rules=() if by_tag else cluster_starts(ranks))
    table = replace(table, references=reference_systems(report.dataset))
    return replace(table, resampled_by=report.resampling.csv_unit) if is_tested else table


def _print_table(report: RankedReport, title: str) -> None:
    click.secho(f"{title}: {_examples(report.size)}{_scope(report)}\n", bold=True)
    if ranked := [system for system in report.ranking if system not in report.partial]:
        _print_rows(report, ranked)
    if report.partial:
        shared = int(report.shared.sum())
        advice = f"--common ranks them on the {_examples(shared)} that all systems cover."
        click.echo(f"{PARTIAL_HEADING}. {advice if shared else 'No example is covered by all systems.'}\n")
        _print_rows(report, list(report.partial))


def _print_rows(report: RankedReport, systems: Sequence[str]) -> None:
    cells = [measure_cells(report, measure) for measure in report.columns]
    rows = [
        [
            _row_name(report, system),
            *(_text(own[system], report.covered[system]) for own in cells),
        ]
        for system in systems
    ]
    headers, ranks = ["System", *(measure.label for measure in report.columns)], _ranks(report, systems)
    if any(rank.text for rank in ranks):
        headers.insert(1, "Rank")
        rows = [[name, rank.text or "-", *rest] for rank, (name, *rest) in zip(ranks, rows, strict=True)]
    rules = cluster_starts(ranks)
    if len(report.measures) > max(_MOST_COLUMNS, len(report.scores)):
        headers, *rows = map(list, zip(["Measure", *headers[1:]], *rows, strict=True))
        rules = set()
    alignment = ["left", *["left" if report.resampled else "right"] * (len(headers) - 1)]
    click.echo(plain_table(headers, rows, alignment, rules))


def plain_table(
    headers: Sequence[str], rows: Sequence[list[str]], alignment: Sequence[str], rules: Collection[int]
) -> str:
    """With a line above each row of `rules`."""
    if not rules and all(cell.isascii() and cell.isprintable() for row in (headers, *rows) for cell in row):
        return _ascii_table(headers, rows, alignment)
    from tabulate import SEPARATING_LINE, tabulate

    lines = [line for at, row in enumerate(rows) for line in ([SEPARATING_LINE, row] if at in rules else [row])]
    return tabulate(lines, headers, disable_numparse=True, colalign=alignment) + "\n"


def _ascii_table(headers: Sequence[str], rows: Sequence[list[str]], alignment: Sequence[str]) -> str:
    """As tabulate lays it out. Loading its tables of characters' widths would be a twentieth of a small job."""
    rows = [[cell.strip() for cell in row] for row in rows]
    widths = [max([len(header) + 2, *(len(row[at]) for row in rows)]) for at, header in enumerate(headers)]
    pads = [str.ljust if side == "left" else str.rjust for side in alignment]
    lines = (zip(pads, row, widths, strict=True) for row in (headers, ["-" * width for width in widths], *rows))
    return "".join("  ".join(pad(cell, width) for pad, cell, width in line).rstrip() + "\n" for line in lines)


def _examples(count: int) -> str:
    return f"{count:,} {'example' if count == 1 else 'examples'}"


def _text(cell: Cell, covered: int) -> str:
    text = f"{cell.text} [{cell.interval}]" if cell.interval else cell.text or "-"
    if cell.covered not in (None, covered):
        text += f" (on {cell.covered:,})"
    return text if cell.p_value is None else f"{text} p={cell.p_value:.3f}"
