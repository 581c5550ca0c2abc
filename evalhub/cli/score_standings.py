"""The standings and the head-to-head matrix that `evalhub score` prints for the sets of a folder."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import click

from evalhub.cli.score_tables import measure_cells, plain_table
from evalhub.presentation.head_to_head import HeadToHead
from evalhub.presentation.latex import to_latex
from evalhub.presentation.standings import SetScores, Standings, describe_scope, shared_measure
from evalhub.presentation.tables import Cell, Table, for_readers, to_csv
from evalhub.presentation.terminal import warn
from scoring.errors import InputError
from scoring.evaluation.ranked_report import RankedReport
from scoring.evaluation.references import reference_systems
from scoring.evaluation.report import resample
from scoring.metric import Measure
from scoring.stats.autorank import AUTORANK
from scoring.stats.rankings import Ranking


def standings_of(reports: Sequence[RankedReport]) -> Standings:
    """By the measure that was asked for, or else the first that most sets have."""
    sets_with = Counter(measure.name for report in reports for measure in report.columns)
    name, counted = reports[0].rank_by or sets_with.most_common(1)[0][0], []
    for report in reports:
        measure = next((each for each in report.columns if each.name == name), None)
        if measure and report.part(measure).scores:
            counted.append((report, measure))
        else:
            warn([f"No system is ranked by {name} on {report.dataset.name}, so the mean leaves that set out."])
    if not counted:
        raise InputError(f"No system is ranked by {name}.")
    shared = shared_measure({report.dataset.name: measure for report, measure in counted})
    ranking = Ranking.of(shared, [report.part(measure) for report, measure in counted])
    return Standings.of([_set_scores(*each) for each in counted], ranking)


def _set_scores(report: RankedReport, measure: Measure) -> SetScores:
    name = report.dataset.name
    scope, shortage = describe_scope(report.part(measure), report.resampling, report.average)
    cells = measure_cells(report, measure)
    return SetScores(
        name,
        name,
        measure,
        {system: replace(cell, p_value=None) for system, cell in cells.items() if cell.value is not None},
        report.partial_in(measure),
        scope,
        report.signature(measure),
        [*filter(None, [shortage]), *(report.autorank.notes if measure is AUTORANK else ())],
        unit=report.resampling.csv_unit,
        references=reference_systems(report.dataset),
    )


def print_standings(reports: Sequence[RankedReport], file_format: str, *, means: bool, pairs: bool) -> None:
    # A reader of the standings needs the interval of each set's score too.
    standings = standings_of([resample(report) for report in reports])
    shown: list[Standings | HeadToHead] = [standings] if means else []
    if pairs:
        shown.append(HeadToHead(standings))
    if file_format == "json":
        click.echo(json.dumps({key: value for each in shown for key, value in each.to_json().items()}, indent=2))
    elif file_format == "table":
        for each in shown:
            print_table(each.table(brief=True))
        for note in dict.fromkeys(note for each in shown for note in each.table(brief=True).notes):
            click.secho(note, dim=True)
        if standings.has_clusters:
            click.secho("Every system above a line is significantly better than every system below it.", dim=True)
    else:
        write = to_csv if file_format == "csv" else to_latex
        click.echo("\n".join(write(each.table(brief=file_format == "latex")) for each in shown), nl=False)
    if not standings.rows:
        warn(["No system has all of the sets, so none is ranked. --sets narrows them."])


def print_table(table: Table) -> None:
    table = for_readers(table)
    headers = [column.label for column in table.columns]
    for title, rows, rules in (("", table.rows, table.rules), (table.apart.label, table.partial_rows, ())):
        if not rows:
            continue
        alignment = ["left" if isinstance(cell, str) else "right" for cell in rows[0]]
        text = plain_table(headers, [[*map(_text, row)] for row in rows], alignment, rules)
        click.echo(f"{title}:\n\n{text}" if title else text)


def _text(cell: str | Cell) -> str:
    if isinstance(cell, str):
        return cell
    text = f"({cell.text})" if cell.partial and cell.text else cell.text or "-"
    return f"{text} [{cell.interval}]" if cell.interval else text + ("†" if cell.significant else "")
